/* A step of the plan: its parts where it fans out, then an earlier result where nothing has changed, else its
 * form where one fits, else the open loop. */
#include "board/job.h"

#include "agent/brief.h"
#include "base/phrases.h"
#include "board/briefing.h"
#include "board/parts.h"
#include "board/reuse.h"
#include "board/toolbox.h"
#include "tools/desk.h"
#include "tools/questions/calculate.h"
#include "tools/questions/notebook.h"
#include "tools/reading/lookup.h"
#include "tools/reading/notes.h"
#include "tools/report.h"

/* Translation is beyond code, so the summary must be wanted in the document's own language. */
static gboolean is_abstracted(const Job *job)
{
    if (!job->traits.small || !json_text_is(job->step->spec, "form", "memo") ||
        json_array_size(job->inputs) != 1 || !json_object_size(json_object_get(job->step->spec, "limits")) ||
        json_flag(job->opened, "thorough") || job->step->parts->len ||
        phrase_matches("reading.asks_quotations", json_text(job->step->spec, "brief")) ||
        phrase_matches("reading.names_language", json_text(job->step->spec, "brief")))
        return FALSE;
    g_autofree char *text = desk_text(&job->desk, json_string_value(json_array_get(job->inputs, 0)), NULL);
    return text && text_language(text) == job->desk.language;
}

static const Form *form_named(const Job *job, const char *name)
{
    if (is_abstracted(job))
        return &form_abstract;
    static const Form *const for_reading[] = {&form_notes, &form_merge, &form_memo, &form_gather,
                                              &form_lookup};
    for (gsize i = 0; i < G_N_ELEMENTS(for_reading); i++)
        if (g_str_equal(for_reading[i]->name, name))
            return for_reading[i];
    return form_find(name);
}

static gboolean run_form(Job *job, const Form *form, json_t **report, GError **error)
{
    FormJob brief = job_brief(job);
    g_autoptr(Sheet) sheet = form->prepare(&brief, error);
    return sheet && job_fill_form(job, sheet, report, error);
}

/* A change such as "make it shorter" needs the version that it speaks of. */
static void offer_earlier_version(Job *job)
{
    g_autofree char *outbox = task_path(job->ledger->task, "outbox");
    g_autoptr(json_t) outputs = json_array();
    json_array_extend(outputs, json_object_get(job->step->spec, "outputs"));
    if (json_text(job->step->spec, "answer"))
        json_array_append_new(outputs, json_sprintf(OUTBOX "%s", json_text(job->step->spec, "answer")));
    json_each (output, outputs) {
        const char *name = json_string_value(output) + strlen(OUTBOX);
        g_autofree char *path = g_build_filename(outbox, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            json_array_append_new(job->inputs, json_sprintf("earlier/%s", name));
            job->earlier_version = TRUE;
        }
    }
    if (job->earlier_version)
        mounts_add(job->mounts, "earlier", outbox, FALSE);
}

/* Work that was sent back is put right, not begun again, so the role is shown what it wrote. The parts of a
 * step that fans out have read its inputs, and what they found needs the room. */
static json_t *files_shown(const Job *job)
{
    json_t *shown = job->coverage ? json_array() : json_copy(job->inputs);
    const char *name;
    json_t *before;
    json_object_foreach (json_text(job->step->again, "feedback") ? job->step->written : NULL, name, before) {
        g_autofree char *path = g_strconcat(OUTBOX, name, NULL);
        if (json_object_get(job->step->view, name) && !json_has_text(shown, path))
            json_append_text(shown, path);
    }
    return shown;
}

static gboolean run_open_loop(Job *job, json_t **report, GError **error)
{
    if (json_array_size(json_object_get(job->opened, "changes")))
        offer_earlier_version(job);
    FormJob brief = job_brief(job);
    if (job->traits.small && briefing_asks(job, ASKS_KEEPING))
        return briefing_obey(job, brief.instruction, report, error);
    g_autofree char *for_one_file =
        phrase(job->desk.language, "board.one_file", "brief", brief.instruction, NULL);
    if (json_text(job->step->spec, "part_of"))
        brief.instruction = for_one_file;
    g_autoptr(json_t) shown = files_shown(job);
    brief.inputs = shown;
    gsize tokens = MIN(job->traits.window / (job->traits.small ? 5 : 3), 16000);
    const char *request = json_text(job->step->spec, "part_of") ? NULL : json_text(job->opened, "request");
    gboolean shows_all = FALSE;
    g_autoptr(json_t) messages = brief_messages(job->role, request, &brief, tokens, &shows_all);
    g_autoptr(GPtrArray) tools = toolbox_for(job, shows_all);
    job->dictation = toolbox_dictation(job, tools);
    return job_open_loop(job, messages, tools, report, error);
}

