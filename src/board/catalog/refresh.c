/* Finds what has changed. Only this process writes journals, so after one look at them all it is enough to
 * hear of its own events, and to notice folders that come and go. */
#include "board/catalog/private.h"

#include "base/files.h"
#include "board/board_private.h"
#include "journal/journal.h"

#include <glib/gstdio.h>

/* A change this soon after a look could leave the folder's time as it was. */
#define CLOCK_GRAIN (20 * G_TIME_SPAN_MILLISECOND)

/* Until a task is run, its request is all that there is. A running task has no stamp, as a crash would
 * change its status and none of its files. */
static char *stamp_of(const Catalog *catalog, const char *name, gboolean is_running)
{
    g_autofree char *journal = g_build_filename(catalog->workspace, "tasks", name, TASK_JOURNAL, NULL);
    g_autofree char *request = g_build_filename(catalog->workspace, "tasks", name, TASK_REQUEST, NULL);
    if (is_running)
        return g_strdup("");
    return files_identity(g_file_test(journal, G_FILE_TEST_EXISTS) ? journal : request);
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

static gboolean set_stamp(Catalog *catalog, const char *name, const char *stamp, GError **error)
{
    json_set_text(catalog->stamps, name, stamp);
    return catalog_run(catalog, "REPLACE INTO stamps VALUES (:task, :stamp)",
                       json_pack("{ss ss}", "task", name, "stamp", stamp), error);
}

static gboolean take_open(Catalog *catalog, Ledger *ledger, GError **error)
{
    LEDGER_LOCKED(ledger);
    g_autofree char *stamp = stamp_of(catalog, ledger->task->name, ledger->running);
    return update_parts(catalog, ledger->task, error) && set_stamp(catalog, ledger->task->name, stamp, error);
}

/* One damaged journal must not hide the other tasks. */
static gboolean take_stored(Catalog *catalog, const char *name, GError **error)
{
    g_autofree char *journal = g_build_filename(catalog->workspace, "tasks", name, TASK_JOURNAL, NULL);
    g_autofree char *stamp = stamp_of(catalog, name, journal_is_busy(journal));
    if (*stamp && json_text_is(catalog->stamps, name, stamp))
        return TRUE;
    g_autoptr(GError) damage = NULL;
    g_autoptr(Task) task = task_load(catalog->workspace, name, NULL, &damage);
    return (!json_object_get(catalog->stamps, name) || forget(catalog, name, error)) &&
           (task ? update_parts(catalog, task, error)
                 : catalog_enter_damaged(catalog, name, damage->message, error)) &&
           set_stamp(catalog, name, stamp, error);
}

static gboolean load_stamps(Catalog *catalog, GError **error)
{
    g_autoptr(json_t) rows = catalog_rows(catalog, "SELECT task, stamp FROM stamps", NULL, error);
    catalog->stamps = json_object();
    catalog->listed = 0;
    json_each (row, rows)
        json_object_set(catalog->stamps, json_text(row, "task"), json_object_get(row, "stamp"));
    return rows != NULL;
}

static gboolean is_task(const char *tasks, const char *name)
{
    g_autofree char *folder = g_build_filename(tasks, name, NULL);
    return *name != '.' && g_utf8_validate(name, -1, NULL) && g_file_test(folder, G_FILE_TEST_IS_DIR);
}

/* Forgets the tasks that are gone, and adds the new ones to `due`. Known names cost no system call. */
static gboolean list_folder(Catalog *catalog, const char *tasks, json_t *due, GError **error)
{
    g_autoptr(GHashTable) present = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GDir) dir = g_dir_open(tasks, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        if (json_object_get(catalog->stamps, name))
            g_hash_table_add(present, g_strdup(name));
        else if (is_task(tasks, name))
            json_object_set_new(due, name, json_true());
    }
    const char *name;
    json_t *stamp;
    void *next;
    json_object_foreach_safe (catalog->stamps, next, name, stamp) {
        if (g_hash_table_contains(present, name))
            continue;
        if (!forget(catalog, name, error))
            return FALSE;
        json_object_del(catalog->stamps, name);
    }
    return TRUE;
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
    return list_folder(catalog, tasks, due, error);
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
        if (json_object_get(catalog->stamps, ledger->task->name) &&
            json_object_del(stirred, ledger->task->name) == 0 && !take_open(catalog, ledger, error))
            return FALSE;
    }
    return TRUE;
}

gboolean catalog_refresh(Catalog *catalog, GError **error)
{
    g_autoptr(json_t) due = take_stirred(catalog);
    gboolean is_first = !catalog->stamps;
    if (is_first ? !load_stamps(catalog, error) : !take_from_board(catalog, due, error))
        return FALSE;
    if (is_first)
        json_object_update(due, catalog->stamps);
    if (!notice_folders(catalog, due, error) || !notice_unopened(catalog, due, error))
        return FALSE;
    g_autofree char *tasks = g_build_filename(catalog->workspace, "tasks", NULL);
    const char *name;
    json_t *unused;
    json_object_foreach (due, name, unused)
        if ((json_object_get(catalog->stamps, name) || is_task(tasks, name)) &&
            !take_stored(catalog, name, error))
            return FALSE;
    return TRUE;
}
