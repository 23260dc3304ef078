/* What other systems send: signed webhooks, and word that asynchronous work has ended. Each is answered only
 * once it is on disk. */
#include "server/route.h"

#include "board/flow/callback.h"
#include "tools/declared/notify.h"

static json_t *hook(Exchange *exchange, GError **error)
{
    static const unsigned statuses[] = {
        [HOOK_TAKEN] = MHD_HTTP_ACCEPTED,
        [HOOK_UNKNOWN] = MHD_HTTP_NOT_FOUND,
        [HOOK_UNSIGNED] = MHD_HTTP_UNAUTHORIZED,
        [HOOK_UNFIT] = MHD_HTTP_BAD_REQUEST,
        [HOOK_FAILED] = MHD_HTTP_INTERNAL_SERVER_ERROR,
    };
    const char *signature =
        exchange_header(exchange, SIGNATURE_HEADER) ?: exchange_header(exchange, "X-Hub-Signature-256");
    g_autoptr(json_t) instances = json_array();
    g_autoptr(GError) failure = NULL;
    HookOutcome outcome = triggers_hook(exchange->site->triggers, json_text(exchange->path, "event"),
                                        exchange->bytes, signature, instances, &failure);
    exchange->status = statuses[outcome];
    return outcome == HOOK_TAKEN ? json_pack("{sO}", "instances", instances)
                                 : refuse(error, exchange->status, "%s", failure->message);
}

static json_t *call_back(Exchange *exchange, GError **error)
{
    g_autoptr(json_t) body =
        g_bytes_get_size(exchange->bytes) ? json_from_body(exchange->bytes, error) : json_object();
    if (!json_is_object(body))
        return body ? refuse(error, MHD_HTTP_BAD_REQUEST, _("The body must be a JSON object.")) : NULL;
    g_autoptr(GError) failure = NULL;
    if (callback_receive(exchange->site->board, json_text(exchange->path, "address"), body, &failure))
        return json_object();
    gboolean is_unknown = g_error_matches(failure, CADRE_ERROR, CADRE_ERROR_INPUT);
    return refuse(error, is_unknown ? MHD_HTTP_NOT_FOUND : MHD_HTTP_INTERNAL_SERVER_ERROR, "%s",
                  failure->message);
}

const Endpoint routes_hooks[] = {
    {"POST", "/hooks/{event...}", ANYONE, .serve = hook, .is_signed = TRUE},
    {"POST", CALLBACK_PATH "{address...}", ANYONE, .serve = call_back, .is_signed = TRUE},
    {0},
};
