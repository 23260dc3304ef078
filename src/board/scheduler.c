/* Runs ready steps on bounded pools of threads. What happens next follows from the task's state alone, so
 * a run after a crash is no different from any other. */
#include "board/board_private.h"

#include "base/error.h"
#include "board/post.h"
#include "board/readiness.h"
#include "board/receipt.h"
#include "board/sweep.h"

/* It holds its ledger. */
typedef struct {
    Ledger *ledger;
    Step *step;
    GCancellable *cancel;
} Assignment;

static gboolean is_going_on(const Ledger *ledger)
{
    return !ledger->halt && !ledger->task->closed && !g_cancellable_is_cancelled(ledger->cancel);
}

static gboolean may_start_steps(const Ledger *ledger)
{
    return is_going_on(ledger) && !(ledger->task->way->is_plan && task_find_state(ledger->task, STEP_FAILED));
}

static Assignment *assign(Ledger *ledger, Step *step, GCancellable *cancel)
{
    step->busy = TRUE;
    return g_memdup2(&(Assignment){ledger_hold(ledger), step, cancel}, sizeof(Assignment));
}

static GError *work_on(const Assignment *assignment)
{
    const Board *board = assignment->ledger->board;
    GError *error = NULL;
    job_run(board->config, board->models, assignment->ledger, assignment->step, assignment->cancel, &error);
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
    g_autoptr(Ledger) ledger = assignment->ledger;
    g_autoptr(GError) error = is_still_wanted(ledger) ? work_on(assignment) : NULL;
    LEDGER_LOCKED(ledger);
    if (!ledger->halt)
        ledger->halt = g_steal_pointer(&error);
    assignment->step->busy = FALSE;
    readiness_stir(ledger->task, assignment->step->id);
    ledger->busy--;
    scheduler_advance(ledger);
}

static gpointer run_apart(gpointer data)
{
    g_autofree Assignment *assignment = data;
    g_autoptr(Ledger) ledger = assignment->ledger;
    GError *error = work_on(assignment);
    LEDGER_LOCKED(ledger);
    assignment->step->busy = FALSE;
    ledger_announce(ledger, json_pack("{ss}", "type", "settled"));
    return error;
}

GThread *scheduler_run_apart(Ledger *ledger, Step *step, GCancellable *cancel)
{
    LEDGER_LOCKED(ledger);
    if (step->busy || step->ended)
        return NULL;
    return g_thread_new("step", run_apart, assign(ledger, step, cancel));
}

GThreadPool *scheduler_pool_new(int threads)
{
    /* A pool's threads cannot be joined. Left idle, none is ending while exit() tears OpenSSL down. */
    g_thread_pool_set_max_unused_threads(-1);
    return g_thread_pool_new(run_planned, NULL, threads, FALSE, NULL);
}

gboolean scheduler_close(Ledger *ledger, const char *status, const char *reason, GError **error)
{
    json_t *closed = json_pack("{ss ss}", "type", "closed", "status", status);
    json_set_text(closed, "reason", reason);
    if (ledger->running && ledger->is_unattended)
        json_object_set_new(closed, "background", json_true());
    ways_each (way, ledger->task)
        if (way->closing)
            way->closing(ledger, closed);
    if (!ledger_record(ledger, closed, error) || !ledger_sync(ledger, error))
        return FALSE;
    if (!ledger->running)
        receipt_write(ledger);
    return TRUE;
}

static void start_or_time(Ledger *ledger, Step *step)
{
    gboolean sleeps =
        step->state == STEP_SLEEPING && !task_has_signal(ledger->task, json_text(step->slept, "for"));
    gint64 left = sleeps ? sleep_left_ms(step->slept) : 0;
    if (left > 0) {
        if (!g_hash_table_contains(ledger->alarms, step->id))
            alarm_set(ledger, step, left);
        return;
    }
    alarm_clear(ledger, step->id);
    const Kind *kind = kind_named(json_text(step->spec, "kind"));
    ledger->busy++;
    g_thread_pool_push(kind && kind->is_prompt ? ledger->board->prompt_pool : ledger->board->pool,
                       assign(ledger, step, ledger->cancel), NULL);
}

static void consult(Ledger *ledger, gboolean (*rule)(Ledger *ledger, GError **error))
{
    g_autoptr(GError) error = NULL;
    if (rule && !rule(ledger, &error) && !ledger->halt)
        ledger->halt = g_steal_pointer(&error);
}

