/* A conversation's state, and the rule that gives it its next step. */
#include "board/chat/conversation.h"

#include "base/phrases.h"
#include "board/task_view.h"
#include "tools/report.h"

enum {
    REPORT_TOKENS = 900, /* of a worker's result, for the model; the person gets it whole */
    FEWEST_WORDS = 4,    /* "ok" or a file's name does not turn a Chinese conversation into an English one */
};

static gpointer conversation_new(void)
{
    Conversation conversation = {json_array(),
                                 json_array(),
                                 json_object(),
                                 .filing = json_object(),
                                 .words = g_string_new(NULL),
                                 .turns = g_ptr_array_new()};
    return g_memdup2(&conversation, sizeof conversation);
}

static void conversation_free(gpointer data)
{
    Conversation *conversation = data;
    json_t *values[] = {conversation->waiting, conversation->entries, conversation->raised,
                        conversation->summary, conversation->filing};
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
        json_decref(values[i]);
    g_string_free(conversation->words, TRUE);
    g_ptr_array_unref(conversation->turns);
    g_free(conversation);
}

Conversation *conversation_of(const Task *task)
{
    return task_state(task, &conversation_way);
}

static Step *last_turn(const Task *task)
{
    const GPtrArray *turns = conversation_of(task)->turns;
    return turns->len ? turns->pdata[turns->len - 1] : NULL;
}

Step *conversation_turn(const Task *task)
{
    return last_turn(task) && !step_has_ended(last_turn(task)) ? last_turn(task) : NULL;
}

static void on_entry(Task *task, json_t *event)
{
    json_array_append(conversation_of(task)->entries, event);
}

static void on_said(Task *task, json_t *event)
{
    Conversation *conversation = conversation_of(task);
    const char *text = json_text_or_empty(event, "text");
    if (text_language(text) == LANGUAGE_ZH || text_words(text) >= FEWEST_WORDS)
        conversation->language = text_language(text);
    conversation->said = json_int(event, "seq");
    json_array_append(conversation->waiting, event);
    on_entry(task, event);
}

static void on_reported(Task *task, json_t *event)
{
    Conversation *conversation = conversation_of(task);
    const char *id;
    json_t *raised;
    void *next;
    json_object_foreach_safe (conversation->raised, next, id, raised) {
        if (json_text_is(raised, "root", json_text(event, "run")))
            json_object_del(conversation->raised, id);
    }
    json_array_append(conversation->waiting, event);
    on_entry(task, event);
}

static void on_raised(Task *task, json_t *event)
{
    json_object_set(conversation_of(task)->raised, json_text_or_empty(event, "id"), event);
}

static void on_added(Task *task, json_t *event)
{
    Conversation *conversation = conversation_of(task);
    Step *step = task_step(task, json_text(json_array_get(json_object_get(event, "steps"), 0), "id"));
    if (!step || !step_is(step, KIND_REPLY))
        return;
    for (gint64 i = 0; i < json_int(event, "takes"); i++)
        json_array_remove(conversation->waiting, 0);
    g_ptr_array_add(conversation->turns, step);
    conversation->is_stopped = FALSE;
    g_string_truncate(conversation->words, 0);
    conversation->unprompted = json_text(step->spec, "said") ? 0 : conversation->unprompted + 1;
}

static void on_ended(Task *task, Step *step, json_t *event)
{
    if (step_is(step, KIND_REPLY) && step_has_ended(step))
        on_entry(task, event);
}

static void on_stopped(Task *task, G_GNUC_UNUSED json_t *event)
{
    conversation_of(task)->is_stopped = TRUE;
}

static void on_seen(Task *task, json_t *event)
{
    conversation_of(task)->seen = json_int(event, "until");
}

static void on_summarised(Task *task, json_t *event)
{
    json_decref(conversation_of(task)->summary);
    conversation_of(task)->summary = json_incref(event);
}

static void on_filed(Task *task, json_t *event)
{
    json_object_update(conversation_of(task)->filing, json_object_get(event, "as"));
}

