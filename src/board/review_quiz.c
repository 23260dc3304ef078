#include "board/review.h"

#include "agent/brief.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/phrases.h"
#include "tools/desk.h"
#include "tools/forms/filling.h"
#include "tools/report.h"

enum {
    SHOWN_TOKENS = 130
};

/* They come first, so that they stay in the engine's cache with the instruction. */
static const struct {
    const char *phrase;
    gboolean is_met;
} controls[] = {
    {"board.control_unmet", FALSE}, {"board.control_met", TRUE}, {"board.control_unstarted", FALSE}};

static gboolean says_met(const ToolCall *call, gsize index)
{
    return json_text_is(call->arguments, NUMBER_TEXT(index + 1), "yes");
}

static char *failure_mark(const Job *job)
{
    g_autofree char *name = hash_text(job->traits.identity);
    return g_build_filename(job->desk.config->workspace, ".cadre", "unfit-reviewers", name, NULL);
}

gboolean review_is_beyond(const Job *job)
{
    g_autofree char *mark = failure_mark(job);
    return g_file_test(mark, G_FILE_TEST_EXISTS);
}

static ToolStatus mark_quiz(ToolCall *call, GError **error)
{
    const Job *job = call->tool->data;
    g_autofree char *mark = failure_mark(job);
    call->report = report_new(REPORT_DONE, "");
    for (gsize i = 0; i < G_N_ELEMENTS(controls); i++)
        if (says_met(call, i) != controls[i].is_met)
            return files_write(mark, job->traits.identity, -1, error) ? TOOL_DONE : TOOL_FAILED;
    json_t *findings = json_array();
    for (guint i = 0; i < job->earlier->len; i++) {
        const Step *step = job->earlier->pdata[i];
        g_autofree char *problem = phrase(job->desk.language, "board.not_as_asked", "step", step->id, NULL);
        /* Its bare no is weaker evidence than the checks that a form has passed. */
        if (!says_met(call, G_N_ELEMENTS(controls) + i))
            json_array_append_new(findings, json_pack("{ss ss sb}", "step", step->id, "problem", problem,
                                                      "blocking", !step_used_form(step)));
    }
    json_object_set_new(call->report, "data", findings);
    return TOOL_DONE;
}

/* A form says in words what it did. Other work speaks through its first file. */
static char *work_shown(const Job *job, const Step *step)
{
    const json_t *report = step_report(step);
    const char *file = json_string_value(json_array_get(json_object_get(report, "files"), 0));
    g_autofree char *text = file && !step_used_form(step) ? desk_text(&job->desk, file, NULL) : NULL;
    const char *told = json_text_or_empty(report, step_used_form(step) ? "evidence" : "result");
    return g_strdelimit(text_clip(text ? text : told, SHOWN_TOKENS), "\n", ' ');
}

static char *quiz_text(const Job *job)
{
    Language language = job->desk.language;
    GString *text = g_string_new(phrase_lookup(language, "board.quiz"));
    for (gsize i = 0; i < G_N_ELEMENTS(controls); i++)
        g_string_append_printf(text, "\n\n%zu. %s", i + 1, phrase_lookup(language, controls[i].phrase));
    for (guint i = 0; i < job->earlier->len; i++) {
        const Step *step = job->earlier->pdata[i];
        g_autofree char *asked =
            g_strdelimit(text_clip(json_text(step->spec, "brief"), SHOWN_TOKENS), "\n", ' ');
        g_autofree char *work = work_shown(job, step);
        g_string_append_printf(text, "\n\n%zu. ", G_N_ELEMENTS(controls) + i + 1);
        phrase_append(text, language, "board.quiz_item", "asked", asked, "work", work, NULL);
    }
    return g_string_free(text, FALSE);
}

gboolean review_by_quiz(Job *job, json_t **report, GError **error)
{
    gsize items = G_N_ELEMENTS(controls) + job->earlier->len;
    json_t *answers = json_object();
    for (gsize i = 0; i < items; i++)
        json_object_set_new(answers, NUMBER_TEXT(i + 1), json_pack("{s[ss]}", "enum", "yes", "no"));
    g_autofree char *text = quiz_text(job);
    g_autoptr(Sheet) sheet = sheet_new("verdict", filling_object(answers),
                                       role_messages(job->role, job->desk.language, text), mark_quiz);
    sheet->tool.data = job;
    sheet->max_tokens = 32 + 16 * items;
    return job_fill_form(job, sheet, report, error);
}
