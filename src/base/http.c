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
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURLU, curl_url_cleanup)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Headers, curl_slist_free_all)

typedef struct {
    const HttpRequest *request;
    HttpResponse *response;
    CURL *curl;
    GError *error; /* why we ended the exchange ourselves */
    char reason[CURL_ERROR_SIZE];
} Transfer;

void http_response_clear(HttpResponse *response)
{
    if (response->body)
        g_string_free(response->body, TRUE);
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

static void set_options(Transfer *transfer)
{
    const HttpRequest *request = transfer->request;
    CURL *curl = transfer->curl;
    g_autofree char *range = g_strdup_printf("%" G_GINT64_FORMAT "-", request->from_byte);
    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "cadre/" CADRE_VERSION);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_PROXY, request->direct ? "" : NULL);
    curl_easy_setopt(curl, CURLOPT_FOLLOWLOCATION, (long)request->follow);
    curl_easy_setopt(curl, CURLOPT_MAXREDIRS, (long)MOST_REDIRECTS);
    curl_easy_setopt(curl, CURLOPT_RANGE, request->from_byte ? range : NULL);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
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
    if (request->json)
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->json);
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

gboolean http_send(const HttpRequest *request, HttpResponse *response, GError **error)
{
    static GOnce started = G_ONCE_INIT;
    g_once(&started, start_curl, NULL);
    *response = (HttpResponse){.body = g_string_new(NULL)};
    Transfer transfer = {.request = request, .response = response};
    g_autoptr(CURL) curl = transfer.curl = curl_easy_init();
    G_GNUC_UNUSED g_autoptr(Headers) headers = set_headers(curl, request);
    G_GNUC_UNUSED g_auto(Fd) folder = request->socket ? set_socket(curl, request->socket) : -1;
    set_options(&transfer);
    CURLcode result = perform(&transfer);
    describe_response(curl, response);
    if (transfer.error) {
        g_propagate_error(error, transfer.error);
        return FALSE;
    }
    const char *reason = *transfer.reason ? transfer.reason : curl_easy_strerror(result);
    return result == CURLE_OK || fail(error, CADRE_ERROR_FAILED, "%s", reason);
}

gboolean http_is_local(const char *url)
{
    /* curl's own parser, so that the host judged is the host connected to. */
    g_autoptr(CURLU) parsed = curl_url();
    char *found = NULL;
    if (curl_url_set(parsed, CURLUPART_URL, url, 0) || curl_url_get(parsed, CURLUPART_HOST, &found, 0))
        return FALSE;
    g_autofree char *host = g_strstrip(g_strdelimit(g_ascii_strdown(found, -1), "[]", ' '));
    curl_free(found);
    g_autoptr(GInetAddress) address = g_inet_address_new_from_string(host);
    if (!address)
        return g_str_equal(host, "localhost");
    gboolean is_unique_local = g_inet_address_get_family(address) == G_SOCKET_FAMILY_IPV6 &&
                               (g_inet_address_to_bytes(address)[0] & 0xfe) == 0xfc;
    return is_unique_local || g_inet_address_get_is_loopback(address) || g_inet_address_get_is_any(address) ||
           g_inet_address_get_is_site_local(address) || g_inet_address_get_is_link_local(address);
}
