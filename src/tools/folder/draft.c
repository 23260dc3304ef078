#include "tools/folder/draft.h"

#include "base/error.h"
#include "base/files.h"
#include "journal/store.h"
#include "tools/folder/changes.h"
#include "tools/sandbox.h"

#include <fcntl.h>
#include <glib/gstdio.h>

Draft draft_new(const Desk *desk)
{
    g_autofree char *unique = g_uuid_string_random();
    return (Draft){desk->role->folder, g_strdup_printf("%s/draft-%s", desk->reading.cache, unique), NULL};
}

void draft_clear(Draft *draft)
{
    files_remove(draft->path, NULL);
    g_free(draft->path);
    json_decref(draft->base);
}

typedef struct {
    gint64 files, bytes;
} Room;

/* Lists folders before what is in them, and stops as soon as there is no room left. */
static gboolean list_within(const char *root, const char *relative, Room *room, GPtrArray *paths)
{
    g_autofree char *folder = g_build_filename(root, relative, NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *full = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (!g_utf8_validate(name, -1, NULL) || g_lstat(full, &status) || g_access(full, R_OK) ||
            !(S_ISDIR(status.st_mode) || S_ISREG(status.st_mode)))
            continue;
        char *path = g_build_filename(relative, name, NULL);
        g_ptr_array_add(paths, path);
        room->bytes -= status.st_size;
        if (--room->files < 0 || room->bytes < 0 ||
            (S_ISDIR(status.st_mode) && !list_within(root, path, room, paths)))
            return FALSE;
    }
    return TRUE;
}

/* Scripts sort files by their times. */
static gboolean copy_entry(const Draft *draft, const char *path, GError **error)
{
    g_autofree char *from = g_build_filename(draft->folder, path, NULL);
    g_autofree char *to = g_build_filename(draft->path, path, NULL);
    GStatBuf status;
    if (g_lstat(from, &status))
        return TRUE;
    if (S_ISDIR(status.st_mode))
        return files_make_folder(to, 0777, error);
    return files_copy(from, to, error) &&
           ((g_chmod(to, (int)(status.st_mode & 0777)) == 0 &&
             utimensat(AT_FDCWD, to, (struct timespec[]){status.st_atim, status.st_mtim}, 0) == 0) ||
            fail_errno(error, to));
}

gboolean draft_copy_folder(Draft *draft, const Config *config, GError **error)
{
    Room room = {SANDBOX_MOST_FILES, json_int(json_object_get(config->settings, "sandbox"), "folder_mb")
                                         << 20};
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    if (!list_within(draft->folder, "", &room, paths))
        return TRUE;
    if (!files_make_folder(draft->path, 0700, error))
        return FALSE;
    for (guint i = 0; i < paths->len; i++)
        if (!copy_entry(draft, paths->pdata[i], error))
            return FALSE;
    draft->base = manifest_of(draft->path, error);
    return draft->base != NULL;
}

char *missing_parent(const char *root, const char *path)
{
    for (const char *slash = path; (slash = strchr(slash, '/')); slash++) {
        g_autofree char *parent = g_strndup(path, (gsize)(slash - path));
        g_autofree char *full = g_build_filename(root, parent, NULL);
        if (!g_file_test(full, G_FILE_TEST_IS_DIR))
            return g_steal_pointer(&parent);
    }
    return NULL;
}

/* A file that went, and a new one with the same content, are a rename. */
static json_t *with_renames(const json_t *changes)
{
    g_autoptr(json_t) arrivals = json_object(); /* by hash */
    json_t *merged = json_array();
    json_each (change, changes) {
        const char *hash = json_text(change, json_text(change, "old") ? "old" : "new");
        json_t *same = json_object_get(arrivals, hash);
        if (!json_text(change, "new") && json_array_size(same)) {
            json_t *arrival = json_array_get(same, json_array_size(same) - 1);
            json_object_del(arrival, "new");
            json_object_update_new(arrival, json_pack("{ss ss*}", "from", json_text(change, "path"),
                                                      "emptied", json_text(change, "emptied")));
            json_array_remove(same, json_array_size(same) - 1);
            continue;
        }
        if (!json_text(change, "old")) {
            json_object_update_missing_new(arrivals, json_pack("{s[]}", hash));
            json_array_append(json_object_get(arrivals, hash), change);
        }
        json_array_append(merged, change);
    }
    return merged;
}

static json_t *changes_between(const json_t *base, const char *before, const char *after, GError **error)
{
    g_autoptr(json_t) present = manifest_of(after, error);
    if (!present)
        return NULL;
    g_autoptr(json_t) found = manifest_changes(base, present);
    g_autoptr(json_t) changes = json_array();
    json_each (change, found) {
        const char *path = json_text(change, "path");
        g_autofree char *old = g_build_filename(before, path, NULL);
        g_autofree char *made = missing_parent(before, path);
        g_autofree char *emptied = missing_parent(after, path);
        json_set_text(change, "made", made);
        json_set_text(change, "emptied", emptied);
        if (!change_note_old(change, old, error))
            return NULL;
        if (!json_text_is(change, "old", json_text(change, "new")))
            json_array_append(changes, change);
    }
    return with_renames(changes);
}

static gboolean keep(const Draft *draft, const char *store, const json_t *changes, GError **error)
{
    return json_array_size(changes) == 0 ||
           (files_make_folder(store, 0700, error) && store_keep(store, draft->path, changes, error));
}

json_t *draft_changes(const Draft *draft, const char *store, GError **error)
{
    g_autoptr(json_t) changes = changes_between(draft->base, draft->folder, draft->path, error);
    return changes && keep(draft, store, changes, error) ? g_steal_pointer(&changes) : NULL;
}

json_t *draft_folder_changes(const Draft *draft, const char *store, GError **error)
{
    g_autoptr(json_t) changes = changes_between(draft->base, draft->path, draft->folder, error);
    g_autoptr(json_t) back = changes_reversed(changes);
    return changes && keep(draft, store, back, error) ? g_steal_pointer(&changes) : NULL;
}
