/* A resource of the API is api/NAME.c, which defines `const Endpoint routes_NAME[]`, and api/NAME.yaml, which
 * describes it in OpenAPI. A route runs on its connection's own thread, and only after the caller's account,
 * the path's {task}, {workflow} and {role}, the query and the body have all been checked. */
#pragma once

#include "base/error.h"
#include "server/access/account.h"
#include "server/site.h"

#include <microhttpd.h>

/* All members are borrowed. */
typedef struct {
    Site *site;
    const Config *config;   /* as it was when the request came */
    const Account *account; /* NULL only where the route is for ANYONE */
    json_t *path;           /* {parameter: text}, unescaped and valid UTF-8 */
    json_t *query;          /* typed as described, with the defaults filled in */
    json_t *body;           /* as described; NULL where the route describes no JSON body */
    GBytes *bytes;          /* the body as it came, unless it is an upload */
    const char *upload; /* the file that holds it otherwise. It is removed afterwards, unless it was moved */
    unsigned status;    /* of the answer: 200, unless the route sets another */
    json_t *headers;    /* of the answer: {name: text}, which the route may add to */

    struct MHD_Connection *connection;
    struct MHD_Response *response; /* see answer.c */
} Exchange;

typedef struct {
    const char *method;
    const char *path; /* with a {parameter} for one segment, or a last {parameter...} for all that is left */
    Kinds who;        /* nobody else may call it */
    /* Returns the answer, which the caller owns, or NULL with an error that the client is shown. */
    json_t *(*serve)(Exchange *exchange, GError **error);
    guint upload_mb;    /* where set, the body is a file of at most that size */
    gboolean is_signed; /* by another system: it may come under any name, and reads `bytes` for itself */
} Endpoint;

/* Each table ends with a row of zeros, and this list of them with NULL. */
extern const Endpoint *const route_tables[];

/* Sets an error with that HTTP status, and returns NULL. Of other errors, CADRE_ERROR_INPUT is a 400, and
 * G_IO_ERROR_NOT_FOUND a 404. */
gpointer refuse(GError **error, unsigned status, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* NULL where the request has none. */
const char *exchange_header(const Exchange *exchange, const char *name);

/* guard.c, for names that come in a query or a body. What the account may not see is a 404, and what it may
 * only see is a 403. A name in the path needs RIGHT_SEE for a GET, and otherwise RIGHT_CHANGE. */
gboolean require_task(const Exchange *exchange, const char *name, Right right, GError **error);
gboolean require_workflow(const Exchange *exchange, const char *name, Right right, GError **error);
gboolean require_role(const Exchange *exchange, const char *name, Right right, GError **error);

/* api/threads.c. The roles that the account may talk to, as in board/chat/threads.h, owned by the caller. */
json_t *permitted_roles(const Exchange *exchange);

/* Whose conversations are the account's. The admins share the owner's, which have none and are also those of
 * `cadre chat`. Borrowed. */
const char *thread_holder(const Exchange *exchange);

/* api/uploads.c. The real paths of the files that this account sent to POST /api/uploads, each under its own
 * name, in an array that the caller owns. `ids` may be NULL. They are removed after a day, so copy them. */
json_t *upload_paths(const Exchange *exchange, const json_t *ids, GError **error);

/* answer.c. A route returns the result of one of these in place of JSON. Whatever a browser makes of bytes or
 * of a file, they cannot act as the panel or reach the network. `name` gives the media type. */
json_t *answer_bytes(Exchange *exchange, GBytes *bytes, const char *name, gboolean is_download);

/* `path` is relative to `folder`, and may come from the client: one that leaves it is a 404. */
json_t *answer_file(Exchange *exchange, const char *folder, const char *path, gboolean is_download,
                    GError **error);

/* Server-sent events. `next` blocks for some seconds at most, and appends what is to be sent. It returns
 * FALSE with the last. `data` is taken over. */
json_t *answer_stream(Exchange *exchange, gboolean (*next)(gpointer data, GString *out), gpointer data,
                      GDestroyNotify free_data);

/* The same for a response that is made by hand, which it takes over. */
json_t *answer_with(Exchange *exchange, struct MHD_Response *response);
