#include "board/board_private.h"

#include "base/error.h"
#include "board/workspace.h"

static const struct {
    const char *name;
    Request *serve;
} requests[] = {
    {"run", request_run},     {"decide", request_decide}, {"cancel", request_cancel},
    {"retry", request_retry}, {"revise", request_revise}, {"tool", request_tool},
};

Board *board_new(const Config *config, GError **error)
{
    Spending *spending = spending_open(config->workspace, error);
    if (!spending)
        return NULL;
    Board *board = g_new(Board, 1);
    *board = (Board){config, models_new(config), spending,
                     .ledgers =
                         g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)ledger_close)};
    board->pool = scheduler_pool_new(board);
    g_mutex_init(&board->lock);
    return board;
}

void board_free(Board *board)
{
    g_thread_pool_free(board->pool, FALSE, TRUE);
    g_hash_table_unref(board->ledgers);
    models_free(board->models);
    spending_close(board->spending);
    g_mutex_clear(&board->lock);
    g_free(board);
}

Ledger *board_ledger(Board *board, const char *name, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&board->lock);
    g_autofree char *known = workspace_find_task(board->config->workspace, name, error);
    if (!known)
        return NULL;
    Ledger *ledger = g_hash_table_lookup(board->ledgers, known);
    if (!ledger && (ledger = ledger_open(board->config->workspace, known, board->spending, error)))
        g_hash_table_insert(board->ledgers, ledger->task->name, ledger);
    return ledger;
}

json_t *board_request(Board *board, const json_t *request, const Listener *listener, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(requests); i++)
        if (json_text_is(request, "do", requests[i].name))
            return requests[i].serve(board, request, listener, error);
    fail(error, CADRE_ERROR_INPUT,
         _("The Cadre that is running in this workspace is too old for that command."));
    return NULL;
}
