#include "tools/mcp/link.h"

void exchange_clear(Exchange *exchange)
{
    g_clear_pointer(&exchange->answer, json_decref);
}

json_t *link_hear(Link *link, const json_t *request, json_t *heard, Exchange *exchange)
{
    const json_t *id = json_object_get(heard, "id");
    const char *method = json_text(heard, "method");
    link->tools_changed |= g_strcmp0(method, "notifications/tools/list_changed") == 0;
    if (method && id)
        return g_str_equal(method, "ping") ? rpc_result(id, json_object())
                                           : rpc_error(id, RPC_NO_SUCH_METHOD, "Cadre does not offer this.");
    if (!exchange->answer && json_is_number(id) && json_number_value(id) == (double)json_int(request, "id")) {
        exchange->answer = json_incref(heard);
        exchange->may_have_run = FALSE;
    }
    return NULL;
}

void link_give_up(Link *link, const json_t *request)
{
    if (!json_text_is(request, "method", "tools/call"))
        return;
    g_autoptr(json_t) notice = rpc_request(0, "notifications/cancelled",
                                           json_pack("{sO}", "requestId", json_object_get(request, "id")));
    g_auto(Exchange) exchange = {g_get_monotonic_time() + G_TIME_SPAN_SECOND, .cancel = NULL};
    link->send(link, notice, &exchange, NULL);
}
