#include "server/request.h"

#include "base/files.h"
#include "board/observers.h"
#include "server/access/accounts.h"
#include "server/answer.h"
#include "server/description.h"
#include "server/guard.h"

#include <glib/gstdio.h>
#include <locale.h>

enum {
    MIB = 1 << 20,
    STRANGER_MB = 1,
    ACCOUNT_MB = 2, /* for a message of 1 MiB, with its escapes */
};

/* It owns its members, and those of the exchange. */
typedef struct {
    Exchange exchange;
    const Endpoint *route;
    GError *refusal;
    guint most_mb;
    guint64 size;
    GByteArray *received;
    Fd upload;
} Request;

char *uploads_folder(const Site *site)
{
    return g_build_filename(site->workspace, ".cadre", "uploads", NULL);
}

/* G_MAXUINT64 where the request does not say. */
static guint64 stated_size(const Request *request)
{
    const char *length = exchange_header(&request->exchange, MHD_HTTP_HEADER_CONTENT_LENGTH);
    return length ? g_ascii_strtoull(length, NULL, 10) : G_MAXUINT64;
}

static gboolean let_in(Request *request, const char *method, const char *path, GError **error)
{
    Exchange *exchange = &request->exchange;
    const Endpoint *route = request->route = router_find(exchange, method, path, error);
    if (!route || route->is_signed)
        return route != NULL;
    exchange->account = accounts_identify(exchange->site->accounts, guard_token(exchange));
    if (!guard_origin(exchange, error) || !guard_route(exchange, route, error))
        return FALSE;
    request->most_mb = route->upload_mb ?: exchange->account ? ACCOUNT_MB : STRANGER_MB;
    guint64 size = MIN(stated_size(request), (guint64)request->most_mb * MIB);
    return !route->upload_mb || upload_reserve(exchange, size, &request->upload, error);
}

static Request *request_new(Site *site, struct MHD_Connection *connection)
{
    Exchange exchange = {site,
                         board_config(site->board),
                         .path = json_object(),
                         .status = MHD_HTTP_OK,
                         .headers = json_object(),
                         .connection = connection};
    Request request = {exchange, .most_mb = STRANGER_MB, .received = g_byte_array_new(), .upload = -1};
    return g_memdup2(&request, sizeof request);
}

void request_end(G_GNUC_UNUSED void *unused, G_GNUC_UNUSED struct MHD_Connection *connection, void **state,
                 G_GNUC_UNUSED enum MHD_RequestTerminationCode why)
{
    g_autofree Request *request = g_steal_pointer(state);
    if (!request)
        return;
    Exchange *exchange = &request->exchange;
    json_t *values[] = {exchange->path, exchange->query, exchange->body, exchange->headers};
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
        json_decref(values[i]);
    if (exchange->account)
        account_free((Account *)exchange->account);
    if (exchange->upload) {
        close(request->upload);
        g_unlink(exchange->upload);
        g_free((char *)exchange->upload);
    }
    g_clear_error(&request->refusal);
    g_byte_array_unref(request->received);
}

/* A parameter that is given more than once is a list. */
static enum MHD_Result add_parameter(void *query, G_GNUC_UNUSED enum MHD_ValueKind kind, const char *name,
                                     const char *value)
{
    g_autofree char *key = g_utf8_make_valid(name, -1);
    json_t *earlier = json_object_get(query, key);
    if (json_is_string(earlier))
        json_object_set_new(query, key, json_pack("[O]", earlier));
    if (earlier)
        json_append_text(json_object_get(query, key), value ?: "");
    else if (*key)
        json_set_text(query, key, value ?: "");
    return MHD_YES;
}

static json_t *serve(Request *request, GError **error)
{
    Exchange *exchange = &request->exchange;
    g_autoptr(GBytes) bytes = g_bytes_new_static(request->received->data, request->received->len);
    exchange->bytes = bytes;
    if (exchange->upload && ftruncate(request->upload, (off_t)request->size) != 0) {
        fail_errno(error, ".cadre/uploads");
        return NULL;
    }
    g_autoptr(json_t) given = json_object();
    MHD_get_connection_values(exchange->connection, MHD_GET_ARGUMENT_KIND, add_parameter, given);
    gboolean fits = request->route->is_signed || request->route == &route_assets ||
                    description_admit(description_of(exchange->site), request->route, given, exchange, error);
    return fits ? request->route->serve(exchange, error) : NULL;
}

/* A refusal waits for a small body, because closing on one can cost the client the answer. */
static enum MHD_Result begin(Request *request, const char *method, const char *path)
{
    let_in(request, method, path, &request->refusal);
    if (stated_size(request) == G_MAXUINT64 || stated_size(request) <= (guint64)request->most_mb * MIB)
        return MHD_YES;
    if (!request->refusal)
        refuse(&request->refusal, MHD_HTTP_CONTENT_TOO_LARGE, _("A body may have at most %u MiB."),
               request->most_mb);
    return answer_send(&request->exchange, path, NULL, request->refusal);
}

/* A body that outgrows the cap without having said so can only be cut off. */
static enum MHD_Result receive(Request *request, const char *bytes, gsize size)
{
    if ((request->size += size) > (guint64)request->most_mb * MIB)
        return MHD_NO;
    if (request->refusal)
        return MHD_YES;
    if (!request->exchange.upload)
        g_byte_array_append(request->received, (const guint8 *)bytes, (guint)size);
    else if (!files_write_all(request->upload, bytes, size))
        fail_errno(&request->refusal, ".cadre/uploads");
    return MHD_YES;
}

/* Messages follow the caller's language, where this machine has a locale for it. NULL leaves them as they
 * are. */
static locale_t locale_for(struct MHD_Connection *connection)
{
    const char *wanted =
        MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_ACCEPT_LANGUAGE);
    locale_t own = wanted ? duplocale(LC_GLOBAL_LOCALE) : NULL;
    locale_t made =
        own ? newlocale(LC_MESSAGES_MASK, g_str_has_prefix(wanted, "zh") ? "zh_CN.UTF-8" : "C", own) : NULL;
    if (own && !made)
        freelocale(own);
    return made;
}

static enum MHD_Result end(Request *request, const char *path)
{
    g_autoptr(json_t) document = request->refusal ? NULL : serve(request, &request->refusal);
    if (!document && !request->refusal)
        fail(&request->refusal, CADRE_ERROR_FAILED, _("The answer could not be written as JSON."));
    return answer_send(&request->exchange, path, document, request->refusal);
}

/* It is called for the headers, for each piece of the body, and once more. */
enum MHD_Result request_advance(void *site, struct MHD_Connection *connection, const char *path,
                                const char *method, G_GNUC_UNUSED const char *version, const char *bytes,
                                size_t *size, void **state)
{
    gsize piece = *size;
    *size = 0;
    if (piece)
        return receive(*state, bytes, piece);
    locale_t locale = locale_for(connection);
    uselocale(locale ?: LC_GLOBAL_LOCALE);
    enum MHD_Result result =
        *state ? end(*state, path) : begin(*state = request_new(site, connection), method, path);
    uselocale(LC_GLOBAL_LOCALE);
    g_clear_pointer(&locale, freelocale);
    return result;
}
