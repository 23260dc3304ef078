#include "board/post.h"

#include "board/board_private.h"

gboolean post_receive(Board *board, const char *to, const char *id, const json_t *event, gboolean *is_new,
                      GError **error)
{
    gboolean opens = json_text_is(event, "type", "opened");
    g_autoptr(Ledger) ledger = opens ? board_make_task(board, to, error) : board_ledger(board, to, error);
    if (!ledger)
        return FALSE;
    LEDGER_LOCKED(ledger);
    gboolean is_known = json_object_get(ledger->task->signals, id) || (opens && ledger->task->opened);
    if (is_new)
        *is_new = !is_known;
    g_autoptr(json_t) stamped = json_deep_copy(event);
    json_set_text(stamped, "signal", id);
    if ((!is_known && !ledger_record(ledger, json_incref(stamped), error)) || !ledger_sync(ledger, error))
        return FALSE;
    scheduler_wake(ledger);
    return TRUE;
}

static json_t *durable_posts(Ledger *ledger)
{
    LEDGER_LOCKED(ledger);
    const json_t *posts = ledger->task->posts;
    return json_object_size(posts) && ledger_sync(ledger, NULL) ? json_deep_copy(posts) : NULL;
}

/* An outcome that cannot be recorded leaves the post to be carried again, which does no harm. */
static void deliver(Ledger *ledger, const char *id, const json_t *post)
{
    g_autoptr(GError) error = NULL;
    post_receive(ledger->board, json_text_or_empty(post, "to"), id, json_object_get(post, "event"), NULL,
                 &error);
    if (error && json_text_is(post, "reason", error->message))
        return;
    json_t *outcome = json_pack("{ss ss}", "type", error ? "undelivered" : "delivered", "id", id);
    json_set_text(outcome, "reason", error ? error->message : NULL);
    ledger_record(ledger, outcome, NULL);
    scheduler_advance(ledger);
}

static void carry(gpointer data, G_GNUC_UNUSED gpointer unused)
{
    g_autoptr(Ledger) ledger = data;
    g_autoptr(json_t) posts = durable_posts(ledger);
    const char *id;
    json_t *post;
    json_object_foreach (posts, id, post)
        deliver(ledger, id, post);
}

/* One thread, so that posts arrive in the order in which they were recorded. */
GThreadPool *post_pool_new(void)
{
    return g_thread_pool_new(carry, NULL, 1, FALSE, NULL);
}

void post_carry(Ledger *ledger)
{
    g_thread_pool_push(ledger->board->post, ledger_hold(ledger), NULL);
}
