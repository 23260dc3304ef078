/* One HTTP exchange over libcurl, blocking and cancellable. Safe from any thread. Only http and https are
 * spoken, and a body is either handed on as it comes or kept up to a cap. */
#pragma once

#include <gio/gio.h>

/* Owns its members. Status and headers are set before the first call of `receive`. */
typedef struct {
    long status;         /* 0: the server never answered */
    gboolean connected;  /* FALSE: nothing listens there, or it cannot be reached */
    gint64 retry_after;  /* seconds; 0 if the server names none */
    GString *body;       /* what `receive` did not take */
    GHashTable *headers; /* a name in lower case, to its last value */
    char *url;           /* that answered, after any redirects */
} HttpResponse;

void http_response_clear(HttpResponse *response);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HttpResponse, http_response_clear)

/* All members are borrowed, and all but `url` are optional. */
typedef struct {
    const char *url;
    const char *method; /* absent: POST with a body, else GET */
    const char *socket; /* a Unix socket to use instead of the URL's host; its path may be of any length */
    const char *bearer;
    const char *const *headers; /* "Name: value", ending with NULL; one with a line break is an error */
    const char *json;           /* a body of JSON */
    GBytes *body;               /* or of any other kind, whose Content-Type is among `headers` */
    gboolean direct;            /* ignore the proxy variables */
    gboolean follow;     /* follow redirects; `bearer`, `headers` and a body never go to another origin */
    gint64 from_byte;    /* asks for a range; the status says whether the server agreed */
    int connect_seconds; /* absent: 15 */
    int total_seconds;
    int silent_seconds;
    GCancellable *cancel;
    /* Asked before each connection, a redirect's too, with the address that the URL's host resolved to. A
     * refused address is never contacted, and the refusal is the error if no other will do. Implies `direct`.
     */
    gboolean (*admit)(const char *url, GInetAddress *address, gpointer data, GError **error);
    /* Takes the body of a 2xx answer. This and `watch` end the exchange by returning FALSE. */
    gboolean (*receive)(long status, const char *bytes, gsize size, gpointer data, GError **error);
    gboolean (*watch)(gpointer data, GError **error); /* called several times a second */
    gpointer data;
} HttpRequest;

/* TRUE when a whole answer came, whatever its status. Clear `response` afterwards in either case. */
gboolean http_send(const HttpRequest *request, HttpResponse *response, GError **error);

gboolean http_status_is_success(long status);

/* The host that a request for `url` would go to, in lower case and owned by the caller; NULL for a bad URL.
 */
char *http_host(const char *url);

/* Whether the address is this machine's or on a private network. */
gboolean http_address_is_local(GInetAddress *address);

/* The same for the URL's host, as written. Names are not looked up. */
gboolean http_is_local(const char *url);
