/* Files between machines, by content and a piece at a time, for both ends. A store is as in journal/store.h.
 */
#pragma once

#include "base/json.h"

enum {
    PIECE_BYTES = 480 << 10, /* so that one fits in a frame */
    HASH_DIGITS = 64,
};

/* Refuses a manifest from another machine in which a path could leave its folder, or a hash is not one. */
gboolean depot_check(const json_t *manifest, GError **error);

gboolean depot_has(const char *store, const char *hash);

/* The piece at `offset`, owned by the caller. One shorter than PIECE_BYTES is the last. */
GBytes *depot_read(const char *path, gint64 offset, GError **error);

/* Writes a piece to `draft`, a file in the store. With the last, the file takes its name there, durably, if
 * its content has that hash. */
gboolean depot_write(const char *draft, const char *hash, gint64 offset, GBytes *piece, GError **error);
