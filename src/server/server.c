#include "server/server.h"

#include "board/flow/callback.h"
#include "board/observers.h"
#include "server/access/accounts.h"
#include "server/request.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    MOST_CONNECTIONS = 1024,
    IDLE_SECONDS = 30,
    WANTED_FILES = 65536,
};

struct Server {
    Site *site;
    struct MHD_Daemon *daemon; /* NULL where it does not listen */
    char *certificate, *key;   /* as PEM; NULL without TLS */
};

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

static gboolean read_pem(const Config *config, const char *key, char **pem, GError **error)
{
    g_autofree char *path =
        config_path(config->workspace, json_text(json_object_get(config->settings, "serve"), key));
    g_autoptr(GError) failure = NULL;
    return !path || g_file_get_contents(path, pem, NULL, &failure) ||
           fail(error, CADRE_ERROR_INPUT, "serve.%s: %s", key, failure->message);
}

static gboolean read_tls(Server *server, const Config *config, GError **error)
{
    return read_pem(config, "certificate", &server->certificate, error) &&
           read_pem(config, "key", &server->key, error) &&
           (!server->certificate == !server->key ||
            fail(error, CADRE_ERROR_INPUT, _("TLS needs both serve.certificate and serve.key.")));
}

/* Each connection has a thread, so a route may simply wait for the board. Takes over `socket`. */
static gboolean start_daemon(Server *server, int socket, GError **error)
{
    struct MHD_OptionItem tls[] = {{MHD_OPTION_HTTPS_MEM_CERT, 0, server->certificate},
                                   {MHD_OPTION_HTTPS_MEM_KEY, 0, server->key},
                                   {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
                                   {MHD_OPTION_END, 0, NULL}};
    unsigned flags =
        MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_AUTO | MHD_USE_ITC;
    server->daemon = MHD_start_daemon(
        flags | (server->key ? MHD_USE_TLS : 0), 0, NULL, NULL, request_advance, server->site,
        MHD_OPTION_LISTEN_SOCKET, socket, MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_SECONDS, MHD_OPTION_NOTIFY_COMPLETED, request_end, NULL,
        MHD_OPTION_ARRAY, server->key ? tls : &tls[G_N_ELEMENTS(tls) - 1], MHD_OPTION_END);
    if (!server->daemon && server->key)
        return fail(error, CADRE_ERROR_INPUT,
                    _("serve.certificate and serve.key must be a certificate and its own key, as PEM files "
                      "with no passphrase."));
    return server->daemon || fail_errno(error, "libmicrohttpd");
}

char *server_link(const Config *config, GError **error)
{
    g_autofree char *key = owner_key(config->workspace, error);
    g_autofree char *address = listener_address(config);
    g_autoptr(GString) link = g_string_new(address);
    g_string_replace(link, "//0.0.0.0:", "//127.0.0.1:", 1);
    g_string_replace(link, "//[::]:", "//[::1]:", 1);
    const json_t *settings = json_object_get(config->settings, "serve");
    /* A certificate is for the public name. */
    const char *base = json_text(settings, "certificate") ? json_text(settings, "url") : NULL;
    g_autofree char *page = g_build_path("/", base ?: link->str, "sign-in", NULL);
    return key ? g_strconcat(page, "?key=", key, NULL) : NULL;
}

static gboolean announce(const Server *server, const Config *config, GError **error)
{
    g_autofree char *address = listener_address(config);
    g_autofree char *link = server_link(config, error);
    g_autoptr(GInetAddress) host =
        g_inet_address_new_from_string(json_text(json_object_get(config->settings, "serve"), "host"));
    if (!link)
        return FALSE;
    server->site->say(_("Listening at %s.\n"), address);
    if (!server->key && !g_inet_address_get_is_loopback(host))
        server->site->say(_(
            "Without serve.certificate and serve.key, others on the network can read passwords and work.\n"));
    /* systemd would keep the link in its log, which others may be able to read. */
    if (g_getenv("JOURNAL_STREAM") && !isatty(STDERR_FILENO))
        server->site->say(_("`cadre account link` prints the link that opens the panel.\n"));
    else
        server->site->say(
            _("Open the panel with this link, which signs you in. Keep it to yourself.\n  %s\n"), link);
    return TRUE;
}

static gboolean start(Server *server, Board *board, const char *stamp, void (*say)(const char *format, ...),
                      GError **error)
{
    const Config *config = board_config(board);
    const json_t *settings = json_object_get(config->settings, "serve");
    g_autofree char *address = listener_address(config);
    g_autoptr(GError) failure = NULL;
    int socket = listen_at(settings, &failure);
    if (failure &&
        (json_int(settings, "port") || !g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_ADDRESS_IN_USE)))
        return fail(error, CADRE_ERROR_INPUT, _("Cannot listen at %s: %s"), address, failure->message);
    server->site = site_new(board, stamp, say);
    if (socket >= 0)
        return start_daemon(server, socket, error) && announce(server, config, error);
    say(_("%s is taken, so the panel, webhooks and call-backs are off. Choose another with --port.\n"),
        address);
    return TRUE;
}

Server *server_start(Board *board, const char *stamp, void (*say)(const char *format, ...), GError **error)
{
    allow_many_files();
    Server *server = g_new0(Server, 1);
    if (!read_tls(server, board_config(board), error) || !start(server, board, stamp, say, error))
        g_clear_pointer(&server, server_stop);
    return server;
}

void server_stop(Server *server)
{
    if (server->site)
        g_cancellable_cancel(server->site->stopping);
    g_clear_pointer(&server->daemon, MHD_stop_daemon);
    g_clear_pointer(&server->site, site_free);
    g_free(server->certificate);
    g_free(server->key);
    g_free(server);
}
