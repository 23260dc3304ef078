/* One HTTP exchange over libcurl, blocking and cancellable. Safe from any thread. Only http and https are
 * spoken, and a body is either handed on as it comes or kept up to a cap. */
#pragma once

#include <gio/gio.h>

typedef struct {
    long status;        /* 0: the server never answered */
    gboolean connected; /* FALSE: nothing listens there, or it cannot be reached */
    gint64 retry_after; /* seconds; 0 if the server names none */
    GString *body;      /* what `receive` did not take */
} HttpResponse;

void http_response_clear(HttpResponse *response);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HttpResponse, http_response_clear)

/* All members are borrowed, and all but `url` are optional. */
typedef struct {
    const char *url;
    const char *socket; /* a Unix socket to use instead of the URL's host; its path may be of any length */
    const char *bearer; /* never sent on to another host */
    const char *json;   /* a body to POST */
    gboolean direct;    /* ignore the proxy variables */
    gboolean follow;    /* follow redirects */
    gint64 from_byte;   /* asks for a range; the status says whether the server agreed */
    int total_seconds;
    int silent_seconds;
    GCancellable *cancel;
    /* Takes the body of a 2xx answer. Either callback ends the exchange by returning FALSE. */
    gboolean (*receive)(long status, const char *bytes, gsize size, gpointer data, GError **error);
    gboolean (*watch)(gpointer data, GError **error); /* called several times a second */
    gpointer data;
} HttpRequest;

/* TRUE when a whole answer came, whatever its status. Clear `response` afterwards in either case. */
gboolean http_send(const HttpRequest *request, HttpResponse *response, GError **error);

gboolean http_status_is_success(long status);

/* Whether the URL's host is, as written, this machine or on a private network. Names are not looked up. */
gboolean http_is_local(const char *url);
