#include "board/outbox.h"

#include "base/error.h"
#include "base/files.h"
#include "board/job.h"
#include "journal/store.h"

#include <glib/gstdio.h>

static char *outbox_folder(const Task *task)
{
    const char *chosen = json_text(task->opened, "folder");
    return chosen ? g_strdup(chosen) : task_path(task, "outbox");
}

/* A folder of the user's that is gone, perhaps with its disk, is not one whose files were all deleted. */
static json_t *present_files(const Task *task, const char *outbox, GError **error)
{
    if (!json_text(task->opened, "folder"))
        return manifest_of(outbox, error);
    if (g_file_test(outbox, G_FILE_TEST_IS_DIR))
        return manifest_of_visible(outbox, error);
    fail(error, CADRE_ERROR_INPUT,
         _("The folder of %s, %s, is missing. Put it back, and run the task again."), task->name, outbox);
    return NULL;
}

/* report.md becomes report.cadre.md. */
static char *name_beside(const char *path)
{
    const char *dot = strrchr(path, '.');
    int stem = (int)(dot && !strchr(dot, '/') ? dot - path : (gssize)strlen(path));
    return g_strdup_printf("%.*s.cadre%s", stem, path, path + stem);
}

static char *place_for(const Task *task, const char *path, const char *hash)
{
    const char *users = json_text(task->edited, path);
    if (!users || g_strcmp0(users, hash) == 0)
        return g_strdup(path);
    g_autofree char *beside = name_beside(path);
    return place_for(task, beside, hash);
}

static json_t *wanted_outbox(const Task *task, const json_t *only)
{
    json_t *wanted = json_copy(only ? task->published : task->edited);
    const char *path;
    json_t *value;
    json_object_foreach (only ? (json_t *)only : task->head, path, value) {
        const char *hash = json_text(task->head, path);
        g_autofree char *place = place_for(task, path, hash);
        manifest_set(wanted, place, hash);
    }
    return wanted;
}

json_t *outbox_pending(Ledger *ledger)
{
    LEDGER_LOCKED(ledger);
    g_autoptr(json_t) wanted = wanted_outbox(ledger->task, NULL);
    return manifest_changes(ledger->task->published, wanted);
}

gboolean outbox_take_in(Ledger *ledger, GError **error)
{
    LEDGER_LOCKED(ledger);
    g_autofree char *outbox = outbox_folder(ledger->task);
    g_autoptr(json_t) present = present_files(ledger->task, outbox, error);
    if (!present)
        return FALSE;
    g_autoptr(json_t) wanted = wanted_outbox(ledger->task, NULL);
    g_autoptr(json_t) differences = manifest_changes(ledger->task->published, present);
    g_autoptr(json_t) edits = json_array();
    /* A file that is already what the team wants was left by a delivery that a crash cut short. */
    json_each (change, differences)
        if (!json_text(change, "new") ||
            !json_text_is(wanted, json_text(change, "path"), json_text(change, "new")))
            json_array_append(edits, change);
    return json_array_size(edits) == 0 ||
           (store_keep(ledger->store, outbox, edits, error) &&
            ledger_record(ledger, json_pack("{ss sO}", "type", "edited", "changes", edits), error));
}

gboolean outbox_check_links(const Task *task, const json_t *changes, GError **error)
{
    g_autofree char *outbox = outbox_folder(task);
    json_each (change, changes) {
        g_autofree char *path = g_build_filename(outbox, json_text(change, "path"), NULL);
        for (; strlen(path) > strlen(outbox); *strrchr(path, '/') = '\0')
            if (g_file_test(path, G_FILE_TEST_IS_SYMLINK))
                return fail(error, CADRE_ERROR_INPUT,
                            _("%s is a symbolic link, and Cadre never writes through one. Remove it, or use "
                              "another name."),
                            path);
    }
    return TRUE;
}

/* The folders that this leaves empty go too, since a file may be about to take the name of one. */
static gboolean remove_file(const char *outbox, const char *target, GError **error)
{
    if (!files_remove(target, error))
        return FALSE;
    g_autofree char *folder = g_strdup(target);
    do
        *strrchr(folder, '/') = '\0';
    while (strlen(folder) > strlen(outbox) && g_rmdir(folder) == 0);
    return TRUE;
}

static gboolean apply_change(Ledger *ledger, const json_t *change, const char *earlier, GError **error)
{
    const char *path = json_text(change, "path");
    g_autofree char *outbox = outbox_folder(ledger->task);
    g_autofree char *target = g_build_filename(outbox, path, NULL);
    if (json_text(change, "old") &&
        !store_fetch(ledger->store, json_text(change, "old"), earlier, path, error))
        return FALSE;
    if (!json_text(change, "new"))
        return remove_file(outbox, target, error);
    g_autofree char *stored = store_path(ledger->store, json_text(change, "new"));
    return files_save_copy(stored, target, error);
}

static char *unused_earlier_folder(const Task *task)
{
    for (int version = 1;; version++) {
        g_autofree char *folder = g_strdup_printf("%s/logs/earlier/%d", task->folder, version);
        if (!g_file_test(folder, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&folder);
    }
}

gboolean outbox_publish(Ledger *ledger, const json_t *only, GError **error)
{
    LEDGER_LOCKED(ledger);
    if (!outbox_take_in(ledger, error))
        return FALSE;
    g_autoptr(json_t) wanted = wanted_outbox(ledger->task, only);
    g_autoptr(json_t) changes = manifest_changes(ledger->task->published, wanted);
    if (json_array_size(changes) == 0)
        return TRUE;
    if (!outbox_check_links(ledger->task, changes, error) || !ledger_sync(ledger, error))
        return FALSE;
    g_autofree char *earlier = unused_earlier_folder(ledger->task);
    /* Removals come first, to make way for what replaces them. */
    for (gboolean writes = FALSE; writes <= TRUE; writes++)
        json_each (change, changes)
            if ((json_text(change, "new") != NULL) == writes && !apply_change(ledger, change, earlier, error))
                return FALSE;
    return ledger_record(ledger, json_pack("{ss sO}", "type", "published", "changes", changes), error);
}

json_t *outbox_written_by(const Step *step)
{
    json_t *files = json_array();
    const char *name;
    json_t *before;
    json_object_foreach (step->written, name, before)
        if (json_object_get(step->view, name))
            json_array_append_new(files, json_sprintf(OUTBOX "%s", name));
    return files;
}
