#include "tools/folder/changes.h"

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/mounts.h"
#include "base/phrases.h"
#include "journal/store.h"

#include <glib/gstdio.h>
#include <utime.h>

char *changes_store(const char *workspace, const char *task)
{
    return g_build_filename(workspace, "tasks", task, "logs", "folder", NULL);
}

gboolean change_note_old(json_t *change, const char *file, GError **error)
{
    GStatBuf status;
    if (g_lstat(file, &status) || !S_ISREG(status.st_mode))
        return TRUE;
    g_autofree char *hash =
        json_text(change, "old") ? g_strdup(json_text(change, "old")) : hash_file(file, error);
    json_object_update_new(change, json_pack("{ss* si sI}", "old", hash, "mode", (int)(status.st_mode & 0777),
                                             "mtime", (json_int_t)status.st_mtime));
    return hash != NULL;
}

/* A new .git/hooks/pre-commit or .envrc would run later, unseen. */
gboolean change_is_harmless(const json_t *change)
{
    const char *path = json_text(change, "path");
    return !json_text(change, "old") && !json_text(change, "from") && *path != '.' && !strstr(path, "/.");
}

static char *real_file(const Granted *granted, const char *path, GError **error)
{
    g_autoptr(Mounts) mounts = mounts_new();
    mounts_add(mounts, GRANT_MOUNT, granted->folder, TRUE);
    g_autofree char *given = g_strconcat(GRANT_MOUNT "/", path, NULL);
    g_autofree char *name = mounts_name(mounts, given, ACCESS_WRITE, error);
    if (name && !g_str_equal(name, given))
        fail(error, CADRE_ERROR_INPUT, "The name \"%s\" cannot be used.", given);
    return g_strcmp0(name, given) == 0 ? g_build_filename(granted->folder, path, NULL) : NULL;
}

static gboolean exists(const char *file)
{
    return g_file_test(file, G_FILE_TEST_EXISTS);
}

static gboolean is_done(const json_t *change, const char *file, const char *source, gboolean *done,
                        GError **error)
{
    g_autofree char *hash = !source && exists(file) ? hash_file(file, error) : NULL;
    if (!source && exists(file) && !hash)
        return FALSE;
    *done = source ? !exists(source) && exists(file) : g_strcmp0(hash, json_text(change, "new")) == 0;
    gboolean is_as_before =
        source ? exists(source) && !exists(file) : g_strcmp0(hash, json_text(change, "old")) == 0;
    return *done || is_as_before ||
           fail(error, CADRE_ERROR_FAILED, _("%s has changed in the meantime."), json_text(change, "path"));
}

static gboolean locate(const Granted *granted, const json_t *change, char **file, char **source,
                       GError **error)
{
    const char *from = json_text(change, "from");
    *file = real_file(granted, json_text(change, "path"), error);
    *source = *file && from ? real_file(granted, from, error) : NULL;
    return *file && (!from || *source);
}

gboolean change_check(const Granted *granted, const json_t *change, GError **error)
{
    g_autofree char *file = NULL;
    g_autofree char *source = NULL;
    gboolean done;
    return locate(granted, change, &file, &source, error) && is_done(change, file, source, &done, error);
}

static gboolean keep_old(const Granted *granted, const json_t *change, const char *file, GError **error)
{
    if (!json_text(change, "old"))
        return TRUE;
    g_autofree char *stored = store_path(granted->store, json_text(change, "old"));
    return files_make_folder(granted->store, 0700, error) && files_save_copy(file, stored, error);
}

static gboolean put_new(const Granted *granted, const json_t *change, const char *file, GError **error)
{
    g_autofree char *stored = store_path(granted->store, json_text(change, "new"));
    if (!files_save_copy(stored, file, error))
        return FALSE;
    if (json_object_get(change, "mode"))
        g_chmod(file, (int)json_int(change, "mode"));
    if (json_flag(change, "restores"))
        g_utime(file, &(struct utimbuf){time(NULL), json_int(change, "mtime")});
    return TRUE;
}

static gboolean move(const char *source, const char *file, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(file);
    return files_make_folder(parent, 0777, error) && (g_rename(source, file) == 0 || fail_errno(error, file));
}

/* Only an empty folder can be removed so. */
static void remove_emptied(const Granted *granted, const json_t *change, char *vacated)
{
    if (!json_text(change, "emptied"))
        return;
    g_autofree char *top = g_build_filename(granted->folder, json_text(change, "emptied"), NULL);
    do
        *strrchr(vacated, '/') = '\0';
    while (files_within(vacated, top) && g_rmdir(vacated) == 0);
}

gboolean change_make(const Granted *granted, const json_t *change, GError **error)
{
    g_autofree char *file = NULL;
    g_autofree char *source = NULL;
    gboolean done;
    if (!locate(granted, change, &file, &source, error) || !is_done(change, file, source, &done, error))
        return FALSE;
    if (done)
        return TRUE;
    if (!keep_old(granted, change, file, error))
        return FALSE;
    if (json_text(change, "new"))
        return put_new(granted, change, file, error);
    if (!(source ? move(source, file, error) : files_remove(file, error)))
        return FALSE;
    remove_emptied(granted, change, source ? source : file);
    return TRUE;
}

static json_t *reversed(const json_t *change)
{
    if (json_text(change, "from"))
        return json_pack("{ss ss ss*}", "from", json_text(change, "path"), "path", json_text(change, "from"),
                         "emptied", json_text(change, "made"));
    return json_pack("{ss ss* ss* sO* sO* ss* sb}", "path", json_text(change, "path"), "old",
                     json_text(change, "new"), "new", json_text(change, "old"), "mode",
                     json_object_get(change, "mode"), "mtime", json_object_get(change, "mtime"), "emptied",
                     json_text(change, "made"), "restores", TRUE);
}

json_t *changes_reversed(const json_t *changes)
{
    json_t *back = json_array();
    for (gsize i = json_array_size(changes); i > 0; i--)
        json_array_append_new(back, reversed(json_array_get(changes, i - 1)));
    return back;
}

static const char *phrase_for(const json_t *change)
{
    if (json_text(change, "from"))
        return "folder.rename";
    if (!json_text(change, "new"))
        return "folder.delete";
    return json_text(change, "old") ? "folder.overwrite" : "folder.create";
}

char *changes_list(const json_t *changes, gsize most, Language language)
{
    GString *list = g_string_new(NULL);
    gsize listed = 0;
    for (gboolean harmless = FALSE; harmless <= TRUE; harmless++)
        json_each (change, changes)
            if (change_is_harmless(change) == harmless && listed++ < most)
                phrase_append(g_string_append(list, list->len ? "\n" : ""), language, phrase_for(change),
                              "path", json_text(change, "path"), "from", json_text(change, "from"), NULL);
    if (listed > most)
        phrase_append(g_string_append_c(list, '\n'), language, "folder.more", "count",
                      NUMBER_TEXT(listed - most), NULL);
    return g_string_free(list, FALSE);
}
