/* A resource of the listener is one constant Route, listed in server.c. It runs on its connection's own
 * thread, once the whole body has come. */
#pragma once

#include "server/server.h"

#include <microhttpd.h>

/* All members are borrowed. */
typedef struct {
    Board *board;
    Triggers *triggers;
    struct MHD_Connection *connection;
    const char *rest; /* of the path, after the route's prefix; unescaped, and valid UTF-8 */
    GBytes *body;
    unsigned status; /* of the answer, which the route sets */
} Exchange;

typedef struct {
    const char *method;
    const char *prefix;
    /* Returns the answer, which the caller owns, or NULL with an error that the client is shown. */
    json_t *(*serve)(Exchange *exchange, GError **error);
} Route;

extern const Route route_hooks, route_callbacks;
