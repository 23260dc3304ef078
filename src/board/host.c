#include "board/host.h"

#include "base/channel.h"
#include "base/error.h"
#include "base/files.h"
#include "board/board_private.h"
#include "board/guests.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

enum {
    RETRY_MICROSECONDS = 20000 /* while a host is starting or stopping */,
    SERVE_MICROSECONDS = 200000, /* while another command finishes */
};

struct Host {
    const Config *config;
    char *socket;
    int lock;
    GMutex taking; /* held while a thread tries to become the host */
    Board *board;  /* NULL while another process is the host */
    Guests *guests;
};

Host *host_new(const Config *config)
{
    Host *host = g_new(Host, 1);
    *host =
        (Host){config, g_build_filename(config->workspace, ".cadre", "run", "host.sock", NULL), .lock = -1};
    g_mutex_init(&host->taking);
    return host;
}

void host_free(Host *host)
{
    g_clear_pointer(&host->guests, guests_free);
    g_clear_pointer(&host->board, board_free);
    if (host->lock >= 0)
        close(host->lock);
    g_mutex_clear(&host->taking);
    g_free(host->socket);
    g_free(host);
}

/* The lock is on the folder itself, so that no file's removal can let in a second host. */
static gboolean try_to_host(Host *host, GError **error)
{
    const char *workspace = host->config->workspace;
    if (host->lock < 0 && (host->lock = open(workspace, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return fail_errno(error, workspace);
    if (flock(host->lock, LOCK_EX | LOCK_NB))
        return errno == EWOULDBLOCK || fail_errno(error, workspace);
    host->board = board_new(host->config, error);
    host->guests = host->board ? guests_new(host->board, host->socket, error) : NULL;
    return host->guests != NULL;
}

/* Leaves *board NULL where another process is the host. */
static gboolean find_board(Host *host, Board **board, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&host->taking);
    gboolean found = host->board || try_to_host(host, error);
    *board = host->board;
    return found;
}

/* Leaves *answer NULL where the host is not there, or went away before it answered. */
static gboolean ask_host(const Host *host, json_t *request, const Listener *listener, json_t **answer,
                         GError **error)
{
    g_autoptr(Channel) channel = channel_connect(host->socket);
    if (!channel && access(host->socket, W_OK) != 0 && errno == EACCES)
        return fail_errno(error, host->socket);
    if (!channel || !channel_send(channel, json_incref(request), NULL))
        return TRUE;
    for (;;) {
        g_autoptr(json_t) message = channel_receive(channel, NULL);
        if (json_text(message, "error"))
            return fail(error, (CadreError)json_int(message, "code"), "%s", json_text(message, "error"));
        if (!message || (*answer = json_incref(json_object_get(message, "answer"))))
            return TRUE;
        if (!listener_hear(listener, json_object_get(message, "notice"), error))
            return FALSE;
    }
}

json_t *host_request(Host *host, json_t *request, const Listener *listener, GError **error)
{
    g_autoptr(json_t) owned = request;
    g_autofree char *id = g_uuid_string_random();
    json_set_text(owned, "id", id);
    for (json_t *answer = NULL;; g_usleep(RETRY_MICROSECONDS)) {
        Board *board;
        if (!find_board(host, &board, error))
            return NULL;
        if (board)
            return board_request(board, owned, listener, error);
        if (!ask_host(host, owned, listener, &answer, error) || answer ||
            !listener_hear(listener, NULL, error))
            return answer;
    }
}

Board *host_serve(Host *host, const Listener *listener, void (*herald)(const char *alert), GError **error)
{
    for (;; g_usleep(SERVE_MICROSECONDS)) {
        g_autoptr(json_t) answer = host_request(host, json_pack("{ss}", "do", "greet"), listener, error);
        if (host->guests)
            break;
        if (json_flag(answer, "is_served"))
            fail(error, CADRE_ERROR_INPUT, _("`cadre serve` is already running in this workspace."));
        if (!answer || json_flag(answer, "is_served") || !listener_hear(listener, NULL, error))
            return NULL;
    }
    g_mutex_lock(&host->board->lock);
    host->board->herald = herald;
    g_mutex_unlock(&host->board->lock);
    g_atomic_int_set(&host->board->is_served, TRUE);
    return host->board;
}
