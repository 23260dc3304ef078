/* A server that is a child process. It gets none of Cadre's environment but what programs need to start, and
 * what it logs goes to .cadre/mcp/NAME.log. */
#include "tools/mcp/link.h"

#include "base/files.h"
#include "base/json_foreign.h"
#include "base/process.h"
#include "tools/outside.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/socket.h>

enum {
    LARGEST_LOG = 1 << 20,
    QUOTED_LOG = 400,
    PARTING_MS = 500, /* for it to exit by itself once its input has ended */
};

typedef struct {
    Link link;
    Child *child;
    int socket;
    int log;
    GString *pending;
    gboolean is_broken;
} Stdio;

static const char *const inherited[] = {
    "PATH",
    "HOME",
    "USER",
    "LOGNAME",
    "SHELL",
    "TMPDIR",
    "LANG",
    "LC_ALL",
    "TZ",
    "DISPLAY",
    "XAUTHORITY",
    "WAYLAND_DISPLAY",
    "XDG_RUNTIME_DIR",
    "http_proxy",
    "https_proxy",
    "no_proxy",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "NO_PROXY",
};

static GStrv environment_for(const Config *config, const json_t *settings, GError **error)
{
    g_auto(GStrv) environment = g_new0(char *, 1);
    for (gsize i = 0; i < G_N_ELEMENTS(inherited); i++)
        if (g_getenv(inherited[i]))
            environment = g_environ_setenv(environment, inherited[i], g_getenv(inherited[i]), TRUE);
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(settings, "env"), name, value)
        environment = g_environ_setenv(environment, name, json_string_value(value), TRUE);
    json_each (key_name, json_object_get(settings, "keys_env")) {
        g_autofree char *key = outside_key(config, json_string_value(key_name), error);
        if (!key)
            return NULL;
        environment = g_environ_setenv(environment, json_string_value(key_name), key, TRUE);
    }
    return g_steal_pointer(&environment);
}

static GStrv command_line(const Config *config, const json_t *settings)
{
    const char *command = json_text(settings, "command");
    g_autofree char *program =
        strchr(command, '/') ? config_path(config->workspace, command) : g_strdup(command);
    g_autoptr(json_t) words = json_pack("[s]", program);
    json_array_extend(words, json_object_get(settings, "args"));
    return json_to_strv(words);
}

/* Its last words usually say what is wrong. */
static gboolean fail_ended(Stdio *stdio, GError **error)
{
    char tail[QUOTED_LOG + 1] = "";
    child_ended(stdio->child, PARTING_MS, NULL);
    off_t start = MAX(lseek(stdio->log, 0, SEEK_END) - QUOTED_LOG, 0);
    g_autofree char *valid = g_utf8_make_valid(tail, MAX(pread(stdio->log, tail, QUOTED_LOG, start), 0));
    stdio->is_broken = TRUE;
    return fail(error, CADRE_ERROR_FAILED, _("The server has exited. %s"), g_strstrip(valid));
}

static gboolean write_line(Stdio *stdio, const json_t *message, const Exchange *exchange, GError **error)
{
    g_autofree char *text = json_to_text(message);
    g_autofree char *line = g_strconcat(text, "\n", NULL);
    for (gsize done = 0, size = strlen(line); done < size;) {
        if (!rpc_wait(stdio->socket, G_IO_OUT, exchange->deadline, exchange->cancel, error)) {
            stdio->is_broken |= done > 0;
            return FALSE;
        }
        ssize_t sent = send(stdio->socket, line + done, size - done, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent < 0 && errno != EAGAIN && errno != EINTR)
            return fail_ended(stdio, error);
        done += (gsize)MAX(sent, 0);
    }
    return TRUE;
}

static gboolean stop_waiting(Stdio *stdio, const json_t *request, const GError *failure, GError **error)
{
    if (g_error_matches(failure, G_IO_ERROR, G_IO_ERROR_CLOSED))
        return fail_ended(stdio, error);
    stdio->is_broken |= g_error_matches(failure, CADRE_ERROR, CADRE_ERROR_FAILED);
    link_give_up(&stdio->link, request);
    g_propagate_error(error, g_error_copy(failure));
    return FALSE;
}

/* A line that is not JSON is passed over: some servers print a banner. */
static gboolean stdio_send(Link *link, const json_t *message, Exchange *exchange, GError **error)
{
    Stdio *stdio = (Stdio *)link;
    if (lseek(stdio->log, 0, SEEK_END) > LARGEST_LOG && ftruncate(stdio->log, 0))
        return fail_errno(error, ".cadre/mcp");
    if (!write_line(stdio, message, exchange, error))
        return FALSE;
    exchange->may_have_run = TRUE;
    while (json_object_get(message, "id") && !exchange->answer) {
        g_autoptr(GError) failure = NULL;
        g_autofree char *line =
            rpc_read_line(stdio->socket, stdio->pending, exchange->deadline, exchange->cancel, &failure);
        if (!line)
            return stop_waiting(stdio, message, failure, error);
        g_autoptr(json_t) heard = json_parse_foreign(line);
        g_autoptr(json_t) reply = link_hear(link, message, heard, exchange);
        if (reply && !write_line(stdio, reply, exchange, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean stdio_is_open(Link *link)
{
    Stdio *stdio = (Stdio *)link;
    return !stdio->is_broken && !child_ended(stdio->child, 0, NULL);
}

static void stdio_close(Link *link)
{
    Stdio *stdio = (Stdio *)link;
    close(stdio->socket);
    child_ended(stdio->child, PARTING_MS, NULL);
    child_stop(stdio->child);
    close(stdio->log);
    g_string_free(stdio->pending, TRUE);
    g_free(stdio);
}

static int open_log(const Config *config, const char *name, GError **error)
{
    g_autofree char *folder = g_build_filename(config->workspace, ".cadre", "mcp", NULL);
    g_autofree char *path = g_strdup_printf("%s/%s.log", folder, name);
    if (!files_make_folder(folder, 0700, error))
        return -1;
    int log = open(path, O_RDWR | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0600);
    if (log < 0)
        fail_errno(error, path);
    return log;
}

/* A socket, unlike a pipe, can be written to without the risk of SIGPIPE. */
Link *link_start(const Config *config, const char *name, const json_t *settings, GError **error)
{
    g_auto(GStrv) environment = environment_for(config, settings, error);
    g_auto(Fd) log = environment ? open_log(config, name, error) : -1;
    int ends[2];
    if (log < 0 || (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) && !fail_errno(error, name)))
        return NULL;
    g_auto(Fd) ours = ends[0];
    g_auto(Fd) theirs = ends[1];
    g_auto(GStrv) argv = command_line(config, settings);
    g_autofree char *folder = config_path(config->workspace, json_text(settings, "cwd") ?: ".");
    Child *child = child_start_on(
        &(Process){(const char *const *)argv, (const char *const *)environment, .folder = folder}, theirs,
        log, error);
    if (!child)
        return NULL;
    Stdio stdio = {{.send = stdio_send, .is_open = stdio_is_open, .close = stdio_close},
                   child,
                   g_steal_fd(&ours),
                   g_steal_fd(&log),
                   .pending = g_string_new(NULL)};
    return g_memdup2(&stdio, sizeof stdio);
}
