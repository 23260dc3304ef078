/* The requests by which a person steers a task: decide, cancel, retry, revise, and a tool called by hand.
 * Each is on disk before it is acknowledged. */
#include "board/board_private.h"

#include "base/error.h"
#include "board/outbox.h"
#include "board/task_view.h"

static gboolean record_durably(Ledger *ledger, json_t *event, GError **error)
{
    return ledger_record(ledger, event, error) && ledger_sync(ledger, error);
}

static gboolean decide(Ledger *ledger, const json_t *question, const json_t *request, GError **error)
{
    const char *id = json_text(request, "question");
    const json_t *decision = json_object_get(question, "decision");
    if (!question)
        return fail(error, CADRE_ERROR_INPUT,
                    _("Nothing waits under the id %s. `cadre approvals` lists what does."), id);
    if (decision)
        return json_text_is(decision, "request", json_text(request, "id")) ||
               fail(error, CADRE_ERROR_INPUT, _("%s is already decided: %s."), id,
                    json_text(decision, "verdict"));
    if (!task_question_is_open(ledger->task, question))
        return fail(error, CADRE_ERROR_INPUT, _("%s no longer waits, because its task has moved on."), id);
    if (json_object_get(request, "arguments") && !json_object_get(question, "arguments"))
        return fail(error, CADRE_ERROR_INPUT, _("%s is not a tool call, so it has no arguments to edit."),
                    id);
    return record_durably(ledger,
                          json_pack("{ss sO sO ss ss? ss* sO* ss* ss?}", "type", "decided", "step",
                                    json_object_get(question, "step"), "attempt",
                                    json_object_get(question, "attempt"), "id", id, "verdict",
                                    json_text(request, "verdict"), "note", json_text(request, "note"),
                                    "arguments", json_object_get(request, "arguments"), "by",
                                    json_text(request, "by"), "request", json_text(request, "id")),
                          error);
}

json_t *request_decide(Board *board, const json_t *request, G_GNUC_UNUSED const Listener *listener,
                       GError **error)
{
    const char *id = json_text_or_empty(request, "question");
    const char *dot = strrchr(id, '.');
    g_autofree char *name = g_strndup(id, dot ? (gsize)(dot - id) : strlen(id));
    g_autoptr(Ledger) ledger = board_ledger(board, name, error);
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    const json_t *question = json_object_get(ledger->task->questions, id);
    if (!decide(ledger, question, request, error))
        return NULL;
    if (ledger->task->way == &plan_way || !g_atomic_int_get(&board->keeps_going))
        scheduler_advance(ledger);
    else
        scheduler_wake(ledger);
    const Step *step = task_step(ledger->task, json_text(question, "step"));
    /* Going on with a worker means going on with whatever waits for it. */
    const char *root = step && !step_is(step, KIND_TOOL) ? json_text(ledger->task->opened, "root") : NULL;
    return json_pack("{ss ss? sb}", "task", root ? root : ledger->task->name, "step",
                     json_text(question, "step"), "by_hand", step && step_is(step, KIND_TOOL));
}

json_t *request_cancel(Board *board, const json_t *request, G_GNUC_UNUSED const Listener *listener,
                       GError **error)
{
    g_autoptr(Ledger) ledger = board_ledger(board, json_text_or_empty(request, "task"), error);
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    const Task *task = ledger->task;
    if (!task->opened || (task->closed && !json_text_is(task->closed, "status", STATUS_CANCELLED))) {
        fail(error, CADRE_ERROR_INPUT, _("%s is not under way, so there is nothing to cancel."), task->name);
        return NULL;
    }
    if (!task->closed && !scheduler_close(ledger, STATUS_CANCELLED, NULL, error))
        return NULL;
    scheduler_pause(ledger);
    return task_view(task, FALSE);
}

/* Each failed step is tried again with what it was last told, and a failed review sends its findings back. */
static json_t *failed_steps(const Task *task)
{
    json_t *send_back = json_object();
    for (guint i = 0; i < task->steps->len; i++) {
        const Step *step = task->steps->pdata[i];
        if (step->state != STEP_FAILED || step_is(step, KIND_TOOL))
            continue;
        json_object_set_new(send_back, step->id, json_object());
        json_object_update(send_back, json_object_get(step->ended, "on_retry"));
    }
    return send_back;
}

static gboolean may_retry(const Ledger *ledger, const char *id, GError **error)
{
    const Task *task = ledger->task;
    const Step *step = task_step(task, id);
    if (ledger->running)
        return fail(error, CADRE_ERROR_INPUT, _("%s is running. Wait for it, or cancel it first."),
                    task->name);
    if (id && (!step || !step_is(step, KIND_WORK)))
        return fail(error, CADRE_ERROR_INPUT,
                    _("The plan of %s has no step “%s” to redo. `cadre status %s` lists them."), task->name,
                    id, task->name);
    if (!id && json_text_is(task->closed, "status", STATUS_DONE))
        return fail(error, CADRE_ERROR_INPUT, _("%s is done. To redo a part of it, name the step."),
                    task->name);
    return TRUE;
}

