#include "board/flow/callback.h"

#include "base/error.h"
#include "board/board_private.h"
#include "board/flow/instance.h"
#include "board/post.h"
#include "tools/declared/mapping.h"

#include <sodium.h>

char *listener_address(const Config *config)
{
    const json_t *serve = json_object_get(config->settings, "serve");
    const char *host = json_text(serve, "host");
    return g_strdup_printf(strchr(host, ':') ? "%s://[%s]:%d" : "%s://%s:%d",
                           json_text(serve, "certificate") ? "https" : "http", host,
                           (int)json_int(serve, "port") ?: DEFAULT_PORT);
}

static char *token_for(const Config *config, const char *task, const char *step, GError **error)
{
    g_autofree char *key = vault_key(config->workspace, "callback.key", error);
    g_autofree char *place = g_strjoin("/", task, step, NULL);
    return key ? g_compute_hmac_for_string(G_CHECKSUM_SHA256, (const guchar *)key, strlen(key), place, -1)
               : NULL;
}

char *callback_url(Ledger *ledger, const char *step, GError **error)
{
    const Config *config = ledger->board->config;
    if (!g_atomic_int_get(&ledger->board->is_served)) {
        fail(error, CADRE_ERROR_INPUT, _("Step %s waits for a call-back, so it goes on under `cadre serve`."),
             step);
        return NULL;
    }
    g_autofree char *token = token_for(config, ledger->task->name, step, error);
    g_autofree char *base =
        g_strdup(json_text(json_object_get(config->settings, "serve"), "url")) ?: listener_address(config);
    g_autofree char *path = g_strjoin("/", ledger->task->name, step, token, NULL);
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    return token ? g_build_path("/", base, CALLBACK_PATH, escaped, NULL) : NULL;
}

char *callback_signal(const Step *step)
{
    int restarts = 0;
    gboolean is_denied = FALSE;
    json_each (event, step->history) {
        gboolean is_call = json_text_is(event, "type", "call");
        restarts += is_denied && is_call;
        is_denied = json_flag(event, "is_denied") || (is_denied && !is_call);
    }
    return g_strdup_printf(restarts ? "callback/%s/%d" : "callback/%s", step->id, restarts);
}

/* Declared fields are masked by their standard names, so the reply is renamed before it is recorded. */
static json_t *called_back(Board *board, const char *task, const char *id, const json_t *body, GError **error)
{
    g_autoptr(Ledger) ledger = board_ledger(board, task, error);
    const Instance *instance = ledger ? instance_of(ledger, error) : NULL;
    if (!instance)
        return NULL;
    LEDGER_LOCKED(ledger);
    const Step *step = task_step(ledger->task, id);
    if (!step) {
        fail(error, CADRE_ERROR_INPUT, _("Nothing is at this address."));
        return NULL;
    }
    g_autofree char *signal = callback_signal(step);
    const char *tool = NULL;
    json_each (event, step->history)
        tool = tool ?: json_text_is(event, "type", "call") ? json_text(event, "tool") : NULL;
    const json_t *definition = instance->flow->definition;
    g_autoptr(json_t) names = mapping_names(json_object_get(definition, "mapping"),
                                            json_object_get(flow_entry(definition, "tools", tool), "object"));
    return json_pack("{ss ss ss so}", "type", "called_back", "for", id, "signal", signal, "data",
                     mapping_inward(names, body));
}

gboolean callback_receive(Board *board, const char *path, const json_t *body, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", 3);
    if (g_strv_length(parts) < 3)
        return fail(error, CADRE_ERROR_INPUT, _("Nothing is at this address."));
    g_autofree char *token = token_for(board->config, parts[0], parts[1], error);
    if (!token || strlen(parts[2]) != strlen(token) || sodium_memcmp(parts[2], token, strlen(token)))
        return token && fail(error, CADRE_ERROR_INPUT, _("Nothing is at this address."));
    g_autoptr(json_t) event = called_back(board, parts[0], parts[1], body, error);
    return event && post_receive(board, parts[0], json_text(event, "signal"), event, NULL, error);
}
