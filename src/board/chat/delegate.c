/* Starts a worker, within the limits on depth and number. A conversation goes on at once and hears the result
 * later. Any other step sleeps until the result comes. */
#include "board/chat/conversation.h"

#include "base/error.h"
#include "base/files.h"
#include "base/phrases.h"
#include "board/post.h"
#include "board/task_view.h"
#include "config/policy.h"

static gint64 limit(const Job *job, const char *key)
{
    return json_int(json_object_get(job->desk.config->settings, "delegation"), key);
}

void handoff_enlist(Board *board, const char *run, gboolean is_at_work)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&board->lock);
    if (is_at_work)
        json_object_set_new(board->workers, run, json_true());
    else
        json_object_del(board->workers, run);
}

static gboolean take_place(Board *board, const char *run, gint64 places, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&board->lock);
    if ((gint64)json_object_size(board->workers) >= places)
        return fail(
            error, CADRE_ERROR_FAILED,
            _("%d workers are at work already, which is the limit (delegation.concurrency). Try again "
              "when one has reported."),
            (int)places);
    json_object_set_new(board->workers, run, json_true());
    return TRUE;
}

static json_t *chain_below(const Job *job, const char *worker, GError **error)
{
    g_autoptr(json_t) chain = json_array();
    json_array_extend(chain, json_object_get(job->opened, "chain"));
    json_append_text(chain, job->role->name);
    if ((gint64)json_array_size(chain) <= limit(job, "depth"))
        return g_steal_pointer(&chain);
    g_autofree char *path = json_join(chain, " → ");
    fail(error, CADRE_ERROR_FAILED,
         _("%s → %s would go deeper than %d hand-offs (delegation.depth). Do the work yourself."), path,
         worker, (int)limit(job, "depth"));
    return NULL;
}

/* A confined worker has no inbox, and would answer without the files. */
static gboolean check_reach(const Role *worker, const json_t *opened, GError **error)
{
    return !role_is_confined(worker) || json_object_size(json_object_get(opened, "material")) == 0 ||
           fail(error, CADRE_ERROR_INPUT,
                "The %s sees only its own folder, so it cannot be given these sources. Put the text in "
                "context.",
                worker->name);
}

static json_t *delegated_event(Job *job, const json_t *brief, const char *run, GError **error)
{
    const char *name = json_text(brief, "role");
    g_autoptr(json_t) chain = chain_below(job, name, error);
    g_autoptr(json_t) removed = json_array();
    g_autoptr(Role) worker = chain ? rights_role(job->desk.config, name, chain, removed, error) : NULL;
    g_autoptr(json_t) opened = worker ? assignment_new(job, brief, worker, run, error) : NULL;
    if (!opened || !check_reach(worker, opened, error))
        return NULL;
    json_object_set(opened, "chain", chain);
    json_t *event = json_pack("{ss ss ss ss sO}", "type", "delegated", "run", run, "worker", worker->name,
                              "work", json_text(brief, "task"), "removed", removed);
    post_add(event, run, run, g_steal_pointer(&opened));
    return event;
}

static gboolean start_run(Job *job, const char *key, const json_t *brief, GError **error)
{
    Board *board = job->ledger->board;
    g_autofree char *run = board_claim_name(board, RUN_PREFIX, error);
    if (!run)
        return FALSE;
    g_autoptr(json_t) event = take_place(board, run, limit(job, "concurrency"), error)
                                  ? delegated_event(job, brief, run, error)
                                  : NULL;
    json_set_text(event, "key", key);
    if (event && job->port.record(&job->port, event, error))
        return TRUE;
    handoff_enlist(board, run, FALSE);
    g_autofree char *folder = g_build_filename(board->config->workspace, "tasks", run, NULL);
    files_remove(folder, NULL);
    return FALSE;
}

static json_t *find_run(Job *job, const char *key)
{
    g_autoptr(json_t) events = job->port.events(&job->port);
    json_each (event, events)
        if (json_text_is(event, "type", "delegated") && json_text_is(event, "key", key))
            return json_incref(event);
    return NULL;
}

static gboolean await_report(Job *job, const json_t *delegated, char **outcome, GError **error)
{
    const char *run = json_text(delegated, "run");
    g_autofree char *signal = g_strconcat(run, ":1", NULL);
    LEDGER_LOCKED(job->ledger);
    Wait wait;
    if (!job_wait(job, signal, signal, -1, &wait, error))
        return FALSE;
    if (wait == WAIT_GOES_ON)
        return TRUE;
    const json_t *reported = json_object_get(job->ledger->task->signals, signal);
    handoff_mount(job, run);
    *outcome = handoff_report_text(reported, job->desk.language, job->desk.page_tokens);
    return json_text_is(reported, "status", STATUS_DONE) || fail(error, CADRE_ERROR_FAILED, "%s", "");
}

static char *with_losses(const char *outcome, const json_t *delegated, Language language)
{
    g_autofree char *removed = json_join(json_object_get(delegated, "removed"), ", ");
    return *removed ? phrase(language, "chat.without", "text", outcome, "removed", removed, NULL)
                    : g_strdup(outcome);
}

gboolean handoff_delegate(Port *port, const char *key, const json_t *brief, char **outcome, GError **error)
{
    Job *job = (Job *)port;
    /* The run would get this task's files and text without its masks. */
    if (job->ledger->task->way->filter)
        return fail(error, CADRE_ERROR_INPUT,
                    _("A step of a workflow cannot delegate. Do the work yourself."));
    g_autoptr(json_t) earlier = find_run(job, key);
    if (!earlier && !start_run(job, key, brief, error))
        return FALSE;
    g_autoptr(json_t) delegated = find_run(job, key);
    g_autofree char *text = NULL;
    if (step_is(job->step, KIND_REPLY))
        text = phrase(job->desk.language, "chat.started", "run", json_text(delegated, "run"), NULL);
    gboolean went_well = text || await_report(job, delegated, &text, error);
    *outcome = text ? with_losses(text, delegated, job->desk.language) : NULL;
    return went_well;
}
