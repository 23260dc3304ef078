/* JSON values, one to a line, over a Unix socket whose path may be of any length. */
#pragma once

#include "base/json.h"

#include <gio/gio.h>

typedef struct Channel Channel;

/* Replaces any socket that a dead process left at `path`. The caller owns the listener. */
GSocket *channel_listen(const char *path, GError **error);

/* NULL if nobody comes within a second, or once `cancel` fires. */
Channel *channel_accept(GSocket *listener, GCancellable *cancel);

/* NULL where nobody listens. */
Channel *channel_connect(const char *path);

void channel_free(Channel *channel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Channel, channel_free)

/* Takes over `value`. FALSE where the other end has gone or `cancel` has fired. */
gboolean channel_send(Channel *channel, json_t *value, GCancellable *cancel);

/* The next value, owned by the caller; NULL in the same cases. */
json_t *channel_receive(Channel *channel, GCancellable *cancel);

/* Of any stream socket, even where its last words, such as TLS's farewell, are still unread. */
gboolean socket_peer_has_left(int socket);