static void add_to_brief(GString *brief, const json_t *entry, Language language)
{
    g_autofree char *files = json_join(json_object_get(entry, "attached"), ", ");
    g_autofree char *text =
        json_text_is(entry, "type", "reported") ? handoff_report_text(entry, language, REPORT_TOKENS)
        : *files ? phrase(language, "chat.attached", "text", json_text(entry, "text"), "files", files, NULL)
                 : g_strdup(json_text(entry, "text"));
    g_string_append_printf(brief, "%s%s", brief->len ? "\n\n" : "", text);
}

/* A reply takes the reports that have come, and at most one thing that the person said. */
static json_t *next_turn(const Task *task)
{
    const Conversation *conversation = conversation_of(task);
    g_autoptr(GString) brief = g_string_new(NULL);
    const json_t *said = NULL;
    int takes = 0;
    for (const json_t *entry; !said && (entry = json_array_get(conversation->waiting, (gsize)takes));
         takes++) {
        add_to_brief(brief, entry, conversation->language);
        said = json_text_is(entry, "type", "said") ? entry : NULL;
    }
    return json_pack("{ss si s[{so ss ss? ss ss* sO* ss}]}", "type", "added", "takes", takes, "steps", "id",
                     json_sprintf("turn-%u", conversation->turns->len + 1), "kind", KIND_REPLY, "role",
                     json_text(task->opened, "role"), "brief", brief->str, "said", json_text(said, "text"),
                     "attached", json_object_get(said, "attached"), "language",
                     language_code(conversation->language));
}

static gboolean end_stopped(Ledger *ledger, const Step *turn, GError **error)
{
    json_t *report =
        report_new(REPORT_FAILED, phrase_lookup(conversation_of(ledger->task)->language, "chat.stopped"));
    return ledger_record(ledger, json_pack("{ss ss so}", "type", "ended", "step", turn->id, "report", report),
                         error);
}

static gboolean advance(Ledger *ledger, GError **error)
{
    const Conversation *conversation = conversation_of(ledger->task);
    const Step *turn = conversation_turn(ledger->task);
    if (turn && conversation->is_stopped && !turn->busy && !end_stopped(ledger, turn, error))
        return FALSE;
    /* A command that only came to deliver a report would leave in the middle of the reply. */
    gboolean is_attended = ledger->watchers->len || g_atomic_int_get(&ledger->board->keeps_going);
    return !is_attended || conversation_turn(ledger->task) || json_array_size(conversation->waiting) == 0 ||
           ledger_record(ledger, next_turn(ledger->task), error);
}

static void prepare(Job *job)
{
    job->port.vet = vet_call;
    job->desk.language = language_from_code(json_text(job->step->spec, "language"));
}

/* A turn's brief would not do, as it holds the workers' reports in words that are meant for the model. */
static const char *last_said(const Task *task)
{
    const json_t *entries = conversation_of(task)->entries;
    for (gsize i = json_array_size(entries); i-- > 0;)
        if (json_text_is(json_array_get(entries, i), "type", "said"))
            return json_text(json_array_get(entries, i), "text");
    return NULL;
}

static void view(const Task *task, json_t *shown)
{
    const Step *turn = last_turn(task);
    json_set_text(shown, "request", last_said(task));
    json_set_text(shown, "result", turn ? json_text(step_report(turn), "result") : NULL);
}

static const Fold folds[] = {
    {"said", .on_task = on_said},
    {"reported", .on_task = on_reported},
    {"noted", .on_task = on_entry},
    {"raised", .on_task = on_raised},
    {"added", .on_task = on_added},
    {"ended", .on_step = on_ended},
    {"stopped", .on_task = on_stopped},
    {"seen", .on_task = on_seen},
    {"summarised", .on_task = on_summarised},
    {"filed", .on_task = on_filed},
    {0},
};

static const Kind kinds[] = {{KIND_REPLY, step_reply, .is_prompt = TRUE}, {0}};

static const Offer requests[] = {
    {"converse", request_converse},
    {"say", request_say},
    {"stop", request_stop},
    {"seen", request_seen},
    {"file", request_file},
    {"listen", request_listen},
    {0},
};

const Way conversation_way = {
    .name = "conversation",
    .kinds = kinds,
    .folds = folds,
    .requests = requests,
    .new_state = conversation_new,
    .free_state = conversation_free,
    .advance = advance,
    .prepare = prepare,
    .role = rights_of_step,
    .view = view,
};
