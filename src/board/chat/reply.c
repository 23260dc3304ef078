/* One turn of a conversation. Whatever goes wrong ends the turn and not the conversation. */
#include "board/chat/conversation.h"

#include "base/error.h"
#include "base/files.h"
#include "base/phrases.h"
#include "board/briefing.h"
#include "board/outbox.h"
#include "tools/registry.h"
#include "tools/report.h"

static void show_words(const char *text, gsize from, gpointer port)
{
    json_t *notice = json_pack("{ss sI}", "type", "words", "from", (json_int_t)from);
    json_set_text(notice, "text", text + from);
    Ledger *ledger = ((Job *)port)->ledger;
    LEDGER_LOCKED(ledger);
    GString *words = conversation_of(ledger->task)->words;
    g_string_truncate(words, from);
    g_string_append(words, text + words->len);
    ledger_announce(ledger, notice);
}

static gboolean take_out(GPtrArray *tools, const char *name)
{
    for (guint i = 0; i < tools->len; i++)
        if (g_str_equal(((const Tool *)tools->pdata[i])->name, name))
            return g_ptr_array_remove_index(tools, i) != NULL;
    return FALSE;
}

/* Nothing in it changes from turn to turn, so it stays in the model's cache. */
static char *system_prompt(const Job *job, gboolean delegates)
{
    Language language = job->desk.language;
    GString *prompt = g_string_new(job->role->system_prompt);
    if (!prompt->len)
        phrase_append(prompt, language, "chat.persona", "name", job->role->name, NULL);
    g_string_append_printf(prompt, "\n%s", phrase_lookup(language, "chat.manner"));
    if (delegates)
        g_string_append_printf(prompt, "\n%s", phrase_lookup(language, "chat.delegating"));
    return g_string_free(prompt, FALSE);
}

/* Where there are many tools from MCP servers the turn shows only a few, so tools count for a third at most.
 */
static gsize tokens_besides_past(const Job *job, const json_t *messages, const GPtrArray *tools)
{
    gsize tokens = 0;
    for (guint i = 0; i < tools->len; i++) {
        g_autofree char *description = tool_description(tools->pdata[i], job->desk.language);
        g_autoptr(json_t) schema = tool_schema(tools->pdata[i], &job->desk);
        g_autofree char *text = json_to_text(schema);
        tokens += text_tokens(description) + text_tokens(text);
    }
    g_autoptr(json_t) briefed = json_deep_copy(messages);
    briefing_add(job, briefed);
    g_autofree char *text = json_to_text(briefed);
    return text_tokens(text) + MIN(tokens, job->traits.window / 3);
}

static gboolean converse(Job *job, const GPtrArray *tools, gboolean delegates, json_t **report,
                         GError **error)
{
    /* Summarising the past may take a model call before the turn's first. */
    gboolean waiting = FALSE;
    gboolean is_afforded = job->port.afford(&job->port, &waiting, error);
    if (!is_afforded || waiting)
        return is_afforded;
    g_autofree char *prompt = system_prompt(job, delegates);
    g_autoptr(json_t) messages = json_pack("[{ss ss} {ss ss}]", "role", "system", "content", prompt, "role",
                                           "user", "content", json_text(job->step->spec, "brief"));
    g_autoptr(json_t) past = history_messages(job, tokens_besides_past(job, messages, tools), error);
    if (!past)
        return FALSE;
    job->talk = (Talk){show_words, past};
    return job_open_loop(job, messages, tools, report, error);
}

/* A small model calls whatever it is shown, so it sees tools only where it has nobody to hand the work to. */
static gboolean lead_small_model(Job *job, GPtrArray *tools, json_t **report, GError **error)
{
    const char *said = json_text(job->step->spec, "said");
    if (!said) {
        *report = report_new(REPORT_DONE, "");
        return TRUE;
    }
    if (briefing_asks(job, ASKS_KEEPING))
        return briefing_obey(job, said, report, error);
    Triage triage = triage_message(job);
    gboolean delegates = take_out(tools, "delegate");
    if (delegates && triage != TRIAGE_TALK && !json_flag(job->step->again, "open"))
        return triage_delegate(job, triage, report, error);
    if (delegates || triage == TRIAGE_TALK)
        g_ptr_array_set_size(tools, 0);
    return converse(job, tools, FALSE, report, error);
}

