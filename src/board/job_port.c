/* The board's side of tools/port.h. */
#include "board/job.h"

#include "base/disk.h"
#include "base/error.h"
#include "base/phrases.h"
#include "board/briefing.h"
#include "board/budget.h"
#include "board/outbox.h"
#include "board/way.h"
#include "journal/store.h"

static json_t *port_events(Port *port)
{
    Job *job = (Job *)port;
    LEDGER_LOCKED(job->ledger);
    return json_copy(job->step->events);
}

static json_t *stamped(const Job *job, const json_t *event)
{
    json_t *copy = json_pack("{sO ss si ss*}", "type", json_object_get(event, "type"), "step", job->step->id,
                             "attempt", job->step->attempt, "role", step_role(job->step));
    json_object_update(copy, (json_t *)event);
    return copy;
}

/* What a step finds after the disk has refused it is not to be trusted, and is left to be done again. That
 * cannot be said of what has been paid for, or has happened outside. */
static gboolean port_record(Port *port, const json_t *event, GError **error)
{
    Job *job = (Job *)port;
    gboolean is_fact = json_object_get(event, "usage") || json_flag(event, "outside");
    if (json_text_is(event, "status", RESULT_FAILED))
        disk_note_if_full(job->ledger->task->folder);
    return (is_fact || disk_had_room(error)) && ledger_record(job->ledger, stamped(job, event), error);
}

static gboolean port_sync(Port *port, GError **error)
{
    return ledger_sync(((Job *)port)->ledger, error);
}

/* The changes that bring the step's view of `changes`' files up to what other steps have made of them. */
static json_t *stale_bases(const Job *job, const json_t *changes)
{
    json_t *stale = json_array();
    json_each (change, changes) {
        const char *path = json_text(change, "path");
        const char *latest = json_text(job->ledger->task->head, path);
        if (g_strcmp0(latest, json_text(change, "old")) != 0)
            json_array_append_new(stale, json_pack("{ss ss*}", "path", path, "new", latest));
    }
    return stale;
}

static gboolean roll_back(Job *job, json_t *event, const char *why, GError **error)
{
    json_set_text(event, "status", RESULT_FAILED);
    json_set_text(event, "text", why);
    json_object_del(event, "report");
    return port_record(&job->port, event, error) &&
           store_checkout(job->ledger->store, job->step->view, job->folder, error);
}

static json_t *working_changes(const Job *job, GError **error)
{
    g_autoptr(json_t) present = manifest_of(job->folder, error);
    if (json_object_size(present) > MOST_OUTBOX_FILES) {
        fail(error, CADRE_ERROR_INPUT,
             _("The outbox may hold at most %d files, so these changes were undone."), MOST_OUTBOX_FILES);
        return NULL;
    }
    return present ? manifest_changes(job->step->view, present) : NULL;
}

static gboolean port_commit(Port *port, const json_t *result, GError **error)
{
    Job *job = (Job *)port;
    if (job->is_bare)
        return port_record(port, result, error);
    g_autoptr(json_t) event = json_copy((json_t *)result);
    g_autoptr(GError) refusal = NULL;
    g_autoptr(json_t) changes = working_changes(job, &refusal);
    if (!changes || !outbox_check_links(job->ledger->task, changes, &refusal))
        return roll_back(job, event, refusal->message, error);
    if (!store_keep(job->ledger->store, job->folder, changes, error))
        return FALSE;
    LEDGER_LOCKED(job->ledger);
    g_autoptr(json_t) stale = stale_bases(job, changes);
    if (json_array_size(stale)) {
        g_autofree char *why = phrase(job->desk.language, "board.conflict", "path",
                                      json_text(json_array_get(stale, 0), "path"), NULL);
        json_object_set(event, "refreshed", stale);
        return roll_back(job, event, why, error);
    }
    const Way *way = job->ledger->task->way;
    g_autofree char *forbidden = way->guard ? way->guard(job, result, changes) : NULL;
    if (forbidden)
        return roll_back(job, event, forbidden, error);
    if (json_array_size(changes))
        json_object_set(event, "files", changes);
    return port_record(port, event, error);
}

static gboolean port_put(Port *port, const json_t *question, json_t **decision, GError **error)
{
    Job *job = (Job *)port;
    LEDGER_LOCKED(job->ledger);
    const Task *task = job->ledger->task;
    *decision = NULL;
    json_each (event, job->step->events) {
        if (json_text_is(event, "type", "asked") && json_text_is(event, "key", json_text(question, "key"))) {
            *decision = json_incref(
                json_object_get(json_object_get(task->questions, json_text(event, "id")), "decision"));
            return TRUE;
        }
    }
    g_autofree char *id = g_strdup_printf("%s.%zu", task->name, json_object_size(task->questions) + 1);
    g_autoptr(json_t) asked = json_pack("{ss ss}", "type", "asked", "id", id);
    json_object_update(asked, (json_t *)question);
    return port_record(port, asked, error) && port_sync(port, error);
}

static gboolean port_ask(Port *port, const char *key, const char *kind, const char *text, json_t **decision,
                         GError **error)
{
    g_autoptr(json_t) question = json_pack("{ss ss}", "key", key, "kind", kind);
    json_set_text(question, "text", text);
    return port_put(port, question, decision, error);
}

static gboolean port_add_steps(Port *port, const json_t *steps, GError **error)
{
    g_autoptr(json_t) added = json_pack("{ss sO}", "type", "added", "steps", steps);
    return port_record(port, added, error);
}

/* Only work counts: time in the model's queue, or waiting for a person, is in no event. */
static gint64 port_budget_ms(Port *port)
{
    Job *job = (Job *)port;
    if (!job->desk.config->task_timeout)
        return BUDGET_UNLIMITED;
    LEDGER_LOCKED(job->ledger);
    gint64 left = (gint64)job->desk.config->task_timeout * 1000;
    json_each (event, job->step->events)
        left -= json_int(event, "ms");
    return left;
}

static void port_progress(Port *port, gsize read, gsize written)
{
    Job *job = (Job *)port;
    g_autoptr(json_t) notice =
        json_pack("{ss sI sI}", "type", "progress", "read", (json_int_t)read, "written", (json_int_t)written);
    ledger_announce(job->ledger, stamped(job, notice));
}

void job_connect_port(Job *job)
{
    job->port = (Port){port_events,
                       port_record,
                       port_sync,
                       port_commit,
                       port_ask,
                       port_add_steps,
                       port_budget_ms,
                       port_progress,
                       .put = port_put,
                       .afford = budget_afford,
                       .search = briefing_search};
}
