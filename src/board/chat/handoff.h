/* Delegation. A worker's run is a task of its own, which its parent opens with a post and which answers with
 * one, so the two can stop and resume apart. The parent, a task of any way, records:
 *
 *   "delegated" {"key", "run", "worker", "work", "removed": [rights]}
 *   "reported"  {"run", "worker", "status", "result", "notes", "files", "reason"?, "due": Unix seconds}
 *
 * The run's "opened" has {"parent", "thread"?, "root", "chain": [roles above it], "worker", "worker_model",
 * "write"?, "surfaces", "max_failures", "max_calls"?}. The thread is the conversation that it all began in,
 * and the root is the topmost task that waits for this run, which a conversation never does. */
#pragma once

#include "board/board_private.h"

#define RUN_PREFIX "run"

extern const Way handoff_way, worker_way;

/* Each run that the task has started, by name, to its "delegated" event with its last "report". Borrowed. */
const json_t *handoff_runs(const Task *task);

/* The names of those that have not reported, in an array that the caller owns. */
json_t *handoff_awaited(const Task *task);

/* Lets the job read what that run delivered, under from/RUN. */
void handoff_mount(Job *job, const char *run);

/* A "reported" event as the parent's model reads it, within about `tokens`. The caller owns it. */
char *handoff_report_text(const json_t *reported, Language language, gsize tokens);

/* Whether what happened at `event` came over three hours after it was `due`. */
gboolean handoff_is_late(const json_t *event, gint64 due);

/* delegate.c. The Port's function. */
gboolean handoff_delegate(Port *port, const char *key, const json_t *brief, char **outcome, GError **error);

/* Counts the run among the workspace's workers, or no longer. */
void handoff_enlist(Board *board, const char *run, gboolean is_at_work);

/* assignment.c. Copies the brief's sources into the inbox of `run`, and returns its "opened" event. `worker`
 * has the rights that it will work with. The caller owns the event, and the error is for the model. */
json_t *assignment_new(Job *job, const json_t *brief, const Role *worker, const char *run, GError **error);

/* rights.c. The role of that name, or the built-in lead, with only the rights that each role in `chain` has
 * too. What it loses is added to `removed`, which may be NULL, as may `chain`. The caller owns the role. */
Role *rights_role(const Config *config, const char *name, const json_t *chain, json_t *removed,
                  GError **error);

/* The Way's `role` for conversations and runs. */
const Role *rights_of_step(Ledger *ledger, const Step *step, GError **error);

/* Whether a task, private or not, may be given to that model. */
gboolean rights_allow_model(Board *board, const char *model, gboolean is_private);

/* vet.c. The Port's function, and the reviewer's step that it adds. */
#define KIND_VET "vet"
gboolean vet_call(Port *port, const json_t *call, json_t **decision, GError **error);
gboolean step_vet(Job *job, GError **error);