json_t *request_retry(Board *board, const json_t *request, G_GNUC_UNUSED const Listener *listener,
                      GError **error)
{
    g_autoptr(Ledger) ledger = board_ledger(board, json_text_or_empty(request, "task"), error);
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    const char *id = json_text(request, "step");
    if (!may_retry(ledger, id, error))
        return NULL;
    json_t *send_back = failed_steps(ledger->task);
    if (id)
        json_object_set_new(send_back, id, json_pack("{sb}", "discard", TRUE));
    if (!record_durably(ledger, json_pack("{ss so}", "type", "retried", "send_back", send_back), error))
        return NULL;
    return task_view(ledger->task, FALSE);
}

static gboolean is_revised_by(const Task *task, const json_t *request)
{
    json_each (change, task->changes)
        if (json_text_is(change, "request", json_text(request, "id")))
            return TRUE;
    return FALSE;
}

/* The run that follows plans again, and reuses each step that the change leaves as it was. */
json_t *request_revise(Board *board, const json_t *request, G_GNUC_UNUSED const Listener *listener,
                       GError **error)
{
    g_autoptr(Ledger) ledger = board_ledger(board, json_text_or_empty(request, "task"), error);
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    const Task *task = ledger->task;
    if (task->way != &plan_way) {
        fail(error, CADRE_ERROR_INPUT, _("%s has no plan, so it cannot be revised."), task->name);
        return NULL;
    }
    if (!task->opened || text_is_blank(json_text(request, "text"))) {
        fail(error, CADRE_ERROR_INPUT,
             task->opened ? _("Say what should change in %s.")
                          : _("%s has not been run, so edit its request.md instead."),
             task->name);
        return NULL;
    }
    if (!is_revised_by(task, request) &&
        !record_durably(ledger,
                        json_pack("{ss ss ss?}", "type", "revised", "text", json_text(request, "text"),
                                  "request", json_text(request, "id")),
                        error))
        return NULL;
    scheduler_pause(ledger);
    return task_view(task, FALSE);
}

static Step *tool_step(Board *board, Ledger *ledger, const json_t *request, GError **error)
{
    LEDGER_LOCKED(ledger);
    const char *id = json_text_or_empty(request, "step");
    const char *role = json_text(request, "role");
    if (task_step(ledger->task, id))
        return task_step(ledger->task, id);
    if ((role && !config_role(board->config, role, error)) || !outbox_take_in(ledger, error))
        return NULL;
    json_t *added = json_pack("{ss s[{ss ss ss* ss ss}]}", "type", "added", "steps", "id", id, "kind",
                              KIND_TOOL, "role", role, "tool", json_text_or_empty(request, "tool"),
                              "arguments", json_text_or_empty(request, "arguments"));
    return ledger_record(ledger, added, error) ? task_step(ledger->task, id) : NULL;
}

static gboolean is_busy(Ledger *ledger, const Step *step)
{
    LEDGER_LOCKED(ledger);
    return step->busy;
}

static gboolean run_by_hand(Ledger *ledger, Step *step, const Listener *listener, GError **error)
{
    g_autoptr(GCancellable) cancel = g_cancellable_new();
    g_auto(Watch) watch = watch_new(listener);
    watch_add(&watch, ledger);
    GThread *thread = scheduler_run_apart(ledger, step, cancel);
    while (thread && is_busy(ledger, step))
        if (!watch_relay(&watch, NULL))
            g_cancellable_cancel(cancel);
    GError *failure = thread ? g_thread_join(thread) : NULL;
    if (failure)
        g_propagate_error(error, failure);
    return failure == NULL;
}

json_t *request_tool(Board *board, const json_t *request, const Listener *listener, GError **error)
{
    g_autoptr(Ledger) ledger = board_ledger(board, json_text_or_empty(request, "task"), error);
    Step *step = ledger ? tool_step(board, ledger, request, error) : NULL;
    if (!step || !run_by_hand(ledger, step, listener, error))
        return NULL;
    LEDGER_LOCKED(ledger);
    if (step->ended)
        return json_pack("{so}", "report", json_deep_copy(step_report(step)));
    g_autoptr(json_t) view = task_view(ledger->task, FALSE);
    json_t *questions = json_array();
    json_each (question, json_object_get(view, "approvals"))
        if (json_text_is(question, "step", step->id))
            json_array_append(questions, question);
    return json_pack("{so}", "approvals", questions);
}
