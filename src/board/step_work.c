/* A step of the plan: its form where one fits, else the open loop, and then the checks. */
#include "board/job.h"

#include "agent/brief.h"
#include "base/files.h"
#include "board/checks.h"
#include "tools/report.h"

static gboolean run_form(Job *job, const Form *form, json_t **report, GError **error)
{
    FormJob brief = job_brief(job);
    g_autoptr(Sheet) sheet = form->prepare(&brief, error);
    return sheet && job_fill_form(job, sheet, report, error);
}

static gboolean run_open_loop(Job *job, json_t **report, GError **error)
{
    FormJob brief = job_brief(job);
    gsize tokens = MIN(job->traits.window / (job->traits.small ? 6 : 3), 16000);
    g_autoptr(json_t) messages = brief_messages(job->role, json_text(job->opened, "request"), &brief, tokens);
    g_autoptr(GPtrArray) tools = gate_tools((const char *const *)job->role->tools);
    return job_open_loop(job, messages, tools, report, error);
}

static gboolean wrote_this_attempt(Job *job)
{
    g_autoptr(json_t) events = job->port.events(&job->port);
    json_each (event, events)
        if (json_object_get(event, "files"))
            return TRUE;
    return FALSE;
}

/* A question's answer is delivered as a file too, so that a later task can read it. */
static gboolean save_answer(Job *job, const json_t *report, GError **error)
{
    const json_t *spec = job->step->spec;
    const char *name = json_text(spec, "answer");
    gsize other_files =
        json_object_size(job->step->written) - (name && json_object_get(job->step->written, name));
    if (!name || json_array_size(json_object_get(spec, "outputs")) || other_files || wrote_this_attempt(job))
        return TRUE;
    g_autofree char *path = g_build_filename(job->folder, name, NULL);
    g_autofree char *text = g_strconcat(json_text(report, "result"), "\n", NULL);
    g_autoptr(json_t) saved = json_pack("{ss}", "type", "saved");
    return files_write(path, text, -1, error) && job->port.commit(&job->port, saved, error);
}

static void list_files(const Job *job, json_t *report)
{
    json_t *files = json_array();
    const char *name;
    json_t *before;
    json_object_foreach (job->step->written, name, before)
        if (json_object_get(job->step->view, name))
            json_array_append_new(files, json_sprintf("outbox/%s", name));
    json_object_set_new(report, "files", files);
}

static gboolean check_and_end(Job *job, json_t *report, GError **error)
{
    g_autofree char *problem = check_claims(job, report);
    if (!problem && !save_answer(job, report, error))
        return FALSE;
    if (!problem)
        problem = check_outputs_of(job, job->step);
    list_files(job, report);
    if (!problem)
        return job_end(job, report, error);
    json_set_text(report, "status", REPORT_FAILED);
    json_set_text(report, "failed", problem);
    return job_again(job, report, json_pack("{ss sb}", "feedback", problem, "open", TRUE), TRUE, error);
}

/* With --role there is no owner to turn to. */
static gboolean escalate(Job *job, const json_t *report, GError **error)
{
    if (json_text(job->opened, "role"))
        return job_end(job, report, error);
    json_t *again = json_pack("{ss ss? sO}", "stand_in", job->desk.config->default_role, "stuck_role",
                              job->role->name, "stuck", report);
    return job_again(job, report, again, FALSE, error);
}

gboolean step_work(Job *job, GError **error)
{
    if (!job_meet_model(job, error))
        return FALSE;
    if (json_object_get(job->step->again, "stuck"))
        return step_replan(job, error);
    const char *form = json_flag(job->step->again, "open") ? NULL : json_text(job->step->spec, "form");
    g_autoptr(json_t) report = NULL;
    if (!(form ? run_form(job, form_find(form), &report, error) : run_open_loop(job, &report, error)))
        return FALSE;
    if (!report)
        return TRUE;
    if (json_text_is(report, "status", REPORT_UNFIT))
        return job_again(job, report, json_pack("{sb sb}", "open", TRUE, "discard", TRUE), FALSE, error);
    if (json_text_is(report, "status", REPORT_STUCK))
        return escalate(job, report, error);
    return json_text_is(report, "status", REPORT_DONE) ? check_and_end(job, report, error)
                                                       : job_end(job, report, error);
}
