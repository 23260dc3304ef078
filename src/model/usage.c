#include "model/usage.h"

#include "base/error.h"

#define PRICED_TOKENS 1e6
#define STORING_SURCHARGE 0.25 /* Anthropic's, for writing to its cache */

static gint64 figure(const json_t *reported, const char *path)
{
    return CLAMP(json_integer_value(json_at(reported, path)), 0, G_MAXINT);
}

static double price(const Server *server, const char *key)
{
    return json_number_value(json_object_get(server->settings->settings, key));
}

static double cost_of(const Server *server, const json_t *usage, gint64 stored)
{
    gboolean has_discount = json_object_get(server->settings->settings, "cached_price") != NULL;
    double cached = has_discount ? (double)MIN(json_int(usage, "cached"), json_int(usage, "prompt")) : 0;
    double fresh = (double)json_int(usage, "prompt") - cached + STORING_SURCHARGE * (double)stored;
    return (fresh * price(server, "input_price") + cached * price(server, "cached_price") +
            (double)json_int(usage, "generated") * price(server, "output_price")) /
           PRICED_TOKENS;
}

json_t *usage_read(const Server *server, const json_t *reported, gsize prompt, gsize generated)
{
    /* Anthropic counts the cached tokens apart; the others count them in. */
    gint64 stored = figure(reported, "cache_creation_input_tokens");
    gint64 cached = figure(reported, "cache_read_input_tokens");
    gint64 read = figure(reported, "prompt_tokens");
    read = read ? read : figure(reported, "input_tokens") + stored + cached;
    gint64 written = MAX(figure(reported, "completion_tokens"), figure(reported, "output_tokens"));
    const char *const cache_hits[] = {"prompt_tokens_details/cached_tokens", "prompt_cache_hit_tokens",
                                      "cached_tokens"};
    for (gsize i = 0; i < G_N_ELEMENTS(cache_hits); i++)
        cached = MAX(cached, figure(reported, cache_hits[i]));
    json_t *usage =
        json_pack("{sI sI sI}", "prompt", (json_int_t)(read ? read : (gint64)prompt), "cached",
                  (json_int_t)cached, "generated", (json_int_t)(written ? written : (gint64)generated));
    if ((!read && prompt) || (!written && generated))
        json_object_set_new(usage, "estimated", json_true());
    double cost = cost_of(server, usage, stored);
    if (cost > 0)
        json_object_set_new(usage, "cost", json_real(cost));
    return usage;
}

void usage_meter(const Server *server, const Route *route, const json_t *usage, gint64 ms)
{
    g_autoptr(json_t) use =
        json_pack("{ss sO sI}", "model", server->settings->name, "usage", usage, "ms", (json_int_t)ms);
    if (route->meter.note)
        route->meter.note(use, route->meter.data);
}

gboolean usage_limits_money(const Config *config)
{
    const json_t *budget = json_object_get(config->settings, "budget");
    return json_object_get(budget, "task_money") || json_object_get(budget, "day_money");
}

gboolean usage_has_prices(const Server *server)
{
    const json_t *own = server->settings->settings;
    return json_object_get(own, "input_price") || json_object_get(own, "image_price");
}

gboolean usage_check_priced(const Server *server, GError **error)
{
    return !usage_limits_money(server->config) || usage_has_prices(server) ||
           fail(error, CADRE_ERROR_INPUT,
                _("[budget] limits money, but the cloud model %s has no prices. Set its input_price and "
                  "output_price in config.toml."),
                server->settings->name);
}
