#include "server/answer.h"

#include "base/files.h"
#include "base/mounts.h"
#include "server/metrics.h"

#include <fcntl.h>
#include <sys/stat.h>

#define REFUSAL (g_quark_from_static_string("cadre-refusal"))
#define TEXT(type) type "; charset=utf-8"
#define ISOLATED                                                                                             \
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:; form-action 'none'; "     \
    "frame-ancestors 'self'; sandbox"

enum {
    STREAM_BLOCK = 4096
};

typedef struct {
    gboolean (*next)(gpointer data, GString *out);
    gpointer data;
    GDestroyNotify free_data;
    GString *unsent;
    gboolean goes_on;
} Stream;

gpointer refuse(GError **error, unsigned status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(REFUSAL, (int)status, format, arguments));
    va_end(arguments);
    return NULL;
}

const char *exchange_header(const Exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

const char *media_type(const char *name)
{
    static const char *const types[][2] = {
        {".html", TEXT("text/html")}, {".htm", TEXT("text/html")},   {".svg", "image/svg+xml"},
        {".png", "image/png"},        {".jpg", "image/jpeg"},        {".jpeg", "image/jpeg"},
        {".gif", "image/gif"},        {".webp", "image/webp"},       {".pdf", "application/pdf"},
        {".json", JSON_TYPE},         {".md", TEXT("text/plain")},   {".txt", TEXT("text/plain")},
        {".csv", TEXT("text/csv")},   {".yaml", TEXT("text/plain")},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++)
        if (g_ascii_strcasecmp(strrchr(name, '.') ?: "", types[i][0]) == 0)
            return types[i][1];
    return "application/octet-stream";
}

struct MHD_Response *response_of(GBytes *bytes, const char *type)
{
    struct MHD_Response *response = MHD_create_response_from_buffer_with_free_callback_cls(
        g_bytes_get_size(bytes), (void *)g_bytes_get_data(bytes, NULL),
        (MHD_ContentReaderFreeCallback)g_bytes_unref, g_bytes_ref(bytes));
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    return response;
}

json_t *answer_with(Exchange *exchange, struct MHD_Response *response)
{
    exchange->response = response;
    return json_null();
}

/* A page runs its own scripts only in the panel's frame, where it cannot go to another address. */
static json_t *answer_isolated(Exchange *exchange, struct MHD_Response *response, const char *name,
                               gboolean is_download)
{
    g_autofree char *base = g_path_get_basename(name);
    g_autofree char *escaped = g_uri_escape_string(base, NULL, FALSE);
    g_autofree char *disposition =
        g_strdup_printf("%s; filename*=UTF-8''%s", is_download ? "attachment" : "inline", escaped);
    gboolean is_framed = g_strcmp0(exchange_header(exchange, "Sec-Fetch-Dest"), "iframe") == 0;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_DISPOSITION, disposition);
    MHD_add_response_header(response, "Content-Security-Policy",
                            is_framed ? ISOLATED " allow-scripts; script-src 'unsafe-inline'" : ISOLATED);
    return answer_with(exchange, response);
}

json_t *answer_bytes(Exchange *exchange, GBytes *bytes, const char *name, gboolean is_download)
{
    return answer_isolated(exchange, response_of(bytes, media_type(name)), name, is_download);
}

json_t *answer_file(Exchange *exchange, const char *folder, const char *path, gboolean is_download,
                    GError **error)
{
    g_autoptr(Mounts) mounts = mounts_new();
    mounts_add(mounts, "folder", folder, FALSE);
    g_autofree char *mounted = g_strconcat("folder/", path, NULL);
    g_autofree char *real = mounts_resolve(mounts, mounted, ACCESS_READ, NULL);
    g_auto(Fd) fd = real ? open(real, O_RDONLY | O_CLOEXEC | O_NOFOLLOW) : -1;
    struct stat status;
    if (fd < 0 || fstat(fd, &status) || !S_ISREG(status.st_mode))
        return refuse(error, MHD_HTTP_NOT_FOUND, _("There is no file %s."), path);
    struct MHD_Response *response = MHD_create_response_from_fd64((uint64_t)status.st_size, g_steal_fd(&fd));
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, media_type(path));
    return answer_isolated(exchange, response, path, is_download);
}

