#include "base/channel.h"

#include "base/files.h"

#include <gio/gunixsocketaddress.h>
#include <poll.h>

struct Channel {
    GSocketConnection *connection;
    GDataInputStream *lines;
};

static GSocketAddress *address_of(const char *path, Fd *folder)
{
    g_autofree char *short_path = files_socket_path(path, folder);
    return g_unix_socket_address_new(short_path);
}

static GSocket *socket_new(GError **error)
{
    return g_socket_new(G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_DEFAULT, error);
}

GSocket *channel_listen(const char *path, GError **error)
{
    unlink(path);
    g_auto(Fd) folder = -1;
    g_autoptr(GSocketAddress) address = address_of(path, &folder);
    g_autoptr(GSocket) listener = socket_new(error);
    if (listener && g_socket_bind(listener, address, FALSE, error) && g_socket_listen(listener, error))
        return g_steal_pointer(&listener);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

static Channel *channel_new(GSocket *socket)
{
    GSocketConnection *connection = g_socket_connection_factory_create_connection(socket);
    Channel *channel = g_new(Channel, 1);
    *channel =
        (Channel){connection, g_data_input_stream_new(g_io_stream_get_input_stream(G_IO_STREAM(connection)))};
    return channel;
}

Channel *channel_accept(GSocket *listener, GCancellable *cancel)
{
    if (!g_socket_condition_timed_wait(listener, G_IO_IN, G_USEC_PER_SEC, cancel, NULL))
        return NULL;
    g_autoptr(GSocket) socket = g_socket_accept(listener, cancel, NULL);
    /* Out of descriptors, the guest is still in the queue, and would be tried again at once. */
    if (!socket)
        g_usleep(G_USEC_PER_SEC / 10);
    return socket ? channel_new(socket) : NULL;
}

Channel *channel_connect(const char *path)
{
    g_auto(Fd) folder = -1;
    g_autoptr(GSocketAddress) address = address_of(path, &folder);
    g_autoptr(GSocket) socket = socket_new(NULL);
    return socket && g_socket_connect(socket, address, NULL, NULL) ? channel_new(socket) : NULL;
}

void channel_free(Channel *channel)
{
    g_object_unref(channel->lines);
    g_object_unref(channel->connection);
    g_free(channel);
}

gboolean channel_send(Channel *channel, json_t *value, GCancellable *cancel)
{
    g_autofree char *text = json_to_text(value);
    json_decref(value);
    return g_output_stream_printf(g_io_stream_get_output_stream(G_IO_STREAM(channel->connection)), NULL,
                                  cancel, NULL, "%s\n", text);
}

json_t *channel_receive(Channel *channel, GCancellable *cancel)
{
    g_autofree char *line = g_data_input_stream_read_line(channel->lines, NULL, cancel, NULL);
    return line ? json_loads(line, 0, NULL) : NULL;
}

gboolean socket_peer_has_left(int socket)
{
    return poll(&(struct pollfd){socket, .events = POLLRDHUP}, 1, 0) > 0;
}
