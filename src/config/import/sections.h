/* CoordClaw's Markdown files, which HTML comments divide into nested sections. */
#pragma once

#include "base/json.h"

/* Returns, owned by the caller:
 *
 *   {"AGENTS": [ids], "HUMAN": [ids], "sections": {id: {"text", "parent"?, and its attributes}}}
 *
 * A section's text leaves out the sections inside it. A missing file has none. */
json_t *sections_read(const char *path, GError **error);
