#include "base/channel.h"

#include "base/files.h"

#include <gio/gunixsocketaddress.h>

struct Channel {
    GSocketConnection *connection;
    GDataInputStream *lines;
};

static GSocketAddress *address_of(const char *path, Fd *folder)
{
    g_autofree char *short_path = files_socket_path(path, folder);
    return g_unix_socket_address_new(short_path);
}

GSocketListener *channel_listen(const char *path, GError **error)
{
    unlink(path);
    g_auto(Fd) folder = -1;
    g_autoptr(GSocketAddress) address = address_of(path, &folder);
    g_autoptr(GSocketListener) listener = g_socket_listener_new();
    if (!g_socket_listener_add_address(listener, address, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_DEFAULT,
                                       NULL, NULL, error))
        return NULL;
    return g_steal_pointer(&listener);
}

static Channel *channel_new(GSocketConnection *connection)
{
    Channel *channel = g_new(Channel, 1);
    *channel =
        (Channel){connection, g_data_input_stream_new(g_io_stream_get_input_stream(G_IO_STREAM(connection)))};
    return channel;
}

Channel *channel_accept(GSocketListener *listener, GCancellable *cancel)
{
    GSocketConnection *connection = g_socket_listener_accept(listener, NULL, cancel, NULL);
    return connection ? channel_new(connection) : NULL;
}

Channel *channel_connect(const char *path)
{
    g_auto(Fd) folder = -1;
    g_autoptr(GSocketAddress) address = address_of(path, &folder);
    g_autoptr(GSocket) socket =
        g_socket_new(G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_DEFAULT, NULL);
    if (!socket || !g_socket_connect(socket, address, NULL, NULL))
        return NULL;
    return channel_new(g_socket_connection_factory_create_connection(socket));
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
