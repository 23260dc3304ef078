/* Finds what has changed. Only this process writes journals, so after one look at them all it is enough to
 * hear of its own events, and to notice folders that come and go. */
#include "board/catalog/private.h"

#include "base/files.h"
#include "board/board_private.h"
#include "board/workspace.h"
#include "journal/journal.h"

#include <glib/gstdio.h>

/* A change this soon after a look could leave the folder's time as it was. */
#define CLOCK_GRAIN (20 * G_TIME_SPAN_MILLISECOND)

static char *path_in(const Catalog *catalog, const char *name, const char *relative)
{
    return g_build_filename(catalog->workspace, "tasks", name, relative, NULL);
}

/* Until a task is run, its request is all that there is. */
static char *stamp_of(const Catalog *catalog, const char *name)
{
    g_autofree char *journal = path_in(catalog, name, TASK_JOURNAL);
    g_autofree char *request = path_in(catalog, name, TASK_REQUEST);
    g_autofree char *stamp = files_identity(journal);
    return g_str_has_prefix(stamp, "0@") ? files_identity(request) : g_steal_pointer(&stamp);
}

/* [{"stamp", "opened"}] as they were when the task was last read, or [] for one that never was. */
static json_t *last_read(Catalog *catalog, const char *name, GError **error)
{
    return catalog_rows(catalog, "SELECT stamp, opened FROM stamps WHERE task = :task",
                        json_pack("{ss}", "task", name), error);
}

static gboolean forget(Catalog *catalog, const char *name, GError **error)
{
    for (const CatalogPart *const *part = catalog_parts; *part; part++)
        if (!(*part)->forget(catalog, name, error))
            return FALSE;
    return catalog_run(catalog, "DELETE FROM stamps WHERE task = :task", json_pack("{ss}", "task", name),
                       error);
}

static gboolean update_parts(Catalog *catalog, const Task *task, GError **error)
{
    for (const CatalogPart *const *part = catalog_parts; *part; part++)
        if (!(*part)->update(catalog, task, error))
            return FALSE;
    return TRUE;
}

/* `stamp` is NULL for a running task, as a crash would change its status and none of its files. */
static gboolean set_stamp(Catalog *catalog, const char *name, const char *stamp, const Task *task,
                          GError **error)
{
    return catalog_run(catalog, "REPLACE INTO stamps VALUES (:task, :stamp, :opened)",
                       json_pack("{ss ss* ss*}", "task", name, "stamp", stamp, "opened",
                                 task ? json_text(task->opened, "time") : NULL),
                       error);
}

/* One that was opened at another time may be another task of the same name. */
static gboolean take_open(Catalog *catalog, Ledger *ledger, GError **error)
{
    LEDGER_LOCKED(ledger);
    const Task *task = ledger->task;
    g_autoptr(json_t) before = last_read(catalog, task->name, error);
    gboolean has_only_grown = !json_array_size(before) || json_text_is(json_array_get(before, 0), "opened",
                                                                       json_text(task->opened, "time"));
    g_autofree char *stamp = ledger->running ? NULL : stamp_of(catalog, task->name);
    return before && (has_only_grown || forget(catalog, task->name, error)) &&
           update_parts(catalog, task, error) && set_stamp(catalog, task->name, stamp, task, error);
}

/* One damaged journal must not hide the other tasks. */
static gboolean take_stored(Catalog *catalog, const char *name, GError **error)
{
    g_autoptr(json_t) before = last_read(catalog, name, error);
    g_autofree char *stamp = stamp_of(catalog, name);
    if (!before || json_text_is(json_array_get(before, 0), "stamp", stamp))
        return before != NULL;
    if (json_array_size(before) && !forget(catalog, name, error))
        return FALSE;
    g_autofree char *folder = path_in(catalog, name, NULL);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return TRUE;
    g_autofree char *journal = path_in(catalog, name, TASK_JOURNAL);
    gboolean is_running = journal_is_busy(journal);
    g_autoptr(GError) damage = NULL;
    g_autoptr(Task) task = task_load(catalog->workspace, name, NULL, &damage);
    return (task ? update_parts(catalog, task, error)
                 : catalog_enter_damaged(catalog, name, damage->message, error)) &&
           set_stamp(catalog, name, is_running ? NULL : stamp, task, error);
}

/* Forgets the tasks that are gone, and adds the new ones to `due`; the first time, all of them. */
static gboolean list_folder(Catalog *catalog, json_t *due, GError **error)
{
    g_auto(GStrv) names = workspace_tasks_unsorted(catalog->workspace, "");
    g_autoptr(GHashTable) unread = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **name = names; *name; name++)
        g_hash_table_add(unread, *name);
    g_autoptr(json_t) rows =
        catalog_rows(catalog, "SELECT group_concat(task, '/') AS known FROM stamps", NULL, error);
    g_autofree char *known = g_strdup(json_text(json_array_get(rows, 0), "known"));
    for (char *rest = known, *name; (name = strsep(&rest, "/"));)
        if (!(catalog->has_looked ? g_hash_table_remove : g_hash_table_contains)(unread, name) &&
            !forget(catalog, name, error))
            return FALSE;
    GHashTableIter each;
    g_hash_table_iter_init(&each, unread);
    for (gpointer name; g_hash_table_iter_next(&each, &name, NULL);)
        json_object_set_new(due, name, json_true());
    return rows != NULL;
}

static gboolean notice_folders(Catalog *catalog, json_t *due, GError **error)
{
    g_autofree char *tasks = g_build_filename(catalog->workspace, "tasks", NULL);
    GStatBuf status = {0};
    g_stat(tasks, &status);
    gint64 changed = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
    if (changed && changed == catalog->listed)
        return TRUE;
    catalog->listed = ABS(g_get_real_time() - changed) > CLOCK_GRAIN ? changed : 0;
    return list_folder(catalog, due, error);
}

/* People write these by hand, a file at a time. */
static gboolean notice_unopened(Catalog *catalog, json_t *due, GError **error)
{
    g_autoptr(json_t) rows = catalog_rows(
        catalog, "SELECT task FROM tasks WHERE status = 'new' ORDER BY updated DESC LIMIT 100", NULL, error);
    json_each (row, rows)
        json_object_set_new(due, json_text(row, "task"), json_true());
    return rows != NULL;
}

static json_t *take_stirred(Catalog *catalog)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->stirring);
    json_t *stirred = catalog->stirred;
    catalog->stirred = json_object();
    return stirred;
}

/* The board's own copy of a task saves reading its journal again after each event. */
static gboolean take_from_board(Catalog *catalog, json_t *stirred, GError **error)
{
    g_autoptr(GPtrArray) ledgers = json_object_size(stirred) ? board_open_ledgers(catalog->board) : NULL;
    for (guint i = 0; ledgers && i < ledgers->len; i++) {
        Ledger *ledger = ledgers->pdata[i];
        if (json_object_get(stirred, ledger->task->name) && journal_is_in_place(ledger->journal) &&
            json_object_del(stirred, ledger->task->name) == 0 && !take_open(catalog, ledger, error))
            return FALSE;
    }
    return TRUE;
}

gboolean catalog_refresh(Catalog *catalog, GError **error)
{
    g_autoptr(json_t) due = take_stirred(catalog);
    if ((catalog->has_looked && !take_from_board(catalog, due, error)) ||
        !notice_folders(catalog, due, error) || !notice_unopened(catalog, due, error))
        return FALSE;
    const char *name;
    json_t *unused;
    json_object_foreach (due, name, unused)
        if (!take_stored(catalog, name, error))
            return FALSE;
    return catalog->has_looked = TRUE;
}
