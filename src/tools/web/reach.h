/* Requests to the public web. Each address is checked just before it is connected to, so neither a redirect
 * nor a name that resolves to a private address gets past. */
#pragma once

#include "base/http.h"
#include "tools/tool.h"

/* Gets `url`, following redirects, and keeps a body of capped size in response->body. `headers` may be NULL.
 * With `is_configured`, the URL's own host and port may be private. Clear `response` in either case. */
gboolean reach_get(const ToolCall *call, const char *url, const char *const *headers, gboolean is_configured,
                   HttpResponse *response, GError **error);

gboolean reach_is_public(GInetAddress *address);

/* Whether an entry of web.allow_private covers it: "HOST", "HOST:PORT", an address, or "ADDRESS/BITS". */
gboolean reach_is_allowed(const json_t *allowed, const char *url, GInetAddress *address);
