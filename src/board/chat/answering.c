#include "board/chat/answering.h"

#include "base/error.h"
#include "base/phrases.h"
#include "board/chat/conversation.h"
#include "board/task_view.h"
#include "tools/report.h"

struct Answering {
    Ledger *ledger;
    Listener listener;
    Watch watch;
    gboolean wants_words, has_news, has_spoken, is_over;
    GString *words; /* of the reply, as the model now has it */
    GString *sent;  /* of the paragraph that the client is being given */
    GString *text;  /* borrowed during answering_next */
    json_t *usage;
    char *failure;
};

static Language language_of(const Answering *answering)
{
    LEDGER_LOCKED(answering->ledger);
    return conversation_of(answering->ledger->task)->language;
}

/* What was sent cannot be taken back, so words that start over otherwise become a new paragraph. */
static void show(Answering *answering, const char *words)
{
    if (g_str_has_prefix(answering->sent->str, words))
        return;
    if (!g_str_has_prefix(words, answering->sent->str))
        g_string_truncate(answering->sent, 0);
    if (answering->sent->len == 0 && answering->has_spoken)
        g_string_append(answering->text, "\n\n");
    g_string_append(answering->text, words + answering->sent->len);
    g_string_assign(answering->sent, words);
    answering->has_spoken = TRUE;
}

/* A result is trimmed, and the words that it was streamed as are not. */
static void show_whole(Answering *answering, const char *paragraph)
{
    g_autofree char *sent = g_strstrip(g_strdup(answering->sent->str));
    if (!g_str_equal(sent, paragraph))
        show(answering, paragraph);
    g_string_truncate(answering->sent, 0);
}

static void take_report(Answering *answering, const json_t *reported)
{
    g_autofree char *text = handoff_report_text(reported, language_of(answering), G_MAXINT);
    show_whole(answering, text);
    g_autoptr(Ledger) run = board_ledger(answering->ledger->board, json_text_or_empty(reported, "run"), NULL);
    if (!run)
        return;
    LEDGER_LOCKED(run);
    g_autoptr(json_t) use = json_pack("{sO}", "usage", run->task->usage);
    usage_add(answering->usage, use);
}

static void take_end(Answering *answering, const json_t *report)
{
    if (json_text_is(report, "status", REPORT_DONE))
        show_whole(answering, json_text_or_empty(report, "result"));
    else if (json_text_is(report, "status", REPORT_FAILED) && !answering->failure)
        answering->failure = g_strdup(json_text_or_empty(report, "failed"));
}

static gboolean ends_a_turn(const Answering *answering, const json_t *notice)
{
    LEDGER_LOCKED(answering->ledger);
    const Step *step = task_step(answering->ledger->task, json_text(notice, "step"));
    return json_text_is(notice, "type", "ended") && step && step_is(step, KIND_REPLY);
}

static gboolean hear(const json_t *notice, gpointer data)
{
    Answering *answering = data;
    answering->has_news |= json_int(notice, "seq") || json_text_is(notice, "type", "settled");
    usage_add(answering->usage, notice);
    if (json_text_is(notice, "type", "words") && answering->wants_words) {
        g_string_truncate(answering->words, (gsize)json_int(notice, "from"));
        show(answering, g_string_append(answering->words, json_text(notice, "text"))->str);
    } else if (json_text_is(notice, "type", "reported")) {
        take_report(answering, notice);
    } else if (json_text(notice, "step") && ends_a_turn(answering, notice)) {
        take_end(answering, json_object_get(notice, "report"));
    }
    return TRUE;
}

Answering *answering_begin(Board *board, const json_t *request, gboolean wants_words, GError **error)
{
    g_autoptr(json_t) thread = request_converse(board, request, NULL, error);
    Ledger *ledger = thread ? conversation_ledger(board, thread, error) : NULL;
    if (!ledger)
        return NULL;
    g_autoptr(Answering) answering = g_new(Answering, 1);
    *answering = (Answering){ledger,
                             {hear, answering},
                             watch_new(&answering->listener),
                             wants_words,
                             .words = g_string_new(NULL),
                             .sent = g_string_new(NULL),
                             .usage = json_object()};
    watch_add(&answering->watch, ledger);
    g_autoptr(json_t) say = json_pack("{ss ss ss}", "id", "question", "task", ledger->task->name, "text",
                                      json_text(request, "text"));
    g_autoptr(json_t) said = request_say(board, say, NULL, error);
    return said ? g_steal_pointer(&answering) : NULL;
}

void answering_free(Answering *answering)
{
    g_autoptr(json_t) stop = json_pack("{ss}", "task", answering_thread(answering));
    if (!answering->is_over)
        json_decref(request_stop(answering->ledger->board, stop, NULL, NULL));
    watch_clear(&answering->watch);
    ledger_release(answering->ledger);
    g_string_free(answering->words, TRUE);
    g_string_free(answering->sent, TRUE);
    json_decref(answering->usage);
    g_free(answering->failure);
    g_free(answering);
}

/* A conversation that was left open would be resumed at every start. */
static gboolean conclude(Answering *answering, const json_t *standing, GError **error)
{
    json_each (question, json_object_get(standing, "approvals")) {
        g_autofree char *text = phrase(language_of(answering), "answering.waits", "question",
                                       json_text(question, "text"), "id", json_text(question, "id"), NULL);
        show_whole(answering, text);
    }
    LEDGER_LOCKED(answering->ledger);
    const Task *task = answering->ledger->task;
    const char *failure = answering->failure ?: json_text(task->paused, "reason");
    if (failure)
        fail(error, CADRE_ERROR_FAILED, "%s", failure);
    if (!json_array_size(json_object_get(standing, "approvals")) &&
        !json_array_size(json_object_get(standing, "runs")) && !task->closed)
        scheduler_close(answering->ledger, failure ? STATUS_FAILED : STATUS_DONE, failure, NULL);
    answering->is_over = TRUE;
    return FALSE;
}

/* The standing is taken before the events that lead to it are heard, so that none is left out at the end. */
gboolean answering_next(Answering *answering, GString *text, GError **error)
{
    answering->text = text;
    if (!answering->has_news)
        watch_relay(&answering->watch, NULL);
    g_autoptr(json_t) standing = answering->has_news ? conversation_standing(answering->ledger) : NULL;
    answering->has_news = FALSE;
    if (!standing || json_flag(standing, "replying") || json_int(standing, "working"))
        return TRUE;
    watch_drain(&answering->watch);
    return answering->has_news || conclude(answering, standing, error);
}

const char *answering_thread(const Answering *answering)
{
    return answering->ledger->task->name;
}

const json_t *answering_usage(const Answering *answering)
{
    return answering->usage;
}
