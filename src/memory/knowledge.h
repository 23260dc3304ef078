/* The documents in knowledge/, for those who cannot reach the folder. A name is a path inside it, with no
 * part that is hidden. The caller owns each result. */
#pragma once

#include "config/config.h"

/* {"files": [{"name", "size", "modified"}], "count"}: the newest 1,000, and how many there are. */
json_t *knowledge_list(const Config *config);

/* The real path of a document, which need not exist. No link below the folder is followed. */
char *knowledge_path(const Config *config, const char *name, GError **error);

/* Adds or replaces a document by a copy of the file `source`, if it can be read as text. */
gboolean knowledge_put(const Config *config, const char *name, const char *source, GError **error);

/* A document's text from about line `line` on, as {"text", "first_line", "lines": of the whole}. */
json_t *knowledge_excerpt(const Config *config, const char *name, gint64 line, GError **error);
