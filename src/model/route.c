#include "model/route.h"

#include "base/error.h"
#include "model/installed.h"

static json_t *aliases_of(const Config *config)
{
    return json_object_get(config->settings, "alias");
}

gboolean models_check_name(const Config *config, const char *name, GError **error)
{
    g_autoptr(json_t) known = json_pack("[s]", ENGINE_MODEL);
    for (guint i = 0; i < config->models->len; i++)
        json_append_text(known, ((const ModelConfig *)config->models->pdata[i])->name);
    const char *alias;
    json_t *table;
    json_object_foreach (aliases_of(config), alias, table)
        json_append_text(known, alias);
    g_auto(GStrv) names = json_to_strv(known);
    return json_has_text(known, name) ||
           fail(error, CADRE_ERROR_INPUT, _("config.toml has no model or alias \"%s\". Did you mean \"%s\"?"),
                name, text_nearest(name, (const char *const *)names));
}

const char *route_model(const Config *config, const char *name)
{
    return json_text(json_object_get(aliases_of(config), name), "model") ?: name;
}

const GPtrArray *route_pool(const Models *models, const char *name, GError **error)
{
    const GPtrArray *pool = g_hash_table_lookup(models->pools, route_model(models->config, name));
    if (!pool)
        models_check_name(models->config, name, error);
    return pool;
}

static void add_permitted(GPtrArray *servers, const GPtrArray *pool, const Route *route)
{
    for (guint i = 0; pool && i < pool->len; i++)
        if (server_permits(pool->pdata[i], route, NULL) && !g_ptr_array_find(servers, pool->pdata[i], NULL))
            g_ptr_array_add(servers, pool->pdata[i]);
}

GPtrArray *route_servers(const Models *models, const Route *route, gboolean with_fallbacks, GError **error)
{
    const GPtrArray *pool = route_pool(models, route->model, error);
    if (!pool)
        return NULL;
    const Server *first = pool->pdata[0];
    g_autoptr(GPtrArray) servers = g_ptr_array_new();
    add_permitted(servers, pool, route);
    for (char **name = first->settings->fallbacks; with_fallbacks && *name; name++)
        add_permitted(servers, route_pool(models, *name, NULL), route);
    if (servers->len)
        return g_steal_pointer(&servers);
    server_permits(first, route, error);
    return NULL;
}

static void add_choice(json_t *names, const Models *models, const Route *route)
{
    const GPtrArray *pool = route_pool(models, route->model, NULL);
    const json_t *team = json_object_get(models->config->settings, "team");
    gboolean chats = !json_text_is(team, "embedding_model", route->model) &&
                     !json_text_is(team, "image_model", route->model);
    if (chats && pool && server_permits(pool->pdata[0], route, NULL))
        json_append_text(names, route->model);
}

json_t *models_choices(Models *models, gboolean is_private)
{
    json_t *names = json_array();
    Route route = {.is_private = is_private};
    json_t *alias;
    json_object_foreach (aliases_of(models->config), route.model, alias)
        add_choice(names, models, &route);
    for (guint i = 0; i < models->config->models->len; i++) {
        route.model = ((const ModelConfig *)models->config->models->pdata[i])->name;
        add_choice(names, models, &route);
    }
    g_autofree char *file = installed_model(models->config, NULL);
    json_append_text(names, file ? ENGINE_MODEL : NULL);
    return names;
}

static void add_sampling(json_t *sampling, const json_t *settings)
{
    static const char *const keys[] = {"temperature", "top_p", "max_tokens", "thinking"};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        json_object_set(sampling, keys[i], json_object_get(settings, keys[i]));
}

json_t *route_own_sampling(const Config *config, const Route *route)
{
    const json_t *alias = json_object_get(aliases_of(config), route->model);
    const json_t *role = route->role ? route->role->settings : NULL;
    /* An alias that was picked in place of the role's own model is the later word. */
    gboolean is_picked = route->role && !g_str_equal(route->role->model, route->model);
    json_t *sampling = json_object();
    add_sampling(sampling, is_picked ? role : alias);
    add_sampling(sampling, is_picked ? alias : role);
    return sampling;
}

json_t *route_sampling(const Route *route, const Server *server)
{
    json_t *sampling = json_object();
    add_sampling(sampling, server->settings->settings);
    json_object_update_new(sampling, route_own_sampling(server->config, route));
    return sampling;
}
