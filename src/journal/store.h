/* Files kept by content, in a folder named `store`. A manifest is a JSON object from a relative path to a
 * hash. A change is {"path", "old"?, "new"?}, where a missing hash means a missing file. The caller owns
 * each result. */
#pragma once

#include "base/json.h"

/* Each file is hashed after every call that can write, so their number must stay modest. */
enum {
    MOST_OUTBOX_FILES = 2000
};

char *store_path(const char *store, const char *hash);

/* The manifest of `folder`, storing nothing. Other programs' lock and swap files are left out. */
json_t *manifest_of(const char *folder, GError **error);

/* The same for a folder of the user's, without what is hidden there, such as .git and .env. */
json_t *manifest_of_visible(const char *folder, GError **error);
gboolean path_is_hidden(const char *relative);

/* The changes that turn one manifest into the other. */
json_t *manifest_changes(const json_t *before, const json_t *after);

/* Sets `path` to `hash`, or removes it when that is NULL. */
void manifest_set(json_t *manifest, const char *path, const char *hash);
void manifest_apply(json_t *manifest, const json_t *changes);

/* Stores the new version of each changed file of `folder`, durably, so that an event may name it. */
gboolean store_keep(const char *store, const char *folder, const json_t *changes, GError **error);

/* Copies a stored file to `folder`/`path`. */
gboolean store_fetch(const char *store, const char *hash, const char *folder, const char *path,
                     GError **error);

/* Makes `folder` hold exactly the manifest's files. */
gboolean store_checkout(const char *store, const json_t *manifest, const char *folder, GError **error);

/* A unified diff of the two files, which are versions of `name`. */
char *store_diff(const char *old, const char *new, const char *name, GError **error);