static ssize_t read_stream(void *data, G_GNUC_UNUSED uint64_t position, char *buffer, size_t room)
{
    Stream *stream = data;
    while (stream->unsent->len == 0 && stream->goes_on)
        stream->goes_on = stream->next(stream->data, stream->unsent);
    gsize size = MIN(room, stream->unsent->len);
    memcpy(buffer, stream->unsent->str, size);
    g_string_erase(stream->unsent, 0, (gssize)size);
    return size ? (ssize_t)size : (ssize_t)MHD_CONTENT_READER_END_OF_STREAM;
}

static void stream_free(void *data)
{
    g_autofree Stream *stream = data;
    stream->free_data(stream->data);
    g_string_free(stream->unsent, TRUE);
}

json_t *answer_stream(Exchange *exchange, gboolean (*next)(gpointer data, GString *out), gpointer data,
                      GDestroyNotify free_data)
{
    Stream stream = {next, data, free_data, g_string_new(NULL), TRUE};
    struct MHD_Response *response = MHD_create_response_from_callback(
        MHD_SIZE_UNKNOWN, STREAM_BLOCK, read_stream, g_memdup2(&stream, sizeof stream), stream_free);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, "text/event-stream");
    MHD_add_response_header(response, "X-Accel-Buffering", "no"); /* for nginx */
    return answer_with(exchange, response);
}

static unsigned status_of(const GError *error)
{
    if (error->domain == REFUSAL)
        return (unsigned)error->code;
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
        return MHD_HTTP_NOT_FOUND;
    if (g_error_matches(error, G_IO_ERROR, G_IO_ERROR_WRONG_ETAG) ||
        g_error_matches(error, G_IO_ERROR, G_IO_ERROR_BUSY))
        return MHD_HTTP_CONFLICT;
    if (g_error_matches(error, CADRE_ERROR, CADRE_ERROR_CANCELLED))
        return MHD_HTTP_SERVICE_UNAVAILABLE;
    return g_error_matches(error, CADRE_ERROR, CADRE_ERROR_INPUT) ? MHD_HTTP_BAD_REQUEST
                                                                  : MHD_HTTP_INTERNAL_SERVER_ERROR;
}

/* OpenAI's clients look for the text one level further down. */
json_t *error_document(const char *path, unsigned status, const char *message)
{
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    const char *type = status < MHD_HTTP_INTERNAL_SERVER_ERROR ? "invalid_request_error" : "server_error";
    return g_str_has_prefix(path, "/v1/") ? json_pack("{s{ss ss}}", "error", "message", valid, "type", type)
                                          : json_pack("{ss}", "error", valid);
}

static struct MHD_Response *json_response(const json_t *document)
{
    char *text = json_to_text(document);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    return response_of(bytes, JSON_TYPE);
}

static void add_headers(struct MHD_Response *response, const json_t *own)
{
    static const char *const defaults[][2] = {
        {"Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'"},
        {"Cache-Control", "no-store"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Referrer-Policy", "same-origin"},
        {"X-Content-Type-Options", "nosniff"},
    };
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)own, name, value)
        MHD_add_response_header(response, name, json_string_value(value));
    for (gsize i = 0; i < G_N_ELEMENTS(defaults); i++)
        if (!MHD_get_response_header(response, defaults[i][0]))
            MHD_add_response_header(response, defaults[i][0], defaults[i][1]);
}

enum MHD_Result answer_send(Exchange *exchange, const char *path, const json_t *document, const GError *error)
{
    unsigned status = error ? status_of(error) : exchange->status;
    g_autoptr(json_t) complaint = error ? error_document(path, status, error->message) : NULL;
    struct MHD_Response *response =
        g_steal_pointer(&exchange->response) ?: json_response(complaint ?: document);
    if (status == MHD_HTTP_UNAUTHORIZED)
        json_set_text(exchange->headers, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    add_headers(response, exchange->headers);
    metrics_count_answer(exchange->site, status);
    enum MHD_Result queued = MHD_queue_response(exchange->connection, status, response);
    MHD_destroy_response(response);
    return queued;
}
