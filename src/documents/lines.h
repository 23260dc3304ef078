/* A text file in any encoding as lines of valid UTF-8, in constant memory. */
#pragma once

#include "documents/source.h"

/* `text` has no BOM and no NUL, ends with "\n" unless the file's last line lacks one, and lasts for the call.
 * Returning FALSE stops the reading, and is a failure only if it sets `error`. */
typedef gboolean (*LineFunc)(const char *text, gsize size, gint64 number, gpointer data, GError **error);

gboolean lines_read(const Source *source, LineFunc take, gpointer data, GError **error);

/* All of them, owned by the caller. */
char *lines_read_all(const Source *source, GError **error);
