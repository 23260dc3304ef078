/* The server itself: its health, metrics, description, settings and event stream. */
#include "server/route.h"

#include "server/answer.h"
#include "server/description.h"
#include "server/events.h"
#include "server/guard.h"
#include "server/metrics.h"

static json_t *health(G_GNUC_UNUSED Exchange *exchange, G_GNUC_UNUSED GError **error)
{
    return json_pack("{ss}", "status", "ok");
}

static json_t *metrics(Exchange *exchange, G_GNUC_UNUSED GError **error)
{
    char *text = metrics_text(exchange->site);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    return answer_with(exchange, response_of(bytes, "text/plain; version=0.0.4; charset=utf-8"));
}

static json_t *openapi(Exchange *exchange, G_GNUC_UNUSED GError **error)
{
    return json_deep_copy(description_document(description_of(exchange->site)));
}

static json_t *config(Exchange *exchange, G_GNUC_UNUSED GError **error)
{
    g_autofree char *mistake = site_config_mistake(exchange->site);
    json_t *answer = json_pack("{sn}", "error");
    json_set_text(answer, "error", mistake);
    return answer;
}

static json_t *reload(Exchange *exchange, GError **error)
{
    return site_reload(exchange->site, error) ? json_object() : NULL;
}

static json_t *events(Exchange *exchange, GError **error)
{
    Reader *reader = reader_new(exchange->site->events, exchange->account->name, guard_token(exchange));
    return reader
               ? answer_stream(exchange, reader_next, reader, reader_free)
               : refuse(error, MHD_HTTP_TOO_MANY_REQUESTS, _("Too many event streams are open. Close some."));
}

const Endpoint routes_system[] = {
    {"GET", "/health", ANYONE, .serve = health},
    {"GET", "/metrics", ADMIN | VIEWER, .serve = metrics},
    {"GET", "/api/openapi.json", ANYONE, .serve = openapi},
    {"GET", "/api/config", ADMIN, .serve = config},
    {"POST", "/api/config/reload", ADMIN, .serve = reload},
    {"GET", "/api/events", SIGNED_IN, .serve = events},
    {0},
};
