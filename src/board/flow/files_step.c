/* A step that makes files. It is a plan's step, with the same forms, checks and grounding; one that was saved
 * with its form filled in first tries that, which needs no model. */
#include "board/flow/run.h"

#include "base/phrases.h"
#include "board/checks.h"
#include "tools/report.h"

/* The helper that made the step's files, or else the step itself, whose report a later step builds on. */
static json_t *earlier_work(const Run *run)
{
    g_autoptr(json_t) ancestors = run_ancestors(run);
    json_t *ids = json_array();
    const char *name;
    json_t *unused;
    json_object_foreach (ancestors, name, unused)
        json_append_text(ids, json_text(json_object_get(run->scope.names, name), "made_by") ?: name);
    return ids;
}

static const Step *make_files(Run *run, const char *kind)
{
    static const char *const kept[][2] = {
        {"outputs", "outputs"}, {"form", "form"}, {"limits", "limits"}, {"read_each", "for_each"}};
    const json_t *definition = run->definition;
    g_autoptr(json_t) written = json_pack("{sO sO*}", "brief", json_object_get(definition, "brief"), "inputs",
                                          json_object_get(definition, "inputs"));
    json_t *spec = run_fill(run, written);
    if (!spec)
        return NULL;
    json_object_update_new(spec, json_pack("{ss ss so ss*}", "kind", kind, "role",
                                           json_text(definition, "agent") ?: "executor", "after",
                                           earlier_work(run), "of", json_text(definition, "step")));
    for (gsize i = 0; i < G_N_ELEMENTS(kept); i++)
        json_object_set(spec, kept[i][1], json_object_get(definition, kept[i][0]));
    return run_helper(run, kind, 1, spec);
}

gboolean run_files(Run *run)
{
    const Step *maker = NULL;
    if (json_object_get(run->definition, "filled") && !(maker = make_files(run, KIND_REPLAY)))
        return FALSE;
    if ((!maker || json_text(step_report(maker), "failed")) && !(maker = make_files(run, KIND_WORK)))
        return FALSE;
    const json_t *report = step_report(maker);
    if (maker->state == STEP_FAILED)
        return run_fail(run, NULL, json_text_or_empty(report, "failed"));
    run->value = json_pack("{ss sO ss}", "text", json_text_or_empty(report, "result"), "files",
                           json_object_get(run->definition, "outputs"), "made_by", maker->id);
    return run_checks(run, "result", run->value);
}

static json_t *replay(Job *job, const json_t *definition, GError **error)
{
    FormJob brief = job_brief(job);
    brief.small = json_flag(definition, "by_wording");
    const Form *form = form_find(json_text(definition, "form"));
    g_autoptr(GError) unfit = NULL;
    g_autoptr(Sheet) sheet = form ? form->prepare(&brief, &unfit) : NULL;
    if (!sheet)
        return report_new(REPORT_UNFIT, unfit ? unfit->message : "");
    json_decref(sheet->answer);
    sheet->answer = json_deep_copy(json_object_get(definition, "filled"));
    json_t *report = NULL;
    return job_fill_form(job, sheet, &report, error) ? report : NULL;
}

/* It always ends as done. Where this month's files do not fit the form, its report says why. */
gboolean step_replay(Job *job, GError **error)
{
    const Instance *instance = instance_of(job->ledger, error);
    g_autoptr(json_t) report =
        instance
            ? replay(job, json_object_get(instance->flow->steps, json_text(job->step->spec, "of")), error)
            : NULL;
    if (!report)
        return FALSE;
    g_autofree char *problem = json_text(report, "failed") ? NULL : check_outputs_of(job, job->step);
    json_set_text(report, "failed", problem);
    json_set_text(report, "status", REPORT_DONE);
    g_autofree char *note =
        phrase(job->desk.language, "flow.not_replayed", "why", json_text(report, "failed"), NULL);
    if (json_text(report, "failed"))
        json_set_text(report, "uncertainty", note);
    return job_end(job, report, error);
}
