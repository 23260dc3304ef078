/* Runs ready steps on a bounded pool of threads. What happens next follows from the task's state alone, so
 * a run after a crash is no different from any other. */
#include "board/board_private.h"

#include "base/error.h"
#include "base/phrases.h"
#include "board/job.h"
#include "board/outbox.h"
#include "board/task_view.h"

typedef struct {
    Board *board;
    Ledger *ledger;
    Step *step;
    GCancellable *cancel;
} Assignment;

static gboolean may_start_steps(const Ledger *ledger)
{
    return !ledger->halt && !ledger->task->closed && !g_cancellable_is_cancelled(ledger->cancel) &&
           !task_find_state(ledger->task, STEP_FAILED);
}

static gboolean is_ready(const Task *task, const Step *step)
{
    if (step->busy || step_is(step, KIND_TOOL) ||
        (step->state != STEP_PENDING && step->state != STEP_RUNNING))
        return FALSE;
    json_each (id, json_object_get(step->spec, "after")) {
        const Step *before = task_step(task, json_string_value(id));
        if (!before || before->state != STEP_DONE)
            return FALSE;
    }
    return step->parts->len == 0 ||
           ((const Step *)step->parts->pdata[step->parts->len - 1])->state == STEP_DONE;
}

static Assignment *assign(Board *board, Ledger *ledger, Step *step, GCancellable *cancel)
{
    step->busy = TRUE;
    return g_memdup2(&(Assignment){board, ledger, step, cancel}, sizeof(Assignment));
}

static GError *work_on(const Assignment *assignment)
{
    GError *error = NULL;
    job_run(assignment->board->config, assignment->board->models, assignment->ledger, assignment->step,
            assignment->cancel, &error);
    return error;
}

static gboolean is_still_wanted(Ledger *ledger)
{
    LEDGER_LOCKED(ledger);
    return may_start_steps(ledger);
}

static void run_planned(gpointer data, G_GNUC_UNUSED gpointer unused)
{
    g_autofree Assignment *assignment = data;
    Ledger *ledger = assignment->ledger;
    g_autoptr(GError) error = is_still_wanted(ledger) ? work_on(assignment) : NULL;
    LEDGER_LOCKED(ledger);
    if (!ledger->halt)
        ledger->halt = g_steal_pointer(&error);
    assignment->step->busy = FALSE;
    ledger->busy--;
    scheduler_advance(assignment->board, ledger);
}

static gpointer run_apart(gpointer data)
{
    g_autofree Assignment *assignment = data;
    GError *error = work_on(assignment);
    LEDGER_LOCKED(assignment->ledger);
    assignment->step->busy = FALSE;
    ledger_announce(assignment->ledger, json_pack("{ss}", "type", "settled"));
    return error;
}

GThread *scheduler_run_apart(Board *board, Ledger *ledger, Step *step, GCancellable *cancel)
{
    LEDGER_LOCKED(ledger);
    if (step->busy || step->ended)
        return NULL;
    return g_thread_new("step", run_apart, assign(board, ledger, step, cancel));
}

GThreadPool *scheduler_pool_new(Board *board)
{
    int threads = board->config->parallel_tasks ? board->config->parallel_tasks
                                                : (int)models_parallel_steps(board->models);
    /* A pool's threads cannot be joined. Left idle, none is ending while exit() tears OpenSSL down. */
    g_thread_pool_set_max_unused_threads(-1);
    return g_thread_pool_new(run_planned, NULL, threads, FALSE, NULL);
}

static gboolean close_task(Ledger *ledger, const char *status, const char *reason, GError **error)
{
    return ledger_record(ledger,
                         json_pack("{ss ss ss*}", "type", "closed", "status", status, "reason", reason),
                         error) &&
           ledger_sync(ledger, error);
}

/* Partial work goes to the outbox too, unless a person was to confirm what goes there. */
static gboolean fail_task(Ledger *ledger, const Step *step, GError **error)
{
    const json_t *opened = ledger->task->opened;
    g_autofree char *reason = phrase(language_from_code(json_text(opened, "language")), "board.step_failed",
                                     "step", step->id, "why", json_text(step_report(step), "failed"), NULL);
    return (json_flag(opened, "confirm") || outbox_publish(ledger, ledger->task->head, error)) &&
           close_task(ledger, STATUS_FAILED, reason, error);
}

static gboolean conclude(Ledger *ledger, GError **error)
{
    const Task *task = ledger->task;
    const Step *failed = task_find_state(task, STEP_FAILED);
    const Step *delivery = task_step(task, KIND_DELIVER);
    if (task->closed || task->is_stale)
        return TRUE;
    if (failed)
        return fail_task(ledger, failed, error);
    if (delivery && delivery->state == STEP_DONE)
        return close_task(ledger, STATUS_DONE, NULL, error);
    if (!ledger->halt && not_cancelled(ledger->cancel, &ledger->halt))
        return TRUE;
    json_t *paused = json_pack("{ss}", "type", "paused");
    json_set_text(paused, "reason", ledger->halt->message);
    return ledger_record(ledger, paused, error);
}

static void settle(Ledger *ledger)
{
    g_autoptr(GError) error = NULL;
    if (!conclude(ledger, &error) && !ledger->halt)
        ledger->halt = g_steal_pointer(&error);
    ledger->running = FALSE;
    journal_set_busy(ledger->journal, FALSE);
    ledger_announce(ledger, json_pack("{ss}", "type", "settled"));
}

void scheduler_advance(Board *board, Ledger *ledger)
{
    LEDGER_LOCKED(ledger);
    if (!ledger->running)
        return;
    guint steps = may_start_steps(ledger) ? ledger->task->steps->len : 0;
    for (guint i = 0; i < steps; i++) {
        Step *step = ledger->task->steps->pdata[i];
        if (is_ready(ledger->task, step)) {
            ledger->busy++;
            g_thread_pool_push(board->pool, assign(board, ledger, step, ledger->cancel), NULL);
        }
    }
    if (ledger->busy == 0)
        settle(ledger);
}

gboolean scheduler_start(Board *board, Ledger *ledger, gboolean show_plan, GError **error)
{
    LEDGER_LOCKED(ledger);
    if (!ledger_record(ledger, json_pack("{ss sb}", "type", "resumed", "show_plan", show_plan), error))
        return FALSE;
    g_clear_error(&ledger->halt);
    g_clear_object(&ledger->cancel);
    ledger->cancel = g_cancellable_new();
    ledger->running = TRUE;
    journal_set_busy(ledger->journal, TRUE);
    scheduler_advance(board, ledger);
    return TRUE;
}
