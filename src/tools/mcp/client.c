#include "tools/mcp/client.h"

#include "base/error.h"

enum {
    PROBE_SECONDS = 5, /* an older server may never answer a method that it does not know */
    MOST_ROUNDS = 8,   /* of one request that the server asks to be repeated */
};

void client_disconnect(Client *client)
{
    if (client->link)
        client->link->close(client->link);
    client->link = NULL;
}

static json_t *ask(Client *client, const char *method, const json_t *params, Exchange *exchange,
                   GError **error)
{
    json_t *whole = params ? json_copy((json_t *)params) : json_object();
    if (g_str_equal(client->link->version, MCP_MODERN))
        json_object_set_new(whole, "_meta",
                            json_pack("{ss s{} so}", MCP_META "protocolVersion", MCP_MODERN,
                                      MCP_META "clientCapabilities", MCP_META "clientInfo", mcp_own_info()));
    g_autoptr(json_t) request = rpc_request(++client->last_id, method, whole);
    exchange_clear(exchange);
    if (!client->link->send(client->link, request, exchange, error))
        return NULL;
    json_t *result = json_object_get(exchange->answer, "result");
    if (!json_is_object(result))
        fail(error, CADRE_ERROR_FAILED, _("The server refused %s: %s"), method,
             json_text_or_empty(json_object_get(exchange->answer, "error"), "message"));
    return json_is_object(result) ? json_incref(result) : NULL;
}

static void speak(Client *client, const char *version)
{
    g_strlcpy(client->link->version, version, sizeof client->link->version);
}

static gboolean is_modern(Client *client, gint64 deadline, GCancellable *cancel)
{
    speak(client, MCP_MODERN);
    g_auto(Exchange) exchange = {deadline, .cancel = cancel};
    g_autoptr(json_t) result = ask(client, "server/discover", NULL, &exchange, NULL);
    return json_has_text(json_object_get(result, "supportedVersions"), MCP_MODERN);
}

static gboolean initialize(Client *client, Exchange *exchange, GError **error)
{
    speak(client, "");
    g_autoptr(json_t) params =
        json_pack("{ss s{} so}", "protocolVersion", MCP_LEGACY, "capabilities", "clientInfo", mcp_own_info());
    g_autoptr(json_t) result = ask(client, "initialize", params, exchange, error);
    if (!result)
        return FALSE;
    const char *version = json_text_or_empty(result, "protocolVersion");
    if (!mcp_is_legacy(version))
        return fail(error, CADRE_ERROR_FAILED,
                    _("The server speaks revision “%s” of MCP, which Cadre does not."), version);
    speak(client, version);
    g_autoptr(json_t) ready = rpc_request(0, "notifications/initialized", NULL);
    return client->link->send(client->link, ready, exchange, error);
}

static gboolean open_link(Client *client, GError **error)
{
    client_disconnect(client);
    client->link = json_text(client->settings, "url")
                       ? link_connect(client->config, client->settings, error)
                       : link_start(client->config, client->name, client->settings, error);
    if (client->link)
        client->link->tools_changed = TRUE;
    return client->link != NULL;
}

static gboolean shake_hands(Client *client, gint64 deadline, GCancellable *cancel, GError **error)
{
    gint64 now = g_get_monotonic_time();
    if (is_modern(client, now + MIN(PROBE_SECONDS * G_TIME_SPAN_SECOND, (deadline - now) / 2), cancel))
        return TRUE;
    /* The probe is the end of some older servers. */
    if (!client->link->is_open(client->link) && !open_link(client, error))
        return FALSE;
    g_auto(Exchange) exchange = {deadline, .cancel = cancel};
    g_autoptr(GError) failure = NULL;
    if (initialize(client, &exchange, &failure))
        return TRUE;
    /* A new server that was slow to start has missed the probe. */
    if (json_object_get(exchange.answer, "error") && is_modern(client, deadline, cancel))
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

static gboolean be_connected(Client *client, const Exchange *exchange, GError **error)
{
    if (client->link && client->link->is_open(client->link))
        return TRUE;
    if (open_link(client, error) && shake_hands(client, exchange->deadline, exchange->cancel, error))
        return TRUE;
    client_disconnect(client);
    return FALSE;
}

static json_t *ask_in_session(Client *client, const char *method, const json_t *params, Exchange *exchange,
                              GError **error)
{
    if (!be_connected(client, exchange, error))
        return NULL;
    json_t *result = ask(client, method, params, exchange, error);
    if (!exchange->is_stale)
        return result;
    exchange->is_stale = FALSE;
    g_clear_error(error);
    client_disconnect(client);
    return be_connected(client, exchange, error) ? ask(client, method, params, exchange, error) : NULL;
}

json_t *client_request(Client *client, const char *method, const json_t *params, Exchange *exchange,
                       GError **error)
{
    g_autoptr(json_t) next = params ? json_copy((json_t *)params) : json_object();
    for (int round = 0; round < MOST_ROUNDS; round++) {
        g_autoptr(json_t) result = ask_in_session(client, method, next, exchange, error);
        if (!json_text_is(result, "resultType", "input_required"))
            return g_steal_pointer(&result);
        if (json_object_size(json_object_get(result, "inputRequests")))
            break;
        json_object_del(next, "requestState");
        json_object_set(next, "requestState", json_object_get(result, "requestState"));
    }
    fail(error, CADRE_ERROR_FAILED,
         _("The server asks for input from its client, which Cadre does not give."));
    return NULL;
}
