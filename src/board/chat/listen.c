/* The "listen" request: all that happens in a conversation, for as long as somebody is there to see it. */
#include "board/chat/conversation.h"

#include "board/post.h"
#include "board/sweep.h"
#include "board/task_view.h"

enum {
    RECAP_ENTRIES = 4
};

typedef struct {
    const Listener *listener;
    gboolean has_news;
} Ear;

static gboolean hear(const json_t *notice, gpointer data)
{
    Ear *ear = data;
    ear->has_news |= json_int(notice, "seq") || json_text_is(notice, "type", "settled");
    return listener_hear(ear->listener, notice, NULL);
}

static void begin(Ledger *ledger, Watch *watch, gboolean wants_recap)
{
    LEDGER_LOCKED(ledger);
    const Conversation *conversation = conversation_of(ledger->task);
    gsize first = json_array_size(conversation->entries);
    while (first && json_int(json_array_get(conversation->entries, first - 1), "seq") > conversation->seen)
        first--;
    watch_add(watch, ledger);
    first -= wants_recap ? MIN(first, RECAP_ENTRIES) : 0;
    for (gsize i = first; i < json_array_size(conversation->entries); i++) {
        json_t *entry = json_copy(json_array_get(conversation->entries, i));
        json_object_set_new(entry, "replayed", json_true());
        json_object_set_new(entry, "was_seen", json_boolean(json_int(entry, "seq") <= conversation->seen));
        g_async_queue_push(watch->notices, entry);
    }
    scheduler_wake(ledger);
}

/* A run is marked where its opening is still in the post. */
static json_t *own_standing(Ledger *ledger)
{
    LEDGER_LOCKED(ledger);
    const Task *task = ledger->task;
    const Conversation *conversation = conversation_of(task);
    g_autoptr(json_t) awaited = handoff_awaited(task);
    json_t *runs = json_array();
    json_each (name, awaited) {
        const json_t *run = json_object_get(handoff_runs(task), json_string_value(name));
        json_array_append_new(
            runs, json_pack("{sO ss? ss? sO*}", "run", name, "worker", json_text(run, "worker"), "work",
                            json_text(run, "work"), "post",
                            json_object_get(task->posts, json_string_value(name)) ? json_true() : NULL));
    }
    return json_pack("{ss sI sb so so so}", "type", "standing", "said", (json_int_t)conversation->said,
                     "replying", ledger->running, "runs", runs, "approvals", task_open_questions(task),
                     "raised", json_copy(conversation->raised));
}

static gboolean add_question(Board *board, const json_t *raised, json_t *approvals)
{
    g_autoptr(Ledger) run = board_ledger(board, json_text_or_empty(raised, "run"), NULL);
    if (!run)
        return FALSE;
    LEDGER_LOCKED(run);
    g_autoptr(json_t) open = task_open_questions(run->task);
    json_each (question, open)
        if (json_text_is(question, "id", json_text(raised, "id")))
            return json_array_append(approvals, question) == 0;
    return FALSE;
}

/* Otherwise the conversation would wait for ever for a run whose folder the user has removed. */
static void report_if_lost(Ledger *ledger, const json_t *run)
{
    const char *name = json_text(run, "run");
    g_autoptr(GError) error = NULL;
    g_autoptr(Ledger) found = json_flag(run, "post") ? NULL : board_ledger(ledger->board, name, &error);
    if (!error)
        return;
    g_autofree char *id = g_strconcat(name, ":lost", NULL);
    g_autoptr(json_t) reported = json_pack("{ss ss ss? ss}", "type", "reported", "run", name, "worker",
                                           json_text(run, "worker"), "status", STATUS_FAILED);
    json_set_text(reported, "reason", error->message);
    handoff_enlist(ledger->board, name, FALSE);
    post_receive(ledger->board, ledger->task->name, id, reported, NULL, NULL);
}

json_t *conversation_standing(Ledger *ledger)
{
    json_t *standing = own_standing(ledger);
    g_autoptr(json_t) held_up = json_object();
    const char *id;
    json_t *raised;
    json_object_foreach (json_object_get(standing, "raised"), id, raised)
        if (add_question(ledger->board, raised, json_object_get(standing, "approvals")))
            json_object_set_new(held_up, json_text_or_empty(raised, "root"), json_true());
    json_object_del(standing, "raised");
    json_int_t working = 0;
    json_each (run, json_object_get(standing, "runs")) {
        report_if_lost(ledger, run);
        working += !json_object_get(held_up, json_text(run, "run"));
    }
    json_object_set_new(standing, "working", json_integer(working));
    return standing;
}

json_t *request_listen(Board *board, const json_t *request, const Listener *listener, GError **error)
{
    g_autoptr(Ledger) ledger = conversation_ledger(board, request, error);
    if (!ledger)
        return NULL;
    sweep_take_jam(board, ledger->task->name, NULL);
    board_keep_going(board);
    Ear ear = {listener, TRUE};
    g_auto(Watch) watch = watch_new(&(Listener){hear, &ear});
    begin(ledger, &watch, json_flag(request, "recap"));
    for (gsize alerts = 0;;) {
        for (json_t *alert; (alert = sweep_alert_at(board, alerts)); alerts++)
            g_async_queue_push(watch.notices, alert);
        /* It is sent behind the events that it follows from. */
        json_t *standing = ear.has_news ? conversation_standing(ledger) : NULL;
        ear.has_news = FALSE;
        if (standing)
            g_async_queue_push(watch.notices, standing);
        if (!watch_relay(&watch, error) || !sweep_take_jam(board, ledger->task->name, error))
            return NULL;
    }
}
