#include "journal/store.h"

#include "base/capped.h"
#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/process.h"

char *store_path(const char *store, const char *hash)
{
    return g_build_filename(store, hash, NULL);
}

static gboolean add_file(json_t *manifest, const char *folder, const char *path, GError **error)
{
    g_autofree char *full = g_build_filename(folder, path, NULL);
    if (!g_utf8_validate(path, -1, NULL)) {
        g_autofree char *shown = g_filename_display_name(full);
        return fail(error, CADRE_ERROR_INPUT, _("The name of %s is not UTF-8. Rename the file."), shown);
    }
    g_autofree char *hash = hash_file(full, error);
    manifest_set(manifest, path, hash);
    return hash != NULL;
}

/* What merely running a program or its tests leaves behind. */
static gboolean is_in_cache(const char *path)
{
    static const char *const folders[] = {"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", NULL};
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (char **part = parts; part[0] && part[1]; part++)
        if (g_strv_contains(folders, *part))
            return TRUE;
    return FALSE;
}

/* What file managers, editors and office programs leave beside a file, and a draft of our own that a crash
 * left. It comes and goes when people merely look at their files. */
static gboolean is_litter(const char *path)
{
    static const char *const patterns[] = {".DS_Store", "._*",       "Thumbs.db", "desktop.ini",
                                           "~$*",       ".~lock.*#", ".*.sw?",    ".cadre-??????"};
    g_autofree char *name = g_path_get_basename(path);
    for (gsize i = 0; g_utf8_validate(name, -1, NULL) && i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i], name))
            return TRUE;
    return is_in_cache(path);
}

static json_t *manifest_of_paths(const char *folder, const GPtrArray *paths, GError **error)
{
    g_autoptr(json_t) manifest = json_object();
    for (guint i = 0; i < paths->len; i++)
        if (!is_litter(paths->pdata[i]) && !add_file(manifest, folder, paths->pdata[i], error))
            return NULL;
    return g_steal_pointer(&manifest);
}

json_t *manifest_of(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) paths = files_list(folder);
    return capped_count(paths->len, folder, error) ? manifest_of_paths(folder, paths, error) : NULL;
}

gboolean path_is_hidden(const char *relative)
{
    return *relative == '.' || strstr(relative, "/.");
}

json_t *manifest_of_visible(const char *folder, GError **error)
{
    g_autoptr(GPtrArray) all = files_list(folder);
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (!path_is_hidden(all->pdata[i]))
            g_ptr_array_add(paths, all->pdata[i]);
    if (paths->len <= MOST_OUTBOX_FILES)
        return manifest_of_paths(folder, paths, error);
    fail(error, CADRE_ERROR_INPUT,
         _("%s holds %u files, and a team can work with %d at most. Choose a smaller folder."), folder,
         paths->len, MOST_OUTBOX_FILES);
    return NULL;
}

json_t *manifest_changes(const json_t *before, const json_t *after)
{
    json_t *changes = json_array();
    const char *path;
    json_t *hash;
    json_object_foreach ((json_t *)after, path, hash)
        if (!json_equal(hash, json_object_get(before, path)))
            json_array_append_new(
                changes, json_pack("{ss ss* sO}", "path", path, "old", json_text(before, path), "new", hash));
    json_object_foreach ((json_t *)before, path, hash)
        if (!json_object_get(after, path))
            json_array_append_new(changes, json_pack("{ss sO}", "path", path, "old", hash));
    return changes;
}

void manifest_set(json_t *manifest, const char *path, const char *hash)
{
    if (hash)
        json_set_text(manifest, path, hash);
    else
        json_object_del(manifest, path);
}

void manifest_apply(json_t *manifest, const json_t *changes)
{
    json_each (change, changes)
        manifest_set(manifest, json_text(change, "path"), json_text(change, "new"));
}

gboolean store_keep(const char *store, const char *folder, const json_t *changes, GError **error)
{
    json_each (change, changes) {
        if (!json_text(change, "new"))
            continue;
        g_autofree char *source = g_build_filename(folder, json_text(change, "path"), NULL);
        g_autofree char *stored = store_path(store, json_text(change, "new"));
        if (!files_save_copy(source, stored, error))
            return FALSE;
    }
    return TRUE;
}

gboolean store_fetch(const char *store, const char *hash, const char *folder, const char *path,
                     GError **error)
{
    g_autofree char *stored = store_path(store, hash);
    g_autofree char *target = g_build_filename(folder, path, NULL);
    return files_copy(stored, target, error);
}

gboolean store_checkout(const char *store, const json_t *manifest, const char *folder, GError **error)
{
    /* Starting from nothing also removes any link that generated code left for us to write through. */
    if (!files_remove(folder, error) || !files_make_folder(folder, 0777, error))
        return FALSE;
    const char *path;
    json_t *hash;
    json_object_foreach ((json_t *)manifest, path, hash)
        if (!store_fetch(store, json_string_value(hash), folder, path, error))
            return FALSE;
    return TRUE;
}

char *store_diff(const char *old, const char *new, const char *name, GError **error)
{
    g_autofree char *old_label = g_strconcat("a/", name, NULL);
    g_autofree char *new_label = g_strconcat("b/", name, NULL);
    const char *argv[] = {"diff", "-u", "--label", old_label, "--label", new_label, old, new, NULL};
    g_autoptr(ProcessResult) result = process_run(&(Process){.argv = argv, .output_cap = 1 << 20}, error);
    if (!result)
        return NULL;
    if (result->end == PROCESS_EXITED && result->code > 1) {
        fail(error, CADRE_ERROR_FAILED, "%s", g_strchomp(result->errors->str));
        return NULL;
    }
    if (result->end == PROCESS_FLOODED)
        g_string_append_printf(result->output, "\n%s\n",
                               _("(Only the first megabyte of this change is shown.)"));
    return g_utf8_make_valid(result->output->str, -1);
}
