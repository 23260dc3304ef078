/* SQLite with GLib's clean-up and errors. */
#pragma once

#include "base/error.h"

#include <sqlite3.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close_v2)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

/* A connection for one thread at a time, to a file that nothing else uses and that need not survive a crash.
 * "" is a temporary one. The caller owns it. */
sqlite3 *database_open(const char *path, GError **error);

/* `format` is sqlite3_mprintf's: %Q for a value, "%w" for a name. */
gboolean database_run(sqlite3 *db, GError **error, const char *format, ...);

/* Sets *error from the connection's last one, and returns FALSE. */
gboolean database_fail(sqlite3 *db, GError **error);

/* Fails if the connection's last failure was for lack of space for its file. */
gboolean database_had_room(sqlite3 *db, GError **error);

/* Adds `name` to `taken`, a set that owns its keys, with _2 or the like if SQL would confuse it with an
 * earlier one. Returns the name, owned by the caller. */
char *database_unique_name(GHashTable *taken, const char *name);
