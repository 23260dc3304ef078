#include "server/route.h"

#include "base/error.h"
#include "board/flow/callback.h"

#include <fcntl.h>
#include <sys/resource.h>

enum {
    MOST_BODY_BYTES = 1 << 20,
    MOST_CONNECTIONS = 256,
    IDLE_SECONDS = 30,
    WANTED_FILES = 65536,
};

static const Route *const routes[] = {&route_hooks, &route_callbacks};

struct Server {
    Board *board;
    Triggers *triggers;
    struct MHD_Daemon *daemon; /* NULL where it does not listen */
};

/* Takes over `document`. */
static enum MHD_Result answer(struct MHD_Connection *connection, unsigned status, json_t *document)
{
    g_autoptr(json_t) owned = document;
    char *text = json_to_text(owned);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_FREE);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, "application/json");
    enum MHD_Result queued = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned status, const char *why)
{
    json_t *document = json_object();
    json_set_text(document, "error", why);
    return answer(connection, status, document);
}

static enum MHD_Result dispatch(const Server *server, struct MHD_Connection *connection, const char *method,
                                const char *path, const GByteArray *received)
{
    unsigned status = MHD_HTTP_NOT_FOUND;
    for (gsize i = 0; i < G_N_ELEMENTS(routes) && g_utf8_validate(path, -1, NULL); i++) {
        if (!g_str_has_prefix(path, routes[i]->prefix))
            continue;
        status = MHD_HTTP_METHOD_NOT_ALLOWED;
        if (!g_str_equal(method, routes[i]->method))
            continue;
        g_autoptr(GBytes) body = g_bytes_new_static(received->data, received->len);
        g_autoptr(GError) error = NULL;
        Exchange exchange = {server->board, server->triggers, connection, path + strlen(routes[i]->prefix),
                             body,          MHD_HTTP_OK};
        json_t *document = routes[i]->serve(&exchange, &error);
        return document ? answer(connection, exchange.status, document)
                        : refuse(connection, exchange.status, error->message);
    }
    return refuse(connection, status, MHD_get_reason_phrase_for(status));
}

/* It is called for the headers, for each piece of the body, and once more. A body that outgrows the cap
 * without having said so can only be cut off. */
static enum MHD_Result on_request(void *server, struct MHD_Connection *connection, const char *path,
                                  const char *method, G_GNUC_UNUSED const char *version, const char *bytes,
                                  size_t *size, void **state)
{
    GByteArray *received = *state;
    if (!received) {
        const char *length =
            MHD_lookup_connection_value(connection, MHD_HEADER_KIND, MHD_HTTP_HEADER_CONTENT_LENGTH);
        *state = g_byte_array_new();
        return length && g_ascii_strtoull(length, NULL, 10) > MOST_BODY_BYTES
                   ? refuse(connection, MHD_HTTP_CONTENT_TOO_LARGE, _("A body may have at most 1 MiB."))
                   : MHD_YES;
    }
    if (*size == 0)
        return dispatch(server, connection, method, path, received);
    if (received->len + *size > MOST_BODY_BYTES)
        return MHD_NO;
    g_byte_array_append(received, (const guint8 *)bytes, (guint)*size);
    *size = 0;
    return MHD_YES;
}

static void on_completed(G_GNUC_UNUSED void *unused, G_GNUC_UNUSED struct MHD_Connection *connection,
                         void **state, G_GNUC_UNUSED enum MHD_RequestTerminationCode why)
{
    g_clear_pointer(state, g_byte_array_unref);
}

/* GIO binds the socket, because it says why it could not. */
static int listen_at(const json_t *settings, GError **error)
{
    const char *host = json_text(settings, "host");
    g_autoptr(GSocketAddress) address =
        g_inet_socket_address_new_from_string(host, (guint)json_int(settings, "port") ?: DEFAULT_PORT);
    if (!address) {
        fail(error, CADRE_ERROR_INPUT, _("serve.host must be an IP address, which %s is not."), host);
        return -1;
    }
    g_autoptr(GSocket) socket = g_socket_new(g_socket_address_get_family(address), G_SOCKET_TYPE_STREAM,
                                             G_SOCKET_PROTOCOL_TCP, error);
    if (socket)
        g_socket_set_listen_backlog(socket, MOST_CONNECTIONS);
    gboolean listens =
        socket && g_socket_bind(socket, address, TRUE, error) && g_socket_listen(socket, error);
    return listens ? fcntl(g_socket_get_fd(socket), F_DUPFD_CLOEXEC, 0) : -1;
}

/* Each instance under way keeps its journal open, and the usual allowance is 1,024 files. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < WANTED_FILES)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){MIN(limit.rlim_max, WANTED_FILES), limit.rlim_max});
}

Server *server_start(Board *board, const Config *config, void (*say)(const char *format, ...), GError **error)
{
    allow_many_files();
    const json_t *settings = json_object_get(config->settings, "serve");
    g_autofree char *address = listener_address(config);
    g_autoptr(GError) failure = NULL;
    int socket = listen_at(settings, &failure);
    if (failure &&
        (json_int(settings, "port") || !g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_ADDRESS_IN_USE))) {
        fail(error, CADRE_ERROR_INPUT, _("Cannot listen at %s: %s"), address, failure->message);
        return NULL;
    }
    Server *server = g_memdup2(&(Server){board, triggers_start(board, say), NULL}, sizeof(Server));
    if (socket >= 0)
        server->daemon = MHD_start_daemon(
            MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_AUTO | MHD_USE_ITC, 0,
            NULL, NULL, on_request, server, MHD_OPTION_LISTEN_SOCKET, socket, MHD_OPTION_CONNECTION_LIMIT,
            (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS,
            MHD_OPTION_NOTIFY_COMPLETED, on_completed, NULL, MHD_OPTION_END);
    say(server->daemon ? _("Listening at %s.\n")
                       : _("%s is taken, so webhooks and call-backs are off. Choose another with --port.\n"),
        address);
    return server;
}

void server_stop(Server *server)
{
    g_clear_pointer(&server->daemon, MHD_stop_daemon);
    triggers_stop(server->triggers);
    g_free(server);
}
