/* Any file as text: the one reader behind read, grep, the profile and the checks. */
#pragma once

#include "base/json.h"
#include "base/text.h"

/* What every reader is told. All members are borrowed. */
typedef struct {
    const json_t *settings; /* the [reading] table, which settles ambiguous files; may be NULL */
    const char *cache;      /* a folder for results kept by content; safe to delete */
} Reading;

/* The file as valid UTF-8 with "\n" line ends, owned by the caller. Messages call the file `name`. A file
 * that the user must fix or explain gives CADRE_ERROR_INPUT. */
char *document_text(const Reading *reading, const char *path, const char *name, GError **error);

/* Whether the file is well formed for its extension: JSON parses, a CSV's rows agree, a zip opens. */
gboolean document_check(const Reading *reading, const char *path, const char *name, GError **error);

/* What a model should know of the file before opening it, in at most about `tokens` tokens: a table's
 * profile, or a text's size and outline. Owned by the caller. */
char *document_profile(const Reading *reading, const char *path, const char *name, Language language,
                       gsize tokens, GError **error);
