/* The owner stands in on a step whose role could not make a valid call. It hands the step on once, with
 * advice; if it sees no way, or that fails too, a person decides. */
#include "board/job.h"

#include "agent/brief.h"
#include "base/phrases.h"
#include "tools/report.h"

#define PERSON "person"

static ToolStatus keep_choice(ToolCall *call, GError **error)
{
    (void)error;
    call->report = report_new(REPORT_DONE, json_text(call->arguments, "advice"));
    json_set_text(call->report, "next", json_text(call->arguments, "hand_to"));
    return TOOL_DONE;
}

static json_t *choice_schema(const Job *job)
{
    json_t *choices = json_array();
    const GPtrArray *roles = job->desk.config->roles;
    for (guint i = 0; i < roles->len; i++)
        if (role_has_tool(roles->pdata[i], "write"))
            json_append_text(choices, ((const Role *)roles->pdata[i])->name);
    json_append_text(choices, PERSON);
    return json_pack("{ss s{s{so} s{ss si}} s[ss]}", "type", "object", "properties", "hand_to", "enum",
                     choices, "advice", "type", "string", "maxLength", 300, "required", "hand_to", "advice");
}

static char *describe_trouble(const Job *job)
{
    const json_t *stuck = json_object_get(job->step->again, "stuck");
    g_autofree char *said = text_clip(json_text_or_empty(stuck, "result"), 200);
    return phrase(job->desk.language, "board.stuck", "step", job->step->id, "role",
                  json_text(job->step->again, "stuck_role"), "brief", json_text(job->step->spec, "brief"),
                  "said", said, "error", json_text(stuck, "failed"), NULL);
}

static gboolean choose(Job *job, const char *trouble, json_t **choice, GError **error)
{
    json_t *schema = choice_schema(job);
    g_autofree char *choices = json_join(
        json_object_get(json_object_get(json_object_get(schema, "properties"), "hand_to"), "enum"), ", ");
    g_autofree char *question =
        phrase(job->desk.language, "board.replan", "trouble", trouble, "choices", choices, NULL);
    g_autoptr(Sheet) sheet =
        sheet_new("replan", schema, role_messages(job->role, job->desk.language, question), keep_choice);
    sheet->max_tokens = 700;
    return job_fill_form(job, sheet, choice, error);
}

static gboolean hand_on(Job *job, const char *role, const char *advice, GError **error)
{
    g_autoptr(json_t) report = report_new(REPORT_DONE, advice ? advice : "");
    json_set_text(report, "next", role);
    return job_again(
        job, report,
        json_pack("{ss ss* sb sb}", "role", role, "feedback", advice, "open", TRUE, "replanned", TRUE), FALSE,
        error);
}

static gboolean call_person(Job *job, const char *trouble, GError **error)
{
    g_autofree char *question = phrase(job->desk.language, "board.ask_help", "trouble", trouble, NULL);
    g_autoptr(json_t) decision = NULL;
    if (!job->port.ask(&job->port, QUESTION_HELP, QUESTION_HELP, question, &decision, error))
        return FALSE;
    if (json_text_is(decision, "verdict", VERDICT_APPROVED))
        return hand_on(job, json_text(job->step->again, "stuck_role"), json_text(decision, "note"), error);
    g_autoptr(json_t) report = report_new(REPORT_FAILED, trouble);
    return !decision || job_end(job, report, error);
}

gboolean step_replan(Job *job, GError **error)
{
    g_autofree char *trouble = describe_trouble(job);
    g_autoptr(json_t) choice = NULL;
    if (!json_flag(job->step->again, "replanned") && !choose(job, trouble, &choice, error))
        return FALSE;
    if (!json_text(choice, "next") || json_text_is(choice, "next", PERSON))
        return call_person(job, trouble, error);
    return hand_on(job, json_text(choice, "next"), json_text(choice, "result"), error);
}