/* Each report may set the lead to delegate again, which could go round for ever with nobody there. */
static json_t *limit_reached(Job *job)
{
    LEDGER_LOCKED(job->ledger);
    gint64 most = json_int(json_object_get(job->desk.config->settings, "delegation"), "rounds");
    if (conversation_of(job->ledger->task)->unprompted <= most)
        return NULL;
    g_autofree char *text = phrase(job->desk.language, "chat.enough", "rounds", NUMBER_TEXT(most), NULL);
    return report_new(REPORT_DONE, text);
}

/* A sentence in some file must not be able to leave an order for every later conversation. */
static ToolStatus remember_if_told(ToolCall *call, GError **error)
{
    const Tool *remember = tool_find(call->tool->name);
    g_autoptr(GPtrArray) tools = g_ptr_array_new();
    g_ptr_array_add(tools, (gpointer)remember);
    g_autoptr(GPtrArray) allowed = briefing_tools((const Job *)call->port, tools);
    if (allowed->len)
        return remember->run(call, error);
    fail(error, CADRE_ERROR_INPUT, "Nothing was kept, because the user did not ask for that.");
    return TOOL_FAILED;
}

/* The briefing would offer `remember` in some turns only, and each change of tools empties the model's cache.
 */
static gboolean lead_strong_model(Job *job, GPtrArray *tools, json_t **report, GError **error)
{
    Tool remember = *tool_find("remember");
    remember.run = remember_if_told;
    if (take_out(tools, remember.name))
        g_ptr_array_add(tools, &remember);
    gboolean delegates = g_ptr_array_find(tools, tool_find("delegate"), NULL);
    return (*report = limit_reached(job)) || converse(job, tools, delegates, report, error);
}

static gboolean respond(Job *job, json_t **report, GError **error)
{
    /* The files of earlier turns are within reach, but they are not what this one is about. */
    json_array_clear(job->inputs);
    json_array_extend(job->inputs, json_object_get(job->step->spec, "attached"));
    if (!job_meet_model(job, error) ||
        !briefing_prepare(job, json_text_or_empty(job->step->spec, "said"), error))
        return FALSE;
    g_autoptr(GPtrArray) tools = tools_offered(&job->desk, NULL);
    take_out(tools, "finish");
    return (job->traits.small ? lead_small_model : lead_strong_model)(job, tools, report, error);
}

static gboolean conclude(Job *job, json_t *report, GError **error)
{
    json_t *files = outbox_written_by(job->step);
    json_object_set_new(report, "files", files);
    if (json_array_size(files) && !outbox_publish(job->ledger, job->step->written, error))
        return FALSE;
    const char *said = json_text(job->step->spec, "said");
    /* Every turn would otherwise keep a copy of all the conversation's files. */
    return (!said || briefing_log(job, said, report, error)) && job_end(job, report, error) &&
           files_remove(job->folder, error);
}

gboolean step_reply(Job *job, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(json_t) report = NULL;
    if (!respond(job, &report, &failure)) {
        if (!not_cancelled(job->desk.cancel, error))
            return FALSE;
        report = report_new(REPORT_FAILED, failure->message);
    }
    /* The role answers for itself what it did not hand over, and tries with less of the past what did not
     * fit. */
    if (json_text_is(report, "status", REPORT_UNFIT) && !json_flag(job->step->again, "forgets"))
        return job_again(job, report, json_pack("{sb sb}", "open", TRUE, "forgets", job->talk.show != NULL),
                         FALSE, error);
    if (json_text_is(report, "status", REPORT_UNFIT))
        json_set_text(report, "status", REPORT_FAILED);
    return !report || conclude(job, report, error);
}
