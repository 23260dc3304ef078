/* Changes to a folder of the user's. One is a change of journal/store.h, which may add the old file's "mode"
 * and "mtime", or else a rename: {"from", "path"}. Either may name a folder that it has "made" or "emptied".
 *
 * No link is followed, what is replaced is stored first, and making a change twice is making it once. The
 * caller owns each result. */
#pragma once

#include "base/json.h"
#include "base/text.h"

/* The name under which a role sees its folder. */
#define GRANT_MOUNT "folder"

/* Both are absolute, and borrowed. */
typedef struct {
    const char *folder;
    const char *store; /* for the versions that changes name */
} Granted;

/* The store of that task. */
char *changes_store(const char *workspace, const char *task);

/* Adds to `change` what `file` holds now, as its old version. A missing file adds nothing. */
gboolean change_note_old(json_t *change, const char *file, GError **error);

/* Whether nothing is lost or moved by it, and it hides nothing. */
gboolean change_is_harmless(const json_t *change);

/* Fails unless the folder is as it was before the change, or as the change leaves it. */
gboolean change_check(const Granted *granted, const json_t *change, GError **error);
gboolean change_make(const Granted *granted, const json_t *change, GError **error);

/* The changes that take these back. */
json_t *changes_reversed(const json_t *changes);

/* A line for each, up to `most`, with the harmless ones last. */
char *changes_list(const json_t *changes, gsize most, Language language);
