#include "board/post.h"

#include "base/error.h"
#include "board/board_private.h"
#include "board/receipt.h"
#include "board/sweep.h"

void post_add(json_t *carrier, const char *to, const char *id, json_t *event)
{
    json_object_update_missing_new(carrier, json_pack("{s[]}", "posts"));
    json_array_append_new(json_object_get(carrier, "posts"),
                          json_pack("{ss ss so}", "id", id, "to", to, "event", event));
}

static gboolean end_task(Ledger *ledger, const json_t *closed, GError **error)
{
    if (!ledger->task->closed && !scheduler_close(ledger, json_text(closed, "status"), NULL, error))
        return FALSE;
    scheduler_pause(ledger);
    return TRUE;
}

/* A journal that is still open would take the event, though nobody could ever read it. */
static gboolean is_on_disk(const Ledger *ledger, GError **error)
{
    g_autofree char *path = task_path(ledger->task, TASK_JOURNAL);
    return access(path, F_OK) == 0 || fail_errno(error, path);
}

gboolean post_receive(Board *board, const char *to, const char *id, const json_t *event, gboolean *is_new,
                      GError **error)
{
    gboolean opens = json_text_is(event, "type", "opened");
    g_autoptr(Ledger) ledger = opens ? board_make_task(board, to, error) : board_ledger(board, to, error);
    if (!ledger || !is_on_disk(ledger, error))
        return FALSE;
    LEDGER_LOCKED(ledger);
    if (json_text_is(event, "type", "closed"))
        return end_task(ledger, event, error);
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

static void tell_of(const Ledger *ledger, const json_t *post, const GError *failure)
{
    g_autofree char *text = g_strdup_printf(_("A message from %s could not be delivered to %s: %s"),
                                            ledger->task->name, json_text(post, "to"), failure->message);
    sweep_alert(ledger->board, text);
    sweep_remember(ledger);
}

/* The sender's own journal has failed, so this is noted in memory only. Carrying again does no harm. */
static void give_up(Ledger *ledger, const GError *failure)
{
    const char *id;
    json_t *post;
    json_object_foreach (ledger->task->posts, id, post) {
        json_set_text(post, "reason", failure->message);
        tell_of(ledger, post, failure);
    }
    if (json_object_size(ledger->task->posts))
        sweep_jam(ledger, failure);
}

static json_t *durable_posts(Ledger *ledger)
{
    LEDGER_LOCKED(ledger);
    g_autoptr(GError) error = NULL;
    if (json_object_size(ledger->task->posts) && !ledger_sync(ledger, &error))
        give_up(ledger, error);
    return error ? NULL : json_deep_copy(ledger->task->posts);
}

static void deliver(Ledger *ledger, const char *id, const json_t *post)
{
    g_autoptr(GError) error = NULL;
    if (!post_receive(ledger->board, json_text_or_empty(post, "to"), id, json_object_get(post, "event"), NULL,
                      &error))
        tell_of(ledger, post, error);
    if (error && json_text_is(post, "reason", error->message))
        return;
    json_t *outcome = json_pack("{ss ss}", "type", error ? "undelivered" : "delivered", "id", id);
    json_set_text(outcome, "reason", error ? error->message : NULL);
    LEDGER_LOCKED(ledger);
    g_autoptr(GError) unrecorded = NULL;
    if (!ledger_record(ledger, outcome, &unrecorded))
        give_up(ledger, unrecorded);
    if (ledger->task->closed)
        receipt_write(ledger);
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

static const json_t *find_post(const Task *task, gboolean has_failed)
{
    const char *id;
    json_t *post;
    json_object_foreach (task->posts, id, post)
        if ((json_text(post, "reason") != NULL) == has_failed)
            return post;
    return NULL;
}

gboolean post_is_under_way(const Task *task)
{
    return find_post(task, FALSE) != NULL;
}

const char *post_failure(const Task *task)
{
    return json_text(find_post(task, TRUE), "reason");
}
