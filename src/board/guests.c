#include "board/guests.h"

#include "base/channel.h"
#include "base/error.h"
#include "base/files.h"
#include "board/observers.h"

#include <sys/stat.h>

struct Guests {
    Board *board;
    char *socket;
    GSocket *listener;
    GCancellable *closing;
    GThreadPool *pool;
    GThread *door;
};

typedef struct {
    Guests *guests;
    Channel *channel;
} Visit;

static gboolean forward(const json_t *notice, gpointer data)
{
    Visit *visit = data;
    return channel_send(visit->channel, json_pack("{sO*}", "notice", notice), visit->guests->closing);
}

static void serve(gpointer channel, gpointer data)
{
    g_autoptr(Channel) owned = channel;
    Visit visit = {data, owned};
    g_autoptr(json_t) request = channel_receive(owned, visit.guests->closing);
    if (!request)
        return;
    g_autoptr(GError) error = NULL;
    json_t *answer = board_request(visit.guests->board, request, &(Listener){forward, &visit}, &error);
    json_t *message = json_pack("{so*}", "answer", answer);
    if (error && !g_error_matches(error, CADRE_ERROR, CADRE_ERROR_CANCELLED)) {
        json_set_text(message, "error", error->message);
        json_object_set_new(message, "code",
                            json_integer(error->domain == CADRE_ERROR ? error->code : CADRE_ERROR_FAILED));
    }
    channel_send(owned, message, visit.guests->closing);
}

static GSocket *open_door(const char *socket, GError **error)
{
    /* A copied workspace may have lost the folder's mode, which is all that keeps other users out. */
    g_autofree char *folder = g_path_get_dirname(socket);
    if (!files_make_folder(folder, 0700, error) || (chmod(folder, 0700) && !fail_errno(error, folder)))
        return NULL;
    return channel_listen(socket, error);
}

/* The socket goes when .cadre/ is deleted. A workspace that has gone altogether is not made again. */
static void mend_door(Guests *guests)
{
    if (access(guests->socket, F_OK) == 0 || access(board_config(guests->board)->workspace, F_OK) != 0)
        return;
    g_autoptr(GSocket) listener = open_door(guests->socket, NULL);
    if (listener)
        g_set_object(&guests->listener, listener);
}

static gpointer admit(gpointer data)
{
    Guests *guests = data;
    while (!g_cancellable_is_cancelled(guests->closing)) {
        mend_door(guests);
        Channel *channel = channel_accept(guests->listener, guests->closing);
        if (channel)
            g_thread_pool_push(guests->pool, channel, NULL);
    }
    return NULL;
}

Guests *guests_new(Board *board, const char *socket, GError **error)
{
    GSocket *listener = open_door(socket, error);
    if (!listener)
        return NULL;
    Guests *guests = g_new(Guests, 1);
    *guests = (Guests){board, g_strdup(socket), listener, .closing = g_cancellable_new()};
    guests->pool = g_thread_pool_new(serve, guests, -1, FALSE, NULL);
    guests->door = g_thread_new("guests", admit, guests);
    return guests;
}

void guests_free(Guests *guests)
{
    g_cancellable_cancel(guests->closing);
    g_thread_join(guests->door);
    unlink(guests->socket);
    g_socket_close(guests->listener, NULL);
    g_thread_pool_free(guests->pool, FALSE, TRUE);
    g_object_unref(guests->listener);
    g_object_unref(guests->closing);
    g_free(guests->socket);
    g_free(guests);
}
