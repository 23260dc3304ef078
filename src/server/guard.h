/* Whether a request may reach its route. */
#pragma once

#include "server/route.h"

/* Refuses a Host that a web page could have pointed at this machine, and a request from another site's page.
 */
gboolean guard_origin(const Exchange *exchange, GError **error);

/* The bearer token or else the session cookie, borrowed; NULL if there is neither. */
const char *guard_token(const Exchange *exchange);

/* Checks the kind of account, and its rights over the names in the path. */
gboolean guard_route(const Exchange *exchange, const Endpoint *route, GError **error);

/* The value of a Set-Cookie header, owned by the caller. NULL ends the session. */
char *guard_cookie(const Exchange *exchange, const char *token);
