/* The owner drafts a plan, a person confirms it where they asked to, and its steps join the task. */
#include "board/job.h"

#include "base/error.h"
#include "base/files.h"
#include "base/phrases.h"
#include "board/briefing.h"
#include "board/parts.h"
#include "board/plan.h"
#include "board/share.h"
#include "config/yaml.h"
#include "tools/forms/outline.h"
#include "tools/report.h"

static const char *changes_so_far(const Job *job)
{
    return json_text(json_text(job->step->again, "changes") ? job->step->again : job->step->spec, "changes");
}

static gboolean draft_plan(Job *job, json_t **report, GError **error)
{
    FormJob brief = job_brief(job);
    if (!brief.feedback)
        brief.feedback = changes_so_far(job);
    g_autoptr(Sheet) sheet = outline_prepare(&brief, error);
    if (sheet && !job->traits.small)
        briefing_add(job, sheet->messages);
    return sheet && job_fill_form(job, sheet, report, error);
}

static gboolean adopt(Job *job, const json_t *draft, const json_t *steps, GError **error)
{
    g_autofree char *text = plan_to_text(draft, NULL, job->desk.language);
    g_autoptr(json_t) report = report_new(REPORT_DONE, text);
    return job->port.add_steps(&job->port, steps, error) && job_end(job, report, error);
}

static char *joined_feedback(const char *earlier, const char *more)
{
    return earlier ? g_strconcat(earlier, "\n", more, NULL) : g_strdup(more);
}

/* Every change that the person has asked for holds for each later draft. */
static gboolean redraft(Job *job, const char *why, gboolean is_change, GError **error)
{
    const char *changes = changes_so_far(job);
    g_autofree char *feedback = joined_feedback(changes, why);
    g_autoptr(json_t) report = report_new(REPORT_FAILED, why);
    json_t *again = json_pack("{ss ss*}", "feedback", feedback, "changes", is_change ? feedback : changes);
    return job_again(job, report, again, !is_change, error);
}

static gboolean reject(Job *job, const char *note, GError **error)
{
    if (!text_is_blank(note))
        return redraft(job, note, TRUE, error);
    g_autoptr(json_t) report =
        report_new(REPORT_FAILED, phrase_lookup(job->desk.language, "board.plan_rejected"));
    return job_end(job, report, error);
}

static json_t *read_draft(const Job *job, const char *path, GError **error)
{
    g_autofree char *text = document_text(&job->desk.reading, path, path, error);
    g_autoptr(json_t) schema = plan_schema();
    return text ? yaml_load(text, schema, path, 1, error) : NULL;
}

/* What the person approves is the file, so a mistake in it stops the run until they put it right. */
static gboolean adopt_file(Job *job, const char *path, GError **error)
{
    g_autoptr(json_t) draft = read_draft(job, path, error);
    if (!draft)
        return FALSE;
    g_autoptr(json_t) steps = plan_steps(draft, &job->desk, error);
    if (!steps)
        g_prefix_error(error, "%s: ", path);
    return steps && adopt(job, draft, steps, error);
}

static json_t *estimate_reading(Job *job, const json_t *draft, GError **error)
{
    g_autoptr(json_t) estimates = json_object();
    json_each (step, draft) {
        if (!json_text_is(step, "for_each", EACH_CHUNK))
            continue;
        const json_t *inputs = json_object_get(step, "inputs");
        Share share;
        if (!share_choose(job, config_role(job->desk.config, json_text(step, "role"), NULL),
                          json_array_size(inputs) ? inputs : job->inputs, json_object_get(step, "limits"),
                          &share, error))
            return NULL;
        g_autofree char *text = share_text(&share, job->desk.language);
        json_set_text(estimates, json_text(step, "id"), text);
    }
    return g_steal_pointer(&estimates);
}

static gboolean confirm(Job *job, const json_t *draft, GError **error)
{
    g_autofree char *path = task_path(job->ledger->task, TASK_PLAN);
    g_autofree char *yaml = plan_to_yaml(draft, job->desk.language);
    if ((!job_has_asked(job) || !g_file_test(path, G_FILE_TEST_EXISTS)) && !files_save(path, yaml, -1, error))
        return FALSE;
    g_autoptr(json_t) estimates = estimate_reading(job, draft, error);
    if (!estimates)
        return FALSE;
    g_autofree char *text = plan_to_text(draft, estimates, job->desk.language);
    g_autoptr(json_t) decision = NULL;
    g_autoptr(json_t) question =
        json_pack("{ss ss ss sO*}", "key", QUESTION_PLAN, "kind", QUESTION_PLAN, "text", text, "estimates",
                  json_object_size(estimates) ? estimates : NULL);
    if (!job->port.put(&job->port, question, &decision, error))
        return FALSE;
    if (!decision)
        return TRUE;
    if (json_text_is(decision, "verdict", VERDICT_REJECTED))
        return reject(job, json_text(decision, "note"), error);
    return adopt_file(job, path, error);
}

static gboolean is_shown(Job *job)
{
    LEDGER_LOCKED(job->ledger);
    return job->ledger->task->show_plan;
}

/* Where no plan can be had, the whole request is still one worker's brief. */
static json_t *single_step(const Job *job, const char *role)
{
    g_autofree char *brief = g_strjoin("\n", json_text(job->step->spec, "brief"), changes_so_far(job), NULL);
    return json_pack("[{ss ss ss}]", "id", KIND_WORK, "role", role, "brief", brief);
}

gboolean step_plan(Job *job, GError **error)
{
    if (!job_meet_model(job, error) || !briefing_prepare(job, json_text(job->step->spec, "brief"), error))
        return FALSE;
    const char *alone = job->step->again || changes_so_far(job) ? NULL : briefing_lone_role(job);
    g_autoptr(json_t) report = NULL;
    if (!alone && !draft_plan(job, &report, error))
        return FALSE;
    if (json_text_is(report, "status", REPORT_FAILED))
        return job_end(job, report, error);
    gboolean is_drafted = json_text_is(report, "status", REPORT_DONE);
    g_autoptr(json_t) draft = is_drafted ? json_incref(json_object_get(report, "data"))
                                         : single_step(job, alone ? alone : "executor");
    briefing_cast(job, draft);
    g_autoptr(GError) fault = NULL;
    g_autoptr(json_t) steps = plan_steps(draft, &job->desk, &fault);
    if (!steps)
        return redraft(job, fault->message, FALSE, error);
    return is_shown(job) ? confirm(job, draft, error) : adopt(job, draft, steps, error);
}
