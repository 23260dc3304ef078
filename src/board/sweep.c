#include "board/sweep.h"

#include "board/board_private.h"
#include "board/post.h"
#include "board/workspace.h"

enum {
    SWEEP_SECONDS = 60
};

static void resume(Board *board, const char *name)
{
    g_autoptr(Ledger) ledger = board_ledger(board, name, NULL);
    if (!ledger)
        return;
    LEDGER_LOCKED(ledger);
    if (json_object_size(ledger->task->posts))
        post_carry(ledger);
    if (ledger->task->way != &plan_way)
        scheduler_wake(ledger);
}

void sweep_resume(Board *board)
{
    g_auto(GStrv) names = workspace_tasks(board->config->workspace);
    for (char **name = names; *name; name++)
        resume(board, *name);
}

static gboolean sweep(gpointer board)
{
    board_close_idle(board);
    return G_SOURCE_CONTINUE;
}

void sweep_regularly(Board *board)
{
    g_autoptr(GSource) timer = g_timeout_source_new_seconds(SWEEP_SECONDS);
    g_source_set_callback(timer, sweep, board, NULL);
    g_source_attach(timer, board->context);
}
