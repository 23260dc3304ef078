/* The way of a task that an owner plans, or that one role is given. */
#include "board/board_private.h"

#include "base/phrases.h"
#include "board/outbox.h"
#include "board/task_view.h"

/* Partial work goes to the outbox too, unless a person was to confirm what goes there. */
static gboolean fail_task(Ledger *ledger, const Step *step, GError **error)
{
    const json_t *opened = ledger->task->opened;
    g_autofree char *reason = phrase(language_from_code(json_text(opened, "language")), "board.step_failed",
                                     "step", step->id, "why", json_text(step_report(step), "failed"), NULL);
    return (json_flag(opened, "confirm") || outbox_publish(ledger, ledger->task->head, error)) &&
           scheduler_close(ledger, STATUS_FAILED, reason, error);
}

gboolean plan_conclude(Ledger *ledger, GError **error)
{
    const Step *failed = task_find_state(ledger->task, STEP_FAILED);
    const Step *delivery = task_step(ledger->task, KIND_DELIVER);
    if (failed)
        return fail_task(ledger, failed, error);
    return !delivery || delivery->state != STEP_DONE || scheduler_close(ledger, STATUS_DONE, NULL, error);
}

static const Kind kinds[] = {
    {KIND_PLAN, .run = step_plan},       {KIND_WORK, .run = step_work}, {KIND_REVIEW, .run = step_review},
    {KIND_DELIVER, .run = step_deliver}, {KIND_TOOL, .run = step_tool}, {0},
};

static const Offer requests[] = {
    {"run", request_run},
    {"decide", request_decide},
    {"cancel", request_cancel},
    {"retry", request_retry},
    {"revise", request_revise},
    {"tool", request_tool},
    {0},
};

const Way plan_way = {"plan", kinds, .requests = requests, .is_plan = TRUE, .conclude = plan_conclude};
