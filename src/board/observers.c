#include "board/observers.h"

#include "board/board_private.h"

typedef struct {
    Observer *observer;
    gpointer data;
} Observing;

void board_observe(Board *board, Observer *observer, gpointer data)
{
    g_autoptr(GRWLockWriterLocker) locker = g_rw_lock_writer_locker_new(&board->observing);
    board->observers =
        g_slist_append(board->observers, g_memdup2(&(Observing){observer, data}, sizeof(Observing)));
}

static int has_other_data(gconstpointer observing, gconstpointer data)
{
    return ((const Observing *)observing)->data != data;
}

void board_unobserve(Board *board, gpointer data)
{
    g_autoptr(GRWLockWriterLocker) locker = g_rw_lock_writer_locker_new(&board->observing);
    GSList *link = g_slist_find_custom(board->observers, data, has_other_data);
    g_free(link->data);
    board->observers = g_slist_delete_link(board->observers, link);
}

void board_tell_observers(Board *board, json_t *notice)
{
    g_autoptr(GRWLockReaderLocker) locker = g_rw_lock_reader_locker_new(&board->observing);
    for (const GSList *link = board->observers; link; link = link->next)
        ((Observing *)link->data)->observer(notice, ((Observing *)link->data)->data);
}

const Config *board_config(Board *board)
{
    return board->config;
}

void board_reconfigure(Board *board, Config *config)
{
    board->reloaded = g_slist_prepend(board->reloaded, config);
    models_reconfigure(board->models, config);
    board->config = config;
    board_size_pools(board);
}

guint board_count_running(Board *board)
{
    g_autoptr(GPtrArray) ledgers = board_open_ledgers(board);
    guint count = 0;
    for (guint i = 0; i < ledgers->len; i++) {
        Ledger *ledger = ledgers->pdata[i];
        LEDGER_LOCKED(ledger);
        count += ledger->running;
    }
    return count;
}
