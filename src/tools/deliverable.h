/* Text for people, written as the kind of file that its name asks for. */
#pragma once

#include "tools/tool.h"

/* Writes `markdown` to a mounted path: laid out as a Word file for .docx, as a self-contained page for .html
 * unless it is HTML already, and otherwise as it is. */
gboolean deliverable_write(const Desk *desk, const char *path, const char *markdown, GError **error);

/* Whether `text` would be written to `path` as HTML of its own. */
gboolean deliverable_is_page(const char *path, const char *text);