/* With --role there is no owner to turn to, and a part is simply named as failed. */
static gboolean escalate(Job *job, const json_t *report, GError **error)
{
    if (json_text(job->opened, "role") || json_text(job->step->spec, "part_of"))
        return job_end(job, report, error);
    json_t *again = json_pack("{ss ss? sO}", "stand_in", job->desk.config->default_role, "stuck_role",
                              job->role->name, "stuck", report);
    return job_again(job, report, again, FALSE, error);
}

/* A small model does better with the table loaded than with tools. Nothing may build on such an answer, since
 * the forms after it would not know which rows it took. */
static json_t *after_unfit(const Job *job, const char *form)
{
    const json_t *spec = job->step->spec;
    gboolean calculates = job->traits.small && g_str_equal(form, "aggregate") && json_text(spec, "answer") &&
                          calculate_can_write(json_object_get(spec, "outputs")) &&
                          notebook_is_available(job->role);
    return calculates ? json_pack("{ss sb}", "form", "calculate", "discard", TRUE)
                      : json_pack("{sb sb}", "open", TRUE, "discard", TRUE);
}

/* A small model seldom does better in an open loop than code's reading did, so the person may settle the
 * doubt. */
static gboolean leave_form(Job *job, const char *form, json_t *report, GError **error)
{
    g_autoptr(json_t) again = after_unfit(job, form);
    g_autoptr(json_t) decision = NULL;
    if (json_flag(report, "provisional") && json_flag(again, "open")) {
        g_autofree char *question =
            phrase(job->desk.language, "board.ask_reading", "doubt", json_text(report, "failed"), "reading",
                   json_text(report, "evidence"), NULL);
        if (!job->port.ask(&job->port, QUESTION_READING, QUESTION_READING, question, &decision, error))
            return FALSE;
        if (!decision)
            return TRUE;
    }
    if (!json_text_is(decision, "verdict", VERDICT_APPROVED))
        return job_again(job, report, g_steal_pointer(&again), FALSE, error);
    json_set_text(report, "status", REPORT_DONE);
    json_object_del(report, "failed");
    return job_accept(job, report, TRUE, error);
}

static gboolean run_turn(Job *job, GError **error)
{
    const json_t *chooser = json_text(job->step->again, "form") ? job->step->again : job->step->spec;
    const char *form = step_used_form(job->step) ? json_text(chooser, "form") : NULL;
    g_autoptr(json_t) report = NULL;
    if (!(form ? run_form(job, form_named(job, form), &report, error) : run_open_loop(job, &report, error)))
        return FALSE;
    if (!report)
        return TRUE;
    if (form && json_text_is(report, "status", REPORT_UNFIT) && !json_text(job->step->spec, "part_of"))
        return leave_form(job, form, report, error);
    if (json_text_is(report, "status", REPORT_AFRESH))
        return job_again(job, report, json_pack("{sb}", "discard", TRUE), TRUE, error);
    if (json_text_is(report, "status", REPORT_STUCK))
        return escalate(job, report, error);
    return json_text_is(report, "status", REPORT_DONE) ? job_accept(job, report, form != NULL, error)
                                                       : job_end(job, report, error);
}

/* Why the step has nothing to work from, owned by the caller; else NULL. */
static char *lack_of_material(const Job *job)
{
    const char *path;
    json_t *file;
    g_autoptr(json_t) reasons = json_array();
    json_object_foreach (job->coverage, path, file) {
        if (!json_text(file, "failed") || json_int(file, "read"))
            return NULL;
        if (json_array_size(reasons) < 3)
            json_array_append_new(reasons, json_sprintf("%s: %s", path, json_text(file, "failed")));
    }
    return job->coverage ? json_join(reasons, "\n") : g_strdup(json_text(job->step->spec, "unreadable"));
}

gboolean step_work(Job *job, GError **error)
{
    if (!job_meet_model(job, error))
        return FALSE;
    if (json_object_get(job->step->again, "stuck"))
        return step_replan(job, error);
    if (json_text(job->step->spec, "for_each") && json_array_size(job->inputs) &&
        job->step->parts->len == 0 && !is_abstracted(job))
        return parts_spread(job, error);
    job->coverage = job->step->parts->len ? parts_coverage(job) : NULL;
    g_autofree char *lack = lack_of_material(job);
    g_autoptr(json_t) report = lack ? report_new(REPORT_FAILED, lack) : NULL;
    if (!step_used_form(job->step) &&
        !briefing_prepare(job, json_text_or_empty(job->step->spec, "brief"), error))
        return FALSE;
    if (!report && !reuse_restore(job, &report, error))
        return FALSE;
    return report ? job_end(job, report, error) : run_turn(job, error);
}