/* Returns whether anything is busy or timed. */
static gboolean start_ready_steps(Ledger *ledger)
{
    if (may_start_steps(ledger))
        consult(ledger, ledger->task->way->advance);
    g_autoptr(GPtrArray) due = may_start_steps(ledger) ? readiness_take(ledger->task) : NULL;
    for (guint i = 0; due && i < due->len; i++)
        start_or_time(ledger, due->pdata[i]);
    if (!due)
        alarm_clear(ledger, NULL);
    return ledger->busy || g_hash_table_size(ledger->alarms);
}

static gboolean note_pause(Ledger *ledger, GError **error)
{
    if (ledger->task->closed || ledger->task->is_stale ||
        (!ledger->halt && not_cancelled(ledger->cancel, &ledger->halt)))
        return TRUE;
    json_t *paused =
        json_pack("{ss sb}", "type", "paused", "interrupted", g_cancellable_is_cancelled(ledger->cancel));
    json_set_text(paused, "reason", ledger->halt->message);
    if (ledger->is_unattended && g_atomic_int_get(&ledger->board->is_closing))
        json_object_set_new(paused, "by_host", json_true());
    return ledger_record(ledger, paused, error);
}

static void settle(Ledger *ledger)
{
    g_autoptr(GError) unrecorded = NULL;
    if (!note_pause(ledger, &unrecorded) && ledger->is_unattended)
        sweep_jam(ledger, unrecorded);
    ledger->running = FALSE;
    journal_set_busy(ledger->journal, FALSE);
    if (ledger->task->closed || ledger->task->way->is_plan)
        receipt_write(ledger);
    if (ledger->is_unattended && ledger->task->paused)
        sweep_remember(ledger);
    if (ledger->wakes_again)
        scheduler_wake(ledger);
    if (!ledger->running)
        ledger_announce(ledger, json_pack("{ss}", "type", "settled"));
}

/* A plan whose last step ended just as it was interrupted has ended too. Other ways cannot tell that their
 * steps were held back, and would take the quiet for the end. */
static gboolean may_conclude(const Ledger *ledger)
{
    const Task *task = ledger->task;
    return task->way->is_plan ? !task->closed && !task->is_stale : is_going_on(ledger);
}

void scheduler_advance(Ledger *ledger)
{
    LEDGER_LOCKED(ledger);
    if (!ledger->running || start_ready_steps(ledger))
        return;
    if (may_conclude(ledger))
        consult(ledger, ledger->task->way->conclude);
    if (!start_ready_steps(ledger))
        settle(ledger);
}

static gboolean start(Ledger *ledger, gboolean show_plan, gboolean is_unattended, GError **error)
{
    const Task *task = ledger->task;
    if (!task->way)
        return fail(error, CADRE_ERROR_INPUT, _("%s is of a kind that this Cadre does not know."),
                    task->name);
    if ((task->way->is_plan || task->paused) &&
        !ledger_record(ledger, json_pack("{ss sb}", "type", "resumed", "show_plan", show_plan), error))
        return FALSE;
    g_clear_error(&ledger->halt);
    g_clear_object(&ledger->cancel);
    ledger->cancel = g_cancellable_new();
    ledger->running = TRUE;
    ledger->is_unattended = is_unattended;
    journal_set_busy(ledger->journal, TRUE);
    if (task->way->is_plan)
        receipt_write(ledger);
    if (json_object_size(task->posts))
        post_carry(ledger);
    scheduler_advance(ledger);
    return TRUE;
}

gboolean scheduler_start(Ledger *ledger, gboolean show_plan, GError **error)
{
    LEDGER_LOCKED(ledger);
    return start(ledger, show_plan, FALSE, error);
}

void scheduler_wake(Ledger *ledger)
{
    LEDGER_LOCKED(ledger);
    const Task *task = ledger->task;
    ledger->wakes_again = ledger->running && !is_going_on(ledger);
    g_autoptr(GError) error = NULL;
    if (ledger->running)
        scheduler_advance(ledger);
    else if (task->opened && task->way && !task->closed && !task->is_stale &&
             !g_atomic_int_get(&ledger->board->is_closing) && !start(ledger, FALSE, TRUE, &error))
        sweep_jam(ledger, error);
}

void scheduler_pause(Ledger *ledger)
{
    LEDGER_LOCKED(ledger);
    ledger->wakes_again = FALSE;
    if (ledger->running)
        g_cancellable_cancel(ledger->cancel);
    scheduler_advance(ledger);
}
