/* The way of a delegated run: a small plan, which passes its questions to its thread and reports to its
 * parent in the same event that closes it. */
#include "board/chat/handoff.h"

#include "board/chat/surface.h"
#include "board/post.h"
#include "board/task_view.h"

typedef struct {
    gint64 closings;
    gint64 lost;    /* seconds for which it lay interrupted */
    gint64 due;     /* when it would have ended but for those */
    json_t *last;   /* event */
    json_t *passed; /* the set of questions that its thread has been sent */
    gboolean is_recovered;
} Worker;

static gpointer worker_new(void)
{
    return g_memdup2(&(Worker){.passed = json_object()}, sizeof(Worker));
}

static void worker_free(gpointer data)
{
    Worker *worker = data;
    json_decref(worker->last);
    json_decref(worker->passed);
    g_free(worker);
}

static void on_event(Task *task, json_t *event)
{
    Worker *worker = task_state(task, &worker_way);
    if (json_text_is(event, "type", "resumed") && worker->last)
        worker->lost += event_time(event) - event_time(worker->last);
    if (json_text_is(event, "type", "closed")) {
        worker->closings++;
        worker->due = event_time(event) - worker->lost;
    }
    if (json_text_is(event, "type", "delivered") && task->closed)
        worker->is_recovered = handoff_is_late(event, worker->due);
    if (json_text_is(event, "type", "passed"))
        json_object_set_new(worker->passed, json_text_or_empty(event, "id"), json_true());
    json_decref(worker->last);
    worker->last = json_incref(event);
}

static gboolean pass_on(Ledger *ledger, const char *id, GError **error)
{
    const json_t *opened = ledger->task->opened;
    json_t *passed = json_pack("{ss ss}", "type", "passed", "id", id);
    post_add(passed, json_text(opened, "thread"), id,
             json_pack("{ss ss ss ss?}", "type", "raised", "id", id, "run", ledger->task->name, "root",
                       json_text(opened, "root")));
    return ledger_record(ledger, passed, error);
}

static gboolean advance(Ledger *ledger, GError **error)
{
    const Task *task = ledger->task;
    const Worker *worker = task_state(task, &worker_way);
    handoff_enlist(ledger->board, task->name, TRUE);
    const char *id;
    json_t *question;
    json_object_foreach (json_text(task->opened, "thread") ? task->questions : NULL, id, question)
        if (!json_object_get(worker->passed, id) && !pass_on(ledger, id, error))
            return FALSE;
    return TRUE;
}

static void closing(Ledger *ledger, json_t *closed)
{
    const Task *task = ledger->task;
    const Worker *worker = task_state(task, &worker_way);
    handoff_enlist(ledger->board, task->name, FALSE);
    g_autoptr(json_t) view = task_view(task, FALSE);
    g_autofree char *id = g_strdup_printf("%s:%" G_GINT64_FORMAT, task->name, worker->closings + 1);
    post_add(closed, json_text_or_empty(task->opened, "parent"), id,
             json_pack("{ss ss ss? ss? ss* sO sO sO sI}", "type", "reported", "run", task->name, "worker",
                       json_text(task->opened, "worker"), "status", json_text(closed, "status"), "reason",
                       json_text(closed, "reason"), "result", json_object_get(view, "result"), "notes",
                       json_object_get(view, "notes"), "files", json_object_get(view, "files"), "due",
                       (json_int_t)(time(NULL) - worker->lost)));
}

static void prepare(Job *job)
{
    job->port.vet = vet_call;
    job->most_failures = (int)json_int(job->opened, "max_failures");
}

static void view(const Task *task, json_t *shown)
{
    const Worker *worker = task_state(task, &worker_way);
    json_set_text(shown, "parent", json_text(task->opened, "parent"));
    json_object_set_new(shown, "recovered", json_boolean(worker->is_recovered));
    json_object_set_new(shown, "delivered", json_boolean(task->closed && !json_object_size(task->posts)));
    const json_t *report = task_step(task, KIND_WORK) ? step_report(task_step(task, KIND_WORK)) : NULL;
    json_set_text(shown, "evidence", json_text(report, "evidence"));
    json_set_text(shown, "next", json_text(report, "next"));
}

static const Fold folds[] = {{"*", .on_task = on_event}, {0}};

const Way worker_way = {
    .name = "delegation",
    .folds = folds,
    .new_state = worker_new,
    .free_state = worker_free,
    .is_plan = TRUE,
    .advance = advance,
    .conclude = plan_conclude,
    .closing = closing,
    .prepare = prepare,
    .guard = surface_guard,
    .role = rights_of_step,
    .view = view,
};
