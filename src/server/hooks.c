/* POST /hooks/EVENT: a signed webhook. It is answered only once its instances are on disk. */
#include "server/route.h"

#include "tools/declared/notify.h"

static json_t *serve(Exchange *exchange, GError **error)
{
    static const unsigned statuses[] = {
        [HOOK_TAKEN] = MHD_HTTP_ACCEPTED,
        [HOOK_UNKNOWN] = MHD_HTTP_NOT_FOUND,
        [HOOK_UNSIGNED] = MHD_HTTP_UNAUTHORIZED,
        [HOOK_UNFIT] = MHD_HTTP_BAD_REQUEST,
        [HOOK_FAILED] = MHD_HTTP_INTERNAL_SERVER_ERROR,
    };
    const char *signature =
        MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, SIGNATURE_HEADER)
            ?: MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, "X-Hub-Signature-256");
    g_autoptr(json_t) instances = json_array();
    HookOutcome outcome =
        triggers_hook(exchange->triggers, exchange->rest, exchange->body, signature, instances, error);
    exchange->status = statuses[outcome];
    return outcome == HOOK_TAKEN ? json_pack("{sO}", "instances", instances) : NULL;
}

const Route route_hooks = {MHD_HTTP_METHOD_POST, "/hooks/", serve};
