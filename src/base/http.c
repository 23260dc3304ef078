#include "base/http.h"

#include "base/error.h"
#include "base/files.h"

#include <curl/curl.h>
#include <fcntl.h>

enum {
    CONNECT_SECONDS = 15,
    WATCH_INTERVAL_MS = 200,
    MOST_REDIRECTS = 10,
    LARGEST_KEPT_BODY = 32 << 20,
};

typedef struct curl_slist Headers;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURL, curl_easy_cleanup)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURLM, curl_multi_cleanup)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Headers, curl_slist_free_all)

typedef struct {
    const HttpRequest *request;
    HttpResponse *response;
    CURL *curl;
    GError *error;   /* why we ended the exchange ourselves */
    GError *refusal; /* of an address */
    char reason[CURL_ERROR_SIZE];
} Transfer;

void http_response_clear(HttpResponse *response)
{
    if (response->body)
        g_string_free(response->body, TRUE);
    g_clear_pointer(&response->headers, g_hash_table_unref);
    g_free(response->url);
    *response = (HttpResponse){0};
}

gboolean http_status_is_success(long status)
{
    return status / 100 == 2;
}

static gboolean take_bytes(Transfer *transfer, const char *bytes, gsize size)
{
    const HttpRequest *request = transfer->request;
    HttpResponse *response = transfer->response;
    curl_easy_getinfo(transfer->curl, CURLINFO_RESPONSE_CODE, &response->status);
    if (request->receive && http_status_is_success(response->status))
        return request->receive(response->status, bytes, size, request->data, &transfer->error);
    if (response->body->len + size > LARGEST_KEPT_BODY)
        return fail(&transfer->error, CADRE_ERROR_FAILED, _("The answer is too large."));
    g_string_append_len(response->body, bytes, (gssize)size);
    return TRUE;
}

static size_t on_bytes(char *bytes, G_GNUC_UNUSED size_t one, size_t size, void *transfer)
{
    return take_bytes(transfer, bytes, size) ? size : 0;
}

/* curl caps the size of all headers together. */
static size_t on_header(char *bytes, G_GNUC_UNUSED size_t one, size_t size, void *headers)
{
    g_autofree char *line = g_utf8_make_valid(bytes, (gssize)size);
    char *colon = strchr(line, ':');
    if (colon)
        g_hash_table_replace(headers, g_ascii_strdown(line, colon - line), g_strdup(g_strstrip(colon + 1)));
    return size;
}

static curl_socket_t on_connect(void *data, G_GNUC_UNUSED curlsocktype purpose, struct curl_sockaddr *to)
{
    Transfer *transfer = data;
    const HttpRequest *request = transfer->request;
    g_autoptr(GSocketAddress) peer = g_socket_address_new_from_native(&to->addr, to->addrlen);
    GInetAddress *address = g_inet_socket_address_get_address(G_INET_SOCKET_ADDRESS(peer));
    if (!request->admit(request->url, address, request->data, transfer->refusal ? NULL : &transfer->refusal))
        return CURL_SOCKET_BAD;
    return socket(to->family, to->socktype | SOCK_CLOEXEC, to->protocol);
}

static void set_body(CURL *curl, const HttpRequest *request)
{
    gsize size = request->json ? strlen(request->json) : 0;
    const char *bytes = request->body ? g_bytes_get_data(request->body, &size) : request->json;
    if (request->json || request->body) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)size);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, bytes ? bytes : "");
    }
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    if (g_strcmp0(request->method, "HEAD") == 0)
        curl_easy_setopt(curl, CURLOPT_NOBODY, 1L);
}

static void set_options(Transfer *transfer)
{
    const HttpRequest *request = transfer->request;
    CURL *curl = transfer->curl;
    g_autofree char *range = g_strdup_printf("%" G_GINT64_FORMAT "-", request->from_byte);
    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "cadre/" CADRE_VERSION);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    /* Naming any encoding makes curl unpack what a server compresses unasked. */
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "identity");
    curl_easy_setopt(curl, CURLOPT_PROXY, request->direct || request->admit ? "" : NULL);
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION,
                     request->admit && !request->socket ? on_connect : NULL);
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(curl, CURLOPT_HEADERDATA, transfer->response->headers);
    curl_easy_setopt(curl, CURLOPT_RANGE, request->from_byte ? range : NULL);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT,
                     (long)(request->connect_seconds ? request->connect_seconds : CONNECT_SECONDS));
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)request->total_seconds);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)request->silent_seconds);
    curl_easy_setopt(curl, CURLOPT_HTTPAUTH, CURLAUTH_BASIC);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_bytes);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, transfer->reason);
#if CURL_AT_LEAST_VERSION(7, 85, 0)
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
#else
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS, (long)(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
}

static Headers *set_headers(CURL *curl, const HttpRequest *request)
{
    Headers *headers = curl_slist_append(NULL, "Expect:");
    if (request->json)
        headers = curl_slist_append(headers, "Content-Type: application/json");
    if (request->bearer) {
        int one_line = (int)strcspn(request->bearer, "\r\n");
        g_autofree char *header = g_strdup_printf("Authorization: Bearer %.*s", one_line, request->bearer);
        headers = curl_slist_append(headers, header);
    }
    for (const char *const *header = request->headers; header && *header; header++)
        headers = curl_slist_append(headers, *header);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    return headers;
}

