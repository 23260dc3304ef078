#include "board/review.h"

#include "agent/brief.h"
#include "base/phrases.h"
#include "board/briefing.h"
#include "tools/registry.h"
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

static ToolStatus keep_findings(ToolCall *call, G_GNUC_UNUSED GError **error)
{
    json_t *findings = json_array();
    json_each (finding, json_object_get(call->arguments, "findings")) {
        const json_t *criterion = json_array_get(call->tool->data, (gsize)json_int(finding, "criterion") - 1);
        g_autofree char *text =
            phrase(call->desk->language, "board.finding", "criterion", json_text(criterion, "text"),
                   "problem", json_text(finding, "problem"), NULL);
        json_array_append_new(findings,
                              json_pack("{ss ss sb}", "step", json_text(criterion, "step"), "problem", text,
                                        "blocking", json_flag(finding, "blocking")));
    }
    call->report = report_new(REPORT_DONE, "");
    json_object_set_new(call->report, "data", findings);
    return TOOL_DONE;
}

/* The queries and scripts behind the figures, which is where a wrong one shows. */
static char *computations(const Step *step, gsize tokens)
{
    static const char *const computing[] = {"sql", "run_python", "exec", NULL};
    g_autoptr(GString) calls = g_string_new(NULL);
    for (gsize i = json_array_size(step->history); i > 0; i--)
        json_each (call, json_object_get(json_array_get(step->history, i - 1), "calls"))
            if (g_strv_contains(computing, json_text_or_empty(call, "name")))
                g_string_append_printf(calls, "%s %s\n", json_text(call, "name"),
                                       json_text_or_empty(call, "arguments"));
    return text_clip(calls->str, tokens);
}

static void describe_step(GString *out, const Job *job, const Step *step, gsize tokens)
{
    const json_t *report = step_report(step);
    g_autofree char *computed = computations(step, tokens / 4);
    g_autofree char *tested = json_text(report, "tested") ? phrase(job->desk.language, "board.tests_passed",
                                                                   "tests", json_text(report, "tested"), NULL)
                                                          : g_strdup("");
    /* A form's result repeats its files. */
    const char *parts[] = {step_used_form(step) ? "" : json_text_or_empty(report, "result"),
                           json_text_or_empty(report, "evidence"), json_text_or_empty(report, "uncertainty"),
                           computed, tested};
    g_autoptr(GString) told = g_string_new(NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *part = text_clip(parts[i], tokens / 5);
        g_string_append_printf(told, "%s%s", part, *part ? "\n" : "");
    }
    g_autofree char *inputs = json_join(json_object_get(step->spec, "inputs"), ", ");
    g_autofree char *some_inputs = text_clip(inputs, tokens / 16);
    phrase_append(out, job->desk.language, "board.review_step", "step", step->id, "inputs", some_inputs,
                  "told", told->str, NULL);
    brief_describe_files(g_string_append_c(out, '\n'), &job->desk, json_object_get(report, "files"),
                         tokens - MIN(text_tokens(told->str), tokens));
}

static json_t *review_messages(const Job *job, const json_t *criteria)
{
    g_autoptr(GString) numbered = g_string_new(NULL);
    json_each (criterion, criteria)
        g_string_append_printf(numbered, "[%zu] %s\n", criterion_index + 1, json_text(criterion, "text"));
    g_autoptr(GString) work = g_string_new(NULL);
    gsize tokens = MIN(job->traits.window / 2, 24000);
    for (guint i = 0; i < job->earlier->len; i++)
        describe_step(work, job, job->earlier->pdata[i], tokens / job->earlier->len);
    g_autofree char *text =
        phrase(job->desk.language, "board.review", "criteria", numbered->str, "work", work->str, NULL);
    return role_messages(job->role, job->desk.language, text);
}

gboolean review_in_full(Job *job, json_t **report, GError **error)
{
    if (!briefing_prepare(job, json_text_or_empty(job->opened, "request"), error))
        return FALSE;
    g_autoptr(json_t) criteria = list_criteria(job);
    g_autoptr(Sheet) sheet =
        sheet_new("verdict", verdict_schema(criteria), review_messages(job, criteria), keep_findings);
    sheet->max_tokens = 1024;
    sheet->tool.data = criteria;
    if (json_flag(job->step->again, "constrained"))
        return job_fill_form(job, sheet, report, error);
    g_autoptr(GPtrArray) tools = g_ptr_array_new();
    g_autoptr(GPtrArray) granted = tools_offered(&job->desk, NULL);
    for (guint i = 0; i < granted->len; i++)
        if (!g_str_equal(((const Tool *)granted->pdata[i])->name, "finish"))
            g_ptr_array_add(tools, granted->pdata[i]);
    g_ptr_array_add(tools, &sheet->tool);
    return job_open_loop(job, sheet->messages, tools, report, error);
}
