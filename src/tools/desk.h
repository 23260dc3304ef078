/* Files on a Desk, by their mounted paths. */
#pragma once

#include "tools/tool.h"

/* The file as text, owned by the caller. */
char *desk_text(const Desk *desk, const char *path, GError **error);

/* Whether the name is that of a document for people to read, rather than of data or code. */
gboolean desk_is_prose(const char *path);
