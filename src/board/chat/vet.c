/* The reviewer's check of each outward-bound call in a conversation or a run. Its refusal goes back to the
 * model. Where the reviewer is too small to be trusted with one, or cannot answer, the person decides. */
#include "board/chat/conversation.h"

#include "agent/brief.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/phrases.h"
#include "config/policy.h"
#include "tools/forms/filling.h"
#include "tools/report.h"

#define VERDICT_UNSURE "unsure"

static json_t *decision_new(const char *verdict, const char *note)
{
    json_t *decision = json_pack("{ss}", "verdict", verdict);
    json_set_text(decision, "note", note);
    return decision;
}

static ToolStatus keep_verdict(ToolCall *call, G_GNUC_UNUSED GError **error)
{
    const Job *job = call->tool->data;
    const char *refusal = job->traits.small ? VERDICT_UNSURE : VERDICT_REJECTED;
    call->report = report_new(REPORT_DONE, "");
    json_object_set_new(call->report, "data",
                        decision_new(json_flag(call->arguments, "passes") ? VERDICT_APPROVED : refusal,
                                     json_text(call->arguments, "problem")));
    return TOOL_DONE;
}

static gboolean judge(Job *job, json_t **report, GError **error)
{
    if (!job_meet_model(job, error))
        return FALSE;
    const json_t *spec = job->step->spec;
    g_autofree char *asked = text_clip(json_text_or_empty(spec, "asked"), job->traits.window / 4);
    g_autofree char *text = phrase(job->desk.language, "chat.vet", "asked", asked, "tool",
                                   json_text(spec, "tool"), "text", json_text(spec, "text"), NULL);
    json_t *schema = filling_object(json_pack("{s{ss} s{ss si}}", "passes", "type", "boolean", "problem",
                                              "type", "string", "maxLength", 300));
    g_autoptr(Sheet) sheet =
        sheet_new("verdict", schema, role_messages(job->role, job->desk.language, text), keep_verdict);
    sheet->tool.data = job;
    sheet->max_tokens = 700;
    return job_fill_form(job, sheet, report, error);
}

/* It always ends as done, because a failed step would fail the run that asked. */
gboolean step_vet(Job *job, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(json_t) judged = NULL;
    if (judge(job, &judged, &failure) && !judged)
        return TRUE;
    if (!not_cancelled(job->desk.cancel, error))
        return FALSE;
    g_autoptr(json_t) unsure =
        decision_new(VERDICT_UNSURE, failure ? failure->message : json_text(judged, "failed"));
    json_t *decision = json_object_get(judged, "data") ? json_object_get(judged, "data") : unsure;
    g_autofree char *words =
        g_strjoin(" ", json_text(decision, "verdict"), json_text(decision, "note"), NULL);
    g_autoptr(json_t) report = report_new(REPORT_DONE, words);
    json_object_set(report, "data", decision);
    return job_end(job, report, error);
}

/* The conversation's last few requests, since "send it" alone says nothing. */
static char *what_was_asked(const Job *job)
{
    return step_is(job->step, KIND_REPLY) ? history_latest_words(job->ledger->task)
                                          : g_strdup(json_text(job->opened, "request"));
}

static gboolean ask_reviewer(Job *job, const json_t *call, json_t **decision, GError **error)
{
    g_autofree char *subject =
        g_strjoin("\n", job->step->id, json_text(call, "key"), json_text(call, "text"), NULL);
    g_autofree char *hash = hash_text(subject);
    g_autofree char *id = g_strdup_printf("vet.%.16s", hash);
    LEDGER_LOCKED(job->ledger);
    g_autofree char *asked = what_was_asked(job);
    g_autoptr(json_t) steps =
        json_pack("[{ss ss ss ss ss? ss? ss}]", "id", id, "kind", KIND_VET, "role", "reviewer", "asked",
                  asked, "tool", json_text(call, "tool"), "text", json_text(call, "text"), "language",
                  language_code(job->desk.language));
    Wait wait;
    if ((!task_step(job->ledger->task, id) && !job->port.add_steps(&job->port, steps, error)) ||
        !job_wait(job, id, id, -1, &wait, error))
        return FALSE;
    if (wait == WAIT_SIGNALLED)
        *decision = json_deep_copy(json_object_get(step_report(task_step(job->ledger->task, id)), "data"));
    return TRUE;
}

static gboolean ask_person(Job *job, const json_t *call, const char *question, const char *why,
                           json_t **decision, GError **error)
{
    g_autofree char *text = phrase(job->desk.language, question, "why", why ? why : "", "tool",
                                   json_text(call, "tool"), "text", json_text(call, "text"), NULL);
    g_autofree char *key = hash_text(text);
    g_autofree char *named = g_strdup_printf("vet/%s/%.16s", json_text(call, "key"), key);
    return job->port.ask(&job->port, named, QUESTION_HELP, text, decision, error);
}

/* Code cannot tell which files a command or an MCP server will change, so a person must see the call. */
static gboolean escapes_surface(const Job *job, const json_t *call)
{
    const char *tool = json_text(call, "tool");
    return json_array_size(json_object_get(job->opened, "surfaces")) && !json_flag(call, "needs_approval") &&
           (g_str_equal(tool, HOST_TOOL) || strstr(tool, "__"));
}

gboolean vet_call(Port *port, const json_t *call, json_t **decision, GError **error)
{
    Job *job = (Job *)port;
    *decision = NULL;
    /* Neither leaves the machine, and a command is for the user to judge. */
    gboolean stays = json_text_is(call, "tool", "remember") || json_text_is(call, "tool", HOST_TOOL);
    g_autoptr(json_t) judged = stays ? decision_new(VERDICT_APPROVED, NULL) : NULL;
    if (!stays && !ask_reviewer(job, call, &judged, error))
        return FALSE;
    if (json_text_is(judged, "verdict", VERDICT_UNSURE))
        return ask_person(job, call, "chat.ask_unvetted", json_text(judged, "note"), decision, error);
    if (json_text_is(judged, "verdict", VERDICT_APPROVED) && escapes_surface(job, call))
        return ask_person(job, call, "chat.ask_unbound", NULL, decision, error);
    *decision = g_steal_pointer(&judged);
    return TRUE;
}
