#include "tools/mcp/servers.h"

#include "config/policy.h"
#include "tools/mcp/content.h"
#include "tools/mcp/listing.h"
#include "tools/outside.h"

enum {
    REST_SECONDS = 30, /* after a failure to start, so that each step does not wait for the same */
    TURN_POLL_MICROSECONDS = 100000,
};

typedef struct {
    Client client;
    GAsyncQueue *turn;  /* holds one item, which a thread takes in order to use `client` or `listing` */
    json_t *listing;    /* what `tools` was made from */
    gint64 fresh_until; /* of the listing, or of the trouble */

    /* Under the lock. Replaced tools are kept, because steps may still hold them. */
    GPtrArray *tools;
    GPtrArray *replaced;
    char *trouble;
} Server;

G_LOCK_DEFINE_STATIC(servers);
static GHashTable *servers; /* a name with its settings, to its Server */

static void server_free(gpointer data)
{
    Server *server = data;
    client_disconnect(&server->client);
    g_async_queue_unref(server->turn);
    json_decref(server->listing);
    g_ptr_array_unref(server->tools);
    g_ptr_array_unref(server->replaced);
    g_free(server->trouble);
    g_free(server);
}

static Server *server_named(const Config *config, const char *name, const json_t *settings)
{
    G_LOCK(servers);
    if (!servers)
        servers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, server_free);
    g_autofree char *text = json_to_text(settings);
    g_autofree char *key = g_strconcat(name, " ", text, NULL);
    Server *server = g_hash_table_lookup(servers, key);
    if (!server) {
        server = g_new(Server, 1);
        *server = (Server){{config, name, .settings = settings},
                           g_async_queue_new(),
                           .tools = g_ptr_array_new(),
                           .replaced = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
        g_async_queue_push(server->turn, server);
        g_hash_table_insert(servers, g_steal_pointer(&key), server);
    }
    G_UNLOCK(servers);
    return server;
}

void mcp_stop(void)
{
    G_LOCK(servers);
    g_clear_pointer(&servers, g_hash_table_unref);
    G_UNLOCK(servers);
}

static gboolean take_turn(Server *server, const Exchange *exchange, GError **error)
{
    while (!g_async_queue_timeout_pop(server->turn, TURN_POLL_MICROSECONDS)) {
        if (!not_cancelled(exchange->cancel, error))
            return FALSE;
        if (g_get_monotonic_time() > exchange->deadline)
            return fail(error, CADRE_ERROR_TIMEOUT, _("The server was busy with another call for too long."));
    }
    return TRUE;
}

static ToolStatus run(ToolCall *call, GError **error)
{
    const ListedTool *listed = (const ListedTool *)call->tool;
    Server *server = call->tool->data;
    g_auto(Exchange) exchange = {call->deadline, call->desk->cancel, .schema = listed->schema};
    if (!take_turn(server, &exchange, error))
        return TOOL_FAILED;
    g_autoptr(json_t) params = json_pack("{ss sO}", "name", listed->own_name, "arguments", call->arguments);
    g_autoptr(json_t) result = client_request(&server->client, "tools/call", params, &exchange, error);
    g_async_queue_push(server->turn, server);
    call->is_unsure = exchange.may_have_run;
    if (result)
        content_show(call, server->client.name, result);
    return result && !json_flag(result, "isError") ? TOOL_DONE : TOOL_FAILED;
}

static void take_listing(Server *server, json_t *listing, const GError *failure)
{
    G_LOCK(servers);
    g_free(server->trouble);
    server->trouble = failure ? g_strdup_printf(_("The MCP server “%s” gave no tools. %s"),
                                                server->client.name, failure->message)
                              : NULL;
    if (listing && !json_equal(listing, server->listing)) {
        g_ptr_array_add(server->replaced, server->tools);
        server->tools = listing_tools(&server->client, listing, &(Tool){.run = run, .data = server});
        json_decref(server->listing);
        server->listing = json_incref(listing);
    }
    G_UNLOCK(servers);
}

static void list_if_stale(Server *server, Exchange *exchange)
{
    const Link *link = server->client.link;
    if (g_get_monotonic_time() < server->fresh_until && !(link && link->tools_changed))
        return;
    g_autoptr(GError) failure = NULL;
    gint64 ttl_ms = (gint64)REST_SECONDS * 1000;
    g_autoptr(json_t) listing = listing_fetch(&server->client, exchange, &ttl_ms, &failure);
    if (g_cancellable_is_cancelled(exchange->cancel))
        return;
    server->fresh_until = g_get_monotonic_time() + ttl_ms * 1000;
    take_listing(server, listing, failure);
}

/* Tools that are known already are good enough while the server is busy with a call. */
static void refresh(Server *server, GCancellable *cancel)
{
    G_LOCK(servers);
    gboolean is_known = server->tools->len > 0;
    G_UNLOCK(servers);
    gint64 allowed = json_int(server->client.settings, "timeout") * G_TIME_SPAN_SECOND;
    g_auto(Exchange) exchange = {g_get_monotonic_time() + allowed, .cancel = cancel};
    if (is_known ? !g_async_queue_try_pop(server->turn) : !take_turn(server, &exchange, NULL))
        return;
    list_if_stale(server, &exchange);
    g_async_queue_push(server->turn, server);
}

static gboolean is_wanted(const Desk *desk, const char *name, const json_t *settings, const char *wanted)
{
    g_autofree char *prefix = g_strconcat(name, "__", NULL);
    return json_flag(settings, "enabled") && (!desk->role || role_may_have(desk->role, prefix)) &&
           (!wanted || g_ascii_strncasecmp(wanted, prefix, strlen(prefix)) == 0);
}

static GPtrArray *servers_for(const Desk *desk, const char *wanted)
{
    GPtrArray *chosen = g_ptr_array_new();
    const char *name;
    json_t *settings;
    json_object_foreach ((json_t *)outside_settings(desk, "mcp"), name, settings)
        if (is_wanted(desk, name, settings, wanted) && !json_flag(settings, "on_workers"))
            g_ptr_array_add(chosen, server_named(desk->config, name, settings));
    return chosen;
}

void mcp_add_tools(const Desk *desk, const char *wanted, GPtrArray *found)
{
    g_autoptr(GPtrArray) chosen = servers_for(desk, wanted);
    for (guint i = 0; i < chosen->len; i++) {
        Server *server = chosen->pdata[i];
        refresh(server, desk->cancel);
        G_LOCK(servers);
        g_ptr_array_extend(found, server->tools, NULL, NULL);
        G_UNLOCK(servers);
    }
    const char *name;
    json_t *settings;
    json_object_foreach (desk->port ? (json_t *)outside_settings(desk, "mcp") : NULL, name, settings)
        if (is_wanted(desk, name, settings, wanted) && json_flag(settings, "on_workers"))
            desk->port->find_tools(desk->port, name, found);
}

char *mcp_trouble(const Desk *desk, const char *wanted)
{
    g_autoptr(GPtrArray) chosen = servers_for(desk, wanted);
    g_autoptr(json_t) lines = json_array();
    G_LOCK(servers);
    for (guint i = 0; i < chosen->len; i++)
        if (((const Server *)chosen->pdata[i])->trouble)
            json_append_text(lines, ((const Server *)chosen->pdata[i])->trouble);
    G_UNLOCK(servers);
    return json_array_size(lines) ? json_join(lines, "\n") : NULL;
}
