/* Files and folders that users bring, refused past a limit before any work is spent on them. docs/limits.md
 * states every limit. Messages call the file `name`. */
#pragma once

#include <glib.h>

/* Whether it is a regular file of at most that size. */
gboolean capped_size(const char *path, const char *name, int mebibytes, GError **error);

/* The same for bytes that are in memory already. */
gboolean capped_length(gint64 bytes, const char *name, int mebibytes, GError **error);

/* The content of such a file, with a NUL after it, owned by the caller. */
GBytes *capped_read(const char *path, const char *name, int mebibytes, GError **error);

/* Whether one folder may hold that many files. */
gboolean capped_count(gsize files, const char *name, GError **error);
