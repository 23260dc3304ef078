#include "board/board_private.h"

#include "base/error.h"
#include "board/post.h"
#include "board/sweep.h"
#include "tools/mcp/servers.h"

enum {
    PROMPT_THREADS = 16,
    FLEET_THREADS = 128, /* where steps go to workers, their threads only listen */
    MOST_STRANDED = 2048,
};

static gpointer run_context(gpointer data)
{
    Board *board = data;
    g_main_context_push_thread_default(board->context);
    while (!g_atomic_int_get(&board->is_closing))
        g_main_context_iteration(board->context, TRUE);
    g_main_context_pop_thread_default(board->context);
    return NULL;
}

void board_size_pools(Board *board)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&board->lock);
    int spare = MIN(g_atomic_int_get(&board->stranded), MOST_STRANDED);
    int steps = board->fleet && !board->config->parallel_tasks ? FLEET_THREADS
                                                               : (int)models_parallel_steps(board->models);
    g_thread_pool_set_max_threads(board->pool, steps + spare, NULL);
    g_thread_pool_set_max_threads(board->prompt_pool, (board->fleet ? FLEET_THREADS : PROMPT_THREADS) + spare,
                                  NULL);
}

Board *board_new(const Config *config, GError **error)
{
    Spending *spending = spending_open(config->workspace, error);
    if (!spending)
        return NULL;
    Board *board = g_new(Board, 1);
    *board = (Board){config,
                     .models = models_new(config),
                     .spending = spending,
                     .fleet = fleet_new(config),
                     .post = post_pool_new(),
                     .context = g_main_context_new(),
                     .numbers = json_object(),
                     .workers = json_object(),
                     .troubled = json_object(),
                     .jams = json_object(),
                     .alerts = json_array()};
    board->ledgers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)ledger_close);
    board->pool = scheduler_pool_new(1);
    board->prompt_pool = scheduler_pool_new(1);
    g_mutex_init(&board->lock);
    g_rw_lock_init(&board->observing);
    g_cond_init(&board->all_idle);
    board_size_pools(board);
    board->thread = g_thread_new("board", run_context, board);
    return board;
}

/* Steps and posts under way each hold their ledger, so nothing is left to do once none is in use. */
static void come_to_rest(Board *board)
{
    g_atomic_int_set(&board->is_closing, TRUE);
    g_main_context_wakeup(board->context);
    g_thread_join(board->thread);
    GPtrArray *ledgers = board_open_ledgers(board);
    for (guint i = 0; i < ledgers->len; i++)
        scheduler_pause(ledgers->pdata[i]);
    g_ptr_array_unref(ledgers);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&board->lock);
    while (board->in_use)
        g_cond_wait(&board->all_idle, &board->lock);
}

void board_free(Board *board)
{
    come_to_rest(board);
    GThreadPool *pools[] = {board->pool, board->prompt_pool, board->post};
    for (gsize i = 0; i < G_N_ELEMENTS(pools); i++)
        g_thread_pool_free(pools[i], FALSE, TRUE);
    g_main_context_unref(board->context);
    g_hash_table_unref(board->ledgers);
    json_t *values[] = {board->numbers, board->workers, board->troubled, board->alerts, board->jams};
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
        json_decref(values[i]);
    models_free(board->models);
    mcp_stop();
    g_clear_pointer(&board->fleet, fleet_free);
    spending_close(board->spending);
    g_slist_free_full(board->reloaded, (GDestroyNotify)config_free);
    g_rw_lock_clear(&board->observing);
    g_cond_clear(&board->all_idle);
    g_mutex_clear(&board->lock);
    g_free(board);
}

void board_keep_going(Board *board)
{
    if (g_atomic_int_compare_and_exchange(&board->keeps_going, FALSE, TRUE))
        sweep_begin(board);
}

json_t *board_request(Board *board, const json_t *request, const Listener *listener, GError **error)
{
    if (json_text_is(request, "do", "greet"))
        return json_pack("{sb}", "is_served", g_atomic_int_get(&board->is_served));
    Request *serve = request_named(json_text(request, "do"));
    if (serve)
        return serve(board, request, listener, error);
    fail(error, CADRE_ERROR_INPUT,
         _("The Cadre that is running in this workspace is too old for that command."));
    return NULL;
}