static Fd set_socket(CURL *curl, const char *socket)
{
    Fd folder = -1;
    g_autofree char *path = files_socket_path(socket, &folder);
    curl_easy_setopt(curl, CURLOPT_UNIX_SOCKET_PATH, path);
    return folder;
}

static gboolean may_go_on(Transfer *transfer)
{
    const HttpRequest *request = transfer->request;
    return !transfer->error && not_cancelled(request->cancel, &transfer->error) &&
           (!request->watch || request->watch(request->data, &transfer->error));
}

static CURLcode perform(Transfer *transfer)
{
    g_autoptr(CURLM) multi = curl_multi_init();
    curl_multi_add_handle(multi, transfer->curl);
    GCancellable *cancel = transfer->request->cancel;
    struct curl_waitfd wake = {.fd = g_cancellable_get_fd(cancel), .events = CURL_WAIT_POLLIN};
    int count = 0;
    while (may_go_on(transfer) && curl_multi_perform(multi, &count) == CURLM_OK && count)
        curl_multi_poll(multi, &wake, wake.fd >= 0, WATCH_INTERVAL_MS, NULL);
    const CURLMsg *done = curl_multi_info_read(multi, &count);
    CURLcode result = done ? done->data.result : CURLE_ABORTED_BY_CALLBACK;
    if (wake.fd >= 0)
        g_cancellable_release_fd(cancel);
    curl_multi_remove_handle(multi, transfer->curl);
    return result;
}

static void describe_response(CURL *curl, HttpResponse *response)
{
    curl_off_t retry_after = 0;
    long sent = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &response->status);
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &retry_after);
    curl_easy_getinfo(curl, CURLINFO_REQUEST_SIZE, &sent);
    response->retry_after = retry_after;
    response->connected = sent > 0;
}

static gpointer start_curl(G_GNUC_UNUSED gpointer unused)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    return NULL;
}

/* Sets *next, which the caller owns, where the answer is a redirect. */
static gboolean send_once(const HttpRequest *request, HttpResponse *response, char **next, GError **error)
{
    *response = (HttpResponse){.body = g_string_new(NULL),
                               .headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                               .url = g_strdup(request->url)};
    Transfer transfer = {.request = request, .response = response};
    g_autoptr(CURL) curl = transfer.curl = curl_easy_init();
    G_GNUC_UNUSED g_autoptr(Headers) headers = set_headers(curl, request);
    G_GNUC_UNUSED g_auto(Fd) folder = request->socket ? set_socket(curl, request->socket) : -1;
    set_options(&transfer);
    set_body(curl, request);
    CURLcode result = perform(&transfer);
    describe_response(curl, response);
    g_autoptr(GError) refusal = transfer.refusal;
    if (transfer.error || (refusal && !response->connected)) {
        g_propagate_error(error, transfer.error ? transfer.error : g_steal_pointer(&refusal));
        return FALSE;
    }
    const char *location = NULL;
    curl_easy_getinfo(curl, CURLINFO_REDIRECT_URL, &location);
    *next = g_strdup(location);
    const char *reason = *transfer.reason ? transfer.reason : curl_easy_strerror(result);
    return result == CURLE_OK || fail(error, CADRE_ERROR_FAILED, "%s", reason);
}

static gboolean same_origin(const char *from, const char *to)
{
    const char *authority = strstr(from, "://");
    gsize length = authority ? (gsize)(authority - from) + 3 + strcspn(authority + 3, "/?#") : 0;
    return length && g_ascii_strncasecmp(from, to, length) == 0 && strchr("/?#", to[length]);
}

/* curl would follow by itself, but would carry a key in a custom header along to any host. */
static gboolean follow(HttpRequest request, HttpResponse *response, guint redirects, GError **error)
{
    g_autofree char *next = NULL;
    if (!send_once(&request, response, &next, error))
        return FALSE;
    if (!next || !request.follow)
        return TRUE;
    if (redirects == MOST_REDIRECTS)
        return fail(error, CADRE_ERROR_FAILED, _("There were more than %d redirects."), MOST_REDIRECTS);
    if (response->status != 307 && response->status != 308) {
        request.method = g_strcmp0(request.method, "HEAD") == 0 ? request.method : NULL;
        request.json = NULL;
        request.body = NULL;
    }
    if (!same_origin(request.url, next)) {
        if (request.json || request.body || request.socket)
            return TRUE;
        request.bearer = NULL;
        request.headers = NULL;
    }
    request.url = next;
    http_response_clear(response);
    return follow(request, response, redirects + 1, error);
}

static gboolean check_text(const HttpRequest *request, GError **error)
{
    gboolean is_sound = !request->method || g_regex_match_simple("\\A[A-Z]+\\z", request->method, 0, 0);
    for (const char *const *header = request->headers; header && *header; header++)
        is_sound &= !strpbrk(*header, "\r\n");
    return is_sound || fail(error, CADRE_ERROR_INPUT,
                            _("An HTTP method must be one word in capitals, and a header one line."));
}

gboolean http_send(const HttpRequest *request, HttpResponse *response, GError **error)
{
    static GOnce started = G_ONCE_INIT;
    g_once(&started, start_curl, NULL);
    *response = (HttpResponse){0};
    return check_text(request, error) && follow(*request, response, 0, error);
}
