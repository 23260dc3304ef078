#include "board/ledger.h"

#include "board/observers.h"
#include "board/post.h"
#include "board/way.h"

static gboolean account(Ledger *ledger, GError **error)
{
    for (const json_t *event; (event = json_array_get(ledger->unaccounted, 0));) {
        if (!spending_deliver(ledger->spending, ledger->task, ledger->journal, event, error))
            return FALSE;
        json_array_remove(ledger->unaccounted, 0);
        ledger->has_spent = TRUE;
    }
    return TRUE;
}

/* Each delivery directly follows its event, so only a crash just then, or a failure that paused the task,
 * leaves any out. */
static gboolean recover_spending(Ledger *ledger, const json_t *events, GError **error)
{
    gsize count = json_array_size(events);
    if (!ledger->task->paused && !json_object_get(json_array_get(events, count - 1), "usage"))
        return TRUE;
    for (json_t *event; (event = json_array_get(events, --count));) {
        if (!json_object_get(event, "usage"))
            continue;
        if (spending_has(ledger->spending, ledger->journal, event))
            break;
        json_array_insert(ledger->unaccounted, 0, event);
    }
    return account(ledger, error);
}

Ledger *ledger_open(const char *workspace, const char *name, Spending *spending, GError **error)
{
    g_autoptr(json_t) events = NULL;
    Task *task = task_load(workspace, name, &events, error);
    if (!task)
        return NULL;
    g_autofree char *path = task_path(task, TASK_JOURNAL);
    Ledger *ledger = g_new(Ledger, 1);
    *ledger = (Ledger){
        .task = task,
        .journal = journal_open(path, error),
        .spending = spending,
        .unaccounted = json_array(),
        .has_spent = json_int(task->usage, "calls") > 0,
        .store = task_path(task, TASK_STORE),
        .watchers = g_ptr_array_new(),
        .alarms = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_source_unref),
    };
    g_rec_mutex_init(&ledger->lock);
    if (ledger->journal && recover_spending(ledger, events, error))
        return ledger;
    ledger_close(ledger);
    return NULL;
}

void ledger_close(Ledger *ledger)
{
    g_clear_pointer(&ledger->journal, journal_close);
    g_clear_object(&ledger->cancel);
    g_clear_error(&ledger->halt);
    json_decref(ledger->stamps);
    json_decref(ledger->unaccounted);
    g_ptr_array_unref(ledger->watchers);
    g_hash_table_unref(ledger->alarms);
    task_free(ledger->task);
    g_free(ledger->store);
    g_rec_mutex_clear(&ledger->lock);
    g_free(ledger);
}

void ledger_announce(Ledger *ledger, json_t *notice)
{
    LEDGER_LOCKED(ledger);
    ledger->stirred_at = g_get_monotonic_time();
    json_set_text(notice, "task", ledger->task->name);
    for (guint i = 0; i < ledger->watchers->len; i++)
        g_async_queue_push(ledger->watchers->pdata[i], json_incref(notice));
    board_tell_observers(ledger->board, notice);
    json_decref(notice);
}

gboolean ledger_record(Ledger *ledger, json_t *event, GError **error)
{
    LEDGER_LOCKED(ledger);
    const Way *way = ledger->task->way;
    g_autoptr(json_t) filtered = way && way->filter ? way->filter(ledger, event, error) : json_incref(event);
    g_autoptr(json_t) written = filtered ? journal_append(ledger->journal, filtered, error) : NULL;
    json_decref(event);
    if (!written)
        return FALSE;
    task_apply(ledger->task, written);
    ledger_announce(ledger, json_copy(written));
    if (json_array_size(json_object_get(written, "posts")))
        post_carry(ledger);
    gboolean is_call = json_object_get(written, "usage") != NULL;
    if (is_call)
        json_array_append(ledger->unaccounted, written);
    return account(ledger, is_call ? error : NULL) || !is_call;
}

gboolean ledger_sync(Ledger *ledger, GError **error)
{
    LEDGER_LOCKED(ledger);
    if (ledger->has_spent && !spending_sync(ledger->spending, error))
        return FALSE;
    ledger->has_spent = FALSE;
    return journal_sync(ledger->journal, error);
}
