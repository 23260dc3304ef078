/* Where one call writes in place of the user's folder. It is gone once cleared. */
#pragma once

#include "tools/tool.h"

/* Owns all but `folder`. */
typedef struct {
    const char *folder;
    char *path;
    json_t *base; /* the manifest that it started with; NULL unless it is a copy of the folder */
} Draft;

/* It starts empty, and is not yet on disk. */
Draft draft_new(const Desk *desk);
void draft_clear(Draft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

/* Makes it a copy of the folder, without links, unless that is larger than sandbox.folder_mb. */
gboolean draft_copy_folder(Draft *draft, const Config *config, GError **error);

/* What was done to the draft, or else to the folder since it was copied, as changes of
 * tools/folder/changes.h. The versions that only the draft has are stored. The caller owns the result. */
json_t *draft_changes(const Draft *draft, const char *store, GError **error);
json_t *draft_folder_changes(const Draft *draft, const char *store, GError **error);

/* The outermost folder on the way to `path` that `root` lacks, owned by the caller; NULL if it has them all.
 */
char *missing_parent(const char *root, const char *path);
