/* The reviewer judges the finished work against the user's own requirements, after code has checked it
 * once more. Only a blocking finding sends a step back; the others become notes. */
#include "board/job.h"

#include "agent/brief.h"
#include "base/phrases.h"
#include "board/checks.h"
#include "tools/report.h"

/* Each requirement once, with the last step that had it: [{"text", "step"}]. */
static json_t *list_criteria(const Job *job)
{
    g_autoptr(json_t) owners = json_object();
    for (guint i = 0; i < job->earlier->len; i++) {
        const Step *step = job->earlier->pdata[i];
        g_auto(GStrv) lines = g_strsplit(json_text_or_empty(step->spec, "brief"), "\n", -1);
        for (char **line = lines; *line; line++)
            if (!text_is_blank(*line))
                json_set_text(owners, *line, step->id);
    }
    json_t *criteria = json_array();
    const char *text;
    json_t *id;
    json_object_foreach (owners, text, id)
        json_array_append_new(criteria, json_pack("{ss sO}", "text", text, "step", id));
    return criteria;
}

static json_t *verdict_schema(const json_t *criteria)
{
    json_t *finding = json_pack(
        "{ss s{s{ss si si} s{ss si} s{ss}} s[sss]}", "type", "object", "properties", "criterion", "type",
        "integer", "minimum", 1, "maximum", (int)json_array_size(criteria), "problem", "type", "string",
        "maxLength", 400, "blocking", "type", "boolean", "required", "criterion", "problem", "blocking");
    return json_pack("{ss s{s{ss so si}} s[s]}", "type", "object", "properties", "findings", "type", "array",
                     "items", finding, "maxItems", 8, "required", "findings");
}

static ToolStatus keep_findings(ToolCall *call, GError **error)
{
    (void)error;
    call->report = report_new(REPORT_DONE, "");
    json_object_set(call->report, "data", json_object_get(call->arguments, "findings"));
    return TOOL_DONE;
}

static void describe_step(GString *out, const Job *job, const Step *step, gsize tokens)
{
    const json_t *report = step_report(step);
    g_autofree char *result = text_clip(json_text_or_empty(report, "result"), tokens / 4);
    g_autofree char *evidence = text_clip(json_text_or_empty(report, "evidence"), tokens / 4);
    phrase_append(out, job->desk.language, "board.review_step", "step", step->id, "result", result,
                  "evidence", evidence, NULL);
    g_string_append(out, "\n\n");
    brief_describe_files(out, &job->desk, json_object_get(report, "files"), tokens / 2);
}

static json_t *review_messages(const Job *job, const json_t *criteria)
{
    g_autoptr(GString) numbered = g_string_new(NULL);
    json_each (criterion, criteria)
        g_string_append_printf(numbered, "%zu. %s\n", criterion_index + 1, json_text(criterion, "text"));
    g_autoptr(GString) work = g_string_new(NULL);
    gsize tokens = MIN(job->traits.window / 2, 24000);
    for (guint i = 0; i < job->earlier->len; i++)
        describe_step(work, job, job->earlier->pdata[i], tokens / job->earlier->len);
    g_autofree char *text =
        phrase(job->desk.language, "board.review", "criteria", numbered->str, "work", work->str, NULL);
    return role_messages(job->role, job->desk.language, text);
}

static gboolean judge(Job *job, const json_t *criteria, json_t **report, GError **error)
{
    g_autoptr(Sheet) sheet =
        sheet_new("verdict", verdict_schema(criteria), review_messages(job, criteria), keep_findings);
    sheet->max_tokens = 1024;
    if (job->traits.small)
        return job_fill_form(job, sheet, report, error);
    g_autoptr(GPtrArray) tools = g_ptr_array_new();
    g_autoptr(GPtrArray) granted = gate_tools((const char *const *)job->role->tools);
    for (guint i = 0; i < granted->len; i++)
        if (!g_str_equal(((const Tool *)granted->pdata[i])->name, "finish"))
            g_ptr_array_add(tools, granted->pdata[i]);
    g_ptr_array_add(tools, &sheet->tool);
    return job_open_loop(job, sheet->messages, tools, report, error);
}

static void add_blocker(json_t *send_back, const char *step, const char *problem)
{
    const char *earlier = json_text(json_object_get(send_back, step), "feedback");
    g_autofree char *feedback = earlier ? g_strconcat(earlier, "\n", problem, NULL) : g_strdup(problem);
    json_object_set_new(send_back, step, json_pack("{ss sb}", "feedback", feedback, "open", TRUE));
}

static gboolean block(Job *job, json_t *send_back, GError **error)
{
    g_autoptr(json_t) problems = json_array();
    const char *step;
    json_t *again;
    json_object_foreach (send_back, step, again)
        json_array_append_new(problems, json_sprintf("%s: %s", step, json_text(again, "feedback")));
    g_autofree char *why = json_join(problems, "\n");
    g_autoptr(json_t) report = report_new(REPORT_FAILED, why);
    return job_send_back(job, report, json_incref(send_back), TRUE, error);
}

static gboolean conclude(Job *job, const json_t *criteria, const json_t *findings, GError **error)
{
    g_autoptr(json_t) send_back = json_object();
    g_autoptr(json_t) notes = json_array();
    json_each (finding, findings) {
        const json_t *criterion = json_array_get(criteria, (gsize)json_int(finding, "criterion") - 1);
        g_autofree char *text =
            phrase(job->desk.language, "board.finding", "criterion", json_text(criterion, "text"), "problem",
                   json_text(finding, "problem"), NULL);
        if (json_flag(finding, "blocking"))
            add_blocker(send_back, json_text(criterion, "step"), text);
        else
            json_append_text(notes, text);
    }
    if (json_object_size(send_back))
        return block(job, send_back, error);
    g_autoptr(json_t) report = report_new(REPORT_DONE, phrase_lookup(job->desk.language, "board.accepted"));
    g_autofree char *noted = json_join(notes, "\n");
    json_set_text(report, "uncertainty", noted);
    return job_end(job, report, error);
}

/* A later step may have spoilt a file that passed when it was made. */
static json_t *recheck(const Job *job)
{
    json_t *send_back = json_object();
    for (guint i = 0; i < job->earlier->len; i++) {
        const Step *step = job->earlier->pdata[i];
        g_autofree char *problem = check_outputs_of(job, step);
        if (problem)
            add_blocker(send_back, step->id, problem);
    }
    return send_back;
}

gboolean step_review(Job *job, GError **error)
{
    g_autoptr(json_t) spoilt = recheck(job);
    if (json_object_size(spoilt))
        return block(job, spoilt, error);
    g_autoptr(json_t) criteria = list_criteria(job);
    g_autoptr(json_t) report = NULL;
    if (!job_meet_model(job, error) || !judge(job, criteria, &report, error))
        return FALSE;
    if (json_text_is(report, "status", REPORT_DONE))
        return conclude(job, criteria, json_object_get(report, "data"), error);
    return !report || job_end(job, report, error);
}
