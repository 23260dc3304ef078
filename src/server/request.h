/* One request, from its headers to its answer. Its body is kept only once it has been let in. */
#pragma once

#include "base/files.h"
#include "server/route.h"

/* libmicrohttpd's two callbacks. The first takes the Site. */
enum MHD_Result request_advance(void *site, struct MHD_Connection *connection, const char *path,
                                const char *method, const char *version, const char *bytes, size_t *size,
                                void **state);
void request_end(void *unused, struct MHD_Connection *connection, void **state,
                 enum MHD_RequestTerminationCode why);

/* router.c. The route for that method and path, whose parameters it puts in exchange->path. */
const Endpoint *router_find(Exchange *exchange, const char *method, const char *path, GError **error);

/* assets.c. The panel's files, for every address that is not the API's. */
extern const Endpoint route_assets;

/* Where uploads are kept, owned by the caller. */
char *uploads_folder(const Site *site);

/* Makes the file that a body of at most `size` bytes goes to, and counts that against the account's quota at
 * once, so that many uploads at a time cannot pass it. Sets exchange->upload. */
gboolean upload_reserve(Exchange *exchange, guint64 size, Fd *file, GError **error);
