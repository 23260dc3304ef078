/* POST /callbacks/TASK/STEP/TOKEN: a business system says that asynchronous work has ended. */
#include "server/route.h"

#include "base/error.h"
#include "board/flow/callback.h"

static json_t *serve(Exchange *exchange, GError **error)
{
    g_autoptr(json_t) body =
        g_bytes_get_size(exchange->body) ? json_from_body(exchange->body, error) : json_object();
    exchange->status = MHD_HTTP_BAD_REQUEST;
    if (!body ||
        (!json_is_object(body) && !fail(error, CADRE_ERROR_INPUT, _("The body must be a JSON object."))))
        return NULL;
    gboolean is_taken = callback_receive(exchange->board, exchange->rest, body, error);
    exchange->status = is_taken ? MHD_HTTP_OK
                       : g_error_matches(*error, CADRE_ERROR, CADRE_ERROR_INPUT)
                           ? MHD_HTTP_NOT_FOUND
                           : MHD_HTTP_INTERNAL_SERVER_ERROR;
    return is_taken ? json_object() : NULL;
}

const Route route_callbacks = {MHD_HTTP_METHOD_POST, CALLBACK_PATH, serve};
