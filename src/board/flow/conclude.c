/* How an instance ends. After a failure, whatever may have acted is first seen through, then what is done is
 * undone, latest first, and then people are told. */
#include "board/flow/instance.h"

#include "base/phrases.h"
#include "board/board_private.h"
#include "board/outbox.h"
#include "board/task_view.h"
#include "tools/report.h"

static Language language_of(const Task *task)
{
    return language_from_code(json_text(task->opened, "language"));
}

static gboolean is_under_way(const Step *step)
{
    return (step->state == STEP_WAITING || step->state == STEP_SLEEPING) && !step_is(step, KIND_TOOL);
}

/* Ending a step withdraws its question. Sets *is_quiet where nothing is left to wait for. */
static gboolean give_up_waiting(Ledger *ledger, gboolean *is_quiet, GError **error)
{
    const Task *task = ledger->task;
    g_autoptr(json_t) report = report_new(REPORT_FAILED, phrase_lookup(language_of(task), "flow.abandoned"));
    *is_quiet = TRUE;
    for (guint i = 0; i < task->steps->len; i++) {
        const Step *step = task->steps->pdata[i];
        if (!is_under_way(step))
            continue;
        if (json_text(step->spec, "undoes") || json_flag(step->spec, "is_notice") ||
            step_may_have_acted(step))
            *is_quiet = FALSE;
        else if (!ledger_record(ledger,
                                json_pack("{ss ss si sO}", "type", "ended", "step", step->id, "attempt",
                                          step->attempt, "report", report),
                                error))
            return FALSE;
    }
    return TRUE;
}

static int latest_first(gconstpointer a, gconstpointer b)
{
    return (int)(json_int((*(Step *const *)b)->ended, "seq") - json_int((*(Step *const *)a)->ended, "seq"));
}

static json_t *undoing_of(const Step *step, const char *after)
{
    const json_t *report = step_report(step);
    return json_pack("{ss+ ss ss* ss ss* s[s*] sb sO s{sO* sO* sO*}}", "id", step->id, ".undo", "kind",
                     KIND_FLOW, "role", step_role(step), "undoes", step->id, "brief",
                     json_text(json_object_get(report, "compensate"), "tool"), "after", after, "may_fail",
                     TRUE, "definition", json_object_get(report, "compensate"), "bound", "args",
                     json_object_get(json_object_get(report, "value"), "args"), "result",
                     json_object_get(report, "value"), "item",
                     json_object_get(json_object_get(step->spec, "bound"), "item"));
}

static json_t *undoings(const Task *task)
{
    g_autoptr(GPtrArray) done = g_ptr_array_new();
    for (guint i = 0; i < task->steps->len; i++)
        if (json_object_get(step_report(task->steps->pdata[i]), "compensate"))
            g_ptr_array_add(done, task->steps->pdata[i]);
    g_ptr_array_sort(done, latest_first);
    json_t *steps = json_array();
    for (guint i = 0; i < done->len; i++)
        json_array_append_new(
            steps, undoing_of(done->pdata[i], i ? json_text(json_array_get(steps, i - 1), "id") : NULL));
    return steps;
}

static void add_undoings(GString *reason, const Task *task, StepState state, const char *sentence)
{
    g_autoptr(json_t) names = json_array();
    for (guint i = 0; i < task->steps->len; i++)
        if (((const Step *)task->steps->pdata[i])->state == state)
            json_append_text(names, json_text(((const Step *)task->steps->pdata[i])->spec, "undoes"));
    g_autofree char *list = json_join(names, ", ");
    if (*list)
        phrase_append(g_string_append_c(reason, '\n'), language_of(task), sentence, "steps", list, NULL);
}

static char *reason_for(const Task *task, const Instance *instance)
{
    GString *reason = g_string_new(NULL);
    phrase_append(reason, language_of(task), "board.step_failed", "step", instance->failed->id, "why",
                  json_text(step_report(instance->failed), "failed"), NULL);
    add_undoings(reason, task, STEP_DONE, "flow.undone");
    add_undoings(reason, task, STEP_FAILED, "flow.not_undone");
    return g_string_free(reason, FALSE);
}

static gboolean add_steps(Ledger *ledger, json_t *steps, GError **error)
{
    return ledger_record(ledger, json_pack("{ss sO}", "type", "added", "steps", steps), error);
}

static gboolean fail_instance(Ledger *ledger, const Instance *instance, GError **error)
{
    const Task *task = ledger->task;
    gboolean is_quiet;
    if (!give_up_waiting(ledger, &is_quiet, error))
        return FALSE;
    g_autoptr(json_t) undo = is_quiet && !instance->is_undone ? undoings(task) : NULL;
    if (!is_quiet || json_array_size(undo))
        return !is_quiet || add_steps(ledger, undo, error);
    g_autofree char *reason = reason_for(task, instance);
    g_autofree char *id =
        g_strdup_printf("cadre.failure.%s.%d", instance->failed->id, instance->failed->attempt);
    if (!json_flag(step_report(instance->failed), "notifies") || task_step(task, id))
        return scheduler_close(ledger, STATUS_FAILED, reason, error);
    g_autofree char *text =
        phrase(language_of(task), "flow.notice_failure", "task", task->name, "reason", reason, NULL);
    g_autoptr(json_t) notice = json_pack("[o]", notice_step(id, text));
    return add_steps(ledger, notice, error);
}

gboolean instance_conclude(Ledger *ledger, GError **error)
{
    const Instance *instance = instance_of(ledger, error);
    const Task *task = ledger->task;
    if (!instance || instance->failed)
        return instance && fail_instance(ledger, instance, error);
    for (guint i = 0; i < task->steps->len; i++)
        if (!step_has_ended(task->steps->pdata[i]) && !step_is(task->steps->pdata[i], KIND_TOOL))
            return TRUE;
    return (!json_object_size(task->head) || outbox_publish(ledger, NULL, error)) &&
           scheduler_close(ledger, STATUS_DONE, NULL, error);
}
