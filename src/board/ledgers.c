/* The board's open ledgers. One stays open while it is in use, and is closed some time after. */
#include "board/board_private.h"

#include "base/error.h"
#include "base/files.h"
#include "board/post.h"
#include "board/workspace.h"

#include <errno.h>
#include <glib/gstdio.h>

enum {
    MOST_IDLE = 64 /* each has a file descriptor */
};

static gboolean is_idle(G_GNUC_UNUSED gpointer name, gpointer ledger, G_GNUC_UNUSED gpointer unused)
{
    return ((Ledger *)ledger)->users == 0;
}

static Ledger *use(Ledger *ledger)
{
    ledger->board->in_use += ledger->users++ == 0;
    return ledger;
}

void board_close_idle(Board *board)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&board->lock);
    g_hash_table_foreach_remove(board->ledgers, is_idle, NULL);
}

static Ledger *open_ledger(Board *board, const char *name, GError **error)
{
    if (g_hash_table_size(board->ledgers) - board->in_use >= MOST_IDLE)
        g_hash_table_foreach_remove(board->ledgers, is_idle, NULL);
    Ledger *ledger = ledger_open(board->config->workspace, name, board->spending, error);
    if (ledger) {
        ledger->board = board;
        g_hash_table_insert(board->ledgers, ledger->task->name, ledger);
    }
    return ledger;
}

Ledger *board_ledger(Board *board, const char *name, GError **error)
{
    g_autofree char *known = workspace_find_task(board->config->workspace, name, error);
    if (!known)
        return NULL;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&board->lock);
    Ledger *ledger = g_hash_table_lookup(board->ledgers, known);
    /* The user removed the task, and a new one has its name. */
    if (ledger && !ledger->users && !journal_is_in_place(ledger->journal)) {
        g_hash_table_remove(board->ledgers, known);
        ledger = NULL;
    }
    return ledger || (ledger = open_ledger(board, known, error)) ? use(ledger) : NULL;
}

Ledger *ledger_hold(Ledger *ledger)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&ledger->board->lock);
    return use(ledger);
}

void ledger_release(Ledger *ledger)
{
    Board *board = ledger->board;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&board->lock);
    if (--ledger->users == 0 && --board->in_use == 0)
        g_cond_broadcast(&board->all_idle);
}

GPtrArray *board_open_ledgers(Board *board)
{
    GPtrArray *ledgers = g_ptr_array_new_with_free_func((GDestroyNotify)ledger_release);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&board->lock);
    GHashTableIter each;
    g_hash_table_iter_init(&each, board->ledgers);
    for (gpointer ledger; g_hash_table_iter_next(&each, NULL, &ledger);)
        g_ptr_array_add(ledgers, use(ledger));
    return ledgers;
}

Ledger *board_make_task(Board *board, const char *name, GError **error)
{
    if (!*name || *name == '.' || strchr(name, '/')) {
        fail(error, CADRE_ERROR_INPUT, _("“%s” cannot be the name of a task."), name);
        return NULL;
    }
    g_autofree char *inbox = g_build_filename(board->config->workspace, "tasks", name, "inbox", NULL);
    return files_make_folder(inbox, 0777, error) ? board_ledger(board, name, error) : NULL;
}

static char *numbered(const char *prefix, gint64 number)
{
    return g_strdup_printf("%s-%03" G_GINT64_FORMAT, prefix, number);
}

/* A host that died may have left its last claim empty. That folder goes only once a later one is there,
 * since a post that is still on its way may bear its name, which must not be given out again. */
static void drop_if_empty(const char *tasks, const char *prefix, gint64 number)
{
    g_autofree char *name = numbered(prefix, number);
    g_autofree char *folder = g_build_filename(tasks, name, NULL);
    g_rmdir(folder);
}

/* Making the folder claims the name. */
char *board_claim_name(Board *board, const char *prefix, GError **error)
{
    g_autofree char *tasks = g_build_filename(board->config->workspace, "tasks", NULL);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&board->lock);
    gint64 given = json_int(board->numbers, prefix);
    if (!given && !files_make_folder(tasks, 0777, error))
        return NULL;
    gint64 found = given ? 0 : workspace_last_number(board->config->workspace, prefix);
    for (gint64 number = MAX(given, found) + 1;; number++) {
        g_autofree char *name = numbered(prefix, number);
        g_autofree char *folder = g_build_filename(tasks, name, NULL);
        json_object_set_new(board->numbers, prefix, json_integer(number));
        if (g_mkdir(folder, 0777) == 0) {
            if (found)
                drop_if_empty(tasks, prefix, found);
            return g_steal_pointer(&name);
        }
        if (errno != EEXIST) {
            fail_errno(error, folder);
            return NULL;
        }
    }
}
