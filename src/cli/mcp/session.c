#include "cli/mcp/session.h"

#include "base/files.h"
#include "base/json_foreign.h"
#include "base/phrases.h"
#include "cli/mcp/offers.h"
#include "tools/mcp/wire.h"

#include <signal.h>

enum {
    MOST_CALLS = 32, /* at once; more wait their turn */
    TTL_MS = 3600000,
};

typedef struct {
    const Cli *cli;
    Runs *runs;
    GMutex lock;       /* for `calls` and the output */
    GHashTable *calls; /* a request's id as JSON, to the GCancellable of its call */
} Session;

static void say(Session *session, json_t *message)
{
    g_autoptr(json_t) owned = message;
    g_autofree char *text = json_to_text(owned);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->lock);
    files_write_all(STDOUT_FILENO, line, strlen(line));
}

/* NULL in the older revisions. */
static const char *version_of(const json_t *request)
{
    return json_text(json_object_get(json_object_get(request, "params"), "_meta"),
                     MCP_META "protocolVersion");
}

static void answer(Session *session, const json_t *request, json_t *result)
{
    if (version_of(request))
        json_object_update_new(result, json_pack("{ss s{so}}", "resultType", "complete", "_meta",
                                                 MCP_META "serverInfo", mcp_own_info()));
    say(session, rpc_result(json_object_get(request, "id"), result));
}

static json_t *initialize(G_GNUC_UNUSED const Session *session, const json_t *params)
{
    const char *wanted = json_text(params, "protocolVersion");
    return json_pack("{ss s{s{}} so ss}", "protocolVersion", mcp_is_legacy(wanted) ? wanted : MCP_LEGACY,
                     "capabilities", "tools", "serverInfo", mcp_own_info(), "instructions",
                     phrase_lookup(LANGUAGE_EN, "offers.instructions"));
}

static json_t *discover(G_GNUC_UNUSED const Session *session, G_GNUC_UNUSED const json_t *params)
{
    return json_pack("{s[s] s{s{}} ss si ss}", "supportedVersions", MCP_MODERN, "capabilities", "tools",
                     "instructions", phrase_lookup(LANGUAGE_EN, "offers.instructions"), "ttlMs", TTL_MS,
                     "cacheScope", "private");
}

static json_t *list(const Session *session, G_GNUC_UNUSED const json_t *params)
{
    return json_pack("{so si ss}", "tools", offers_list(session->cli->config), "ttlMs", TTL_MS, "cacheScope",
                     "private");
}

static json_t *ping(G_GNUC_UNUSED const Session *session, G_GNUC_UNUSED const json_t *params)
{
    return json_object();
}

/* Those that are answered at once. */
static const struct {
    const char *name;
    json_t *(*result)(const Session *session, const json_t *params);
} methods[] = {
    {"initialize", initialize}, {"server/discover", discover}, {"tools/list", list}, {"ping", ping}};

/* The same object is found by the call and by its cancellation, whichever comes first. */
static GCancellable *cancel_of(Session *session, const json_t *id, gboolean adds)
{
    g_autofree char *key = id ? json_to_text(id) : g_strdup("");
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->lock);
    if (adds && !g_hash_table_contains(session->calls, key))
        g_hash_table_insert(session->calls, g_strdup(key), g_cancellable_new());
    GCancellable *cancel = g_hash_table_lookup(session->calls, key);
    return cancel ? g_object_ref(cancel) : NULL;
}

static void forget_call(Session *session, const json_t *id)
{
    g_autofree char *key = json_to_text(id);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->lock);
    g_hash_table_remove(session->calls, key);
}

static void serve_call(gpointer owned_request, gpointer data)
{
    Session *session = data;
    g_autoptr(json_t) request = owned_request;
    const json_t *id = json_object_get(request, "id"), *params = json_object_get(request, "params");
    g_autoptr(GCancellable) cancel = cancel_of(session, id, TRUE);
    g_autoptr(json_t) result = offers_call(&(Caller){session->cli, session->runs, cancel},
                                           json_text(params, "name"), json_object_get(params, "arguments"));
    forget_call(session, id);
    if (!result)
        say(session, rpc_error(id, RPC_INVALID_PARAMS, "There is no such tool."));
    else if (!g_cancellable_is_cancelled(cancel))
        answer(session, request, g_steal_pointer(&result));
}

static void refuse_version(Session *session, const json_t *request)
{
    json_t *refusal =
        rpc_error(json_object_get(request, "id"), RPC_UNSUPPORTED_VERSION, "Unsupported protocol version");
    json_object_set_new(json_object_get(refusal, "error"), "data",
                        json_pack("{s[s] ss}", "supported", MCP_MODERN, "requested", version_of(request)));
    say(session, refusal);
}

static void take_request(Session *session, json_t *request, GThreadPool *pool)
{
    const json_t *id = json_object_get(request, "id");
    if (version_of(request) && !g_str_equal(version_of(request), MCP_MODERN)) {
        refuse_version(session, request);
        return;
    }
    if (json_text_is(request, "method", "tools/call")) {
        g_object_unref(cancel_of(session, id, TRUE));
        g_thread_pool_push(pool, json_incref(request), NULL);
        return;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(methods); i++) {
        if (json_text_is(request, "method", methods[i].name)) {
            answer(session, request, methods[i].result(session, json_object_get(request, "params")));
            return;
        }
    }
    say(session, rpc_error(id, RPC_NO_SUCH_METHOD, "There is no such method."));
}

static void take_line(Session *session, const char *line, GThreadPool *pool)
{
    g_autoptr(json_t) message = json_parse_foreign(line);
    if (!json_is_object(message)) {
        say(session, rpc_error(NULL, message ? RPC_INVALID_REQUEST : RPC_PARSE_ERROR,
                               "Send one JSON object to a line."));
    } else if (json_text_is(message, "method", "notifications/cancelled")) {
        g_autoptr(GCancellable) cancel =
            cancel_of(session, json_object_get(json_object_get(message, "params"), "requestId"), FALSE);
        g_cancellable_cancel(cancel);
    } else if (json_text(message, "method") && json_object_get(message, "id")) {
        take_request(session, message, pool);
    }
}

gboolean session_serve(const Cli *cli, GError **error)
{
    signal(SIGPIPE, SIG_IGN);
    g_autoptr(Runs) runs = runs_new(cli->config);
    g_autoptr(GHashTable) calls = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_object_unref);
    Session session = {cli, runs, .calls = calls};
    g_mutex_init(&session.lock);
    GThreadPool *pool = g_thread_pool_new(serve_call, &session, MOST_CALLS, FALSE, NULL);
    g_autoptr(GString) pending = g_string_new(NULL);
    g_autoptr(GError) end = NULL;
    while (!end) {
        g_autofree char *line = rpc_read_line(STDIN_FILENO, pending, 0, NULL, &end);
        if (!text_is_blank(line))
            take_line(&session, line, pool);
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    g_mutex_clear(&session.lock);
    return g_error_matches(end, G_IO_ERROR, G_IO_ERROR_CLOSED) ||
           fail(error, CADRE_ERROR_INPUT, "%s", end->message);
}
