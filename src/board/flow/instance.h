/* One run of a workflow, which is a task. Its name comes from its trigger's key, so a repeated trigger finds
 * it, and no index grows with the workspace. Its "opened" event has
 *   {"workflow", "version", "template": a Flow's hash, "key", "by", "mask", "facts": {"trigger"}}.
 * Every event passes its vault on the way to the journal, and so to the blackboard and to any model. */
#pragma once

#include "board/flow/flow.h"
#include "board/way.h"

#define WAY_FLOW "workflow"
#define KIND_FLOW "flow"   /* a template's step, or an item, hand-off, notice or undoing; it calls no model */
#define KIND_THINK "think" /* one form that a model fills for such a step */
#define KIND_REPLAY "replay" /* a form over files, as it was filled before */

extern const Way flow_way;

/* The way's state. The first two members are loaded on demand, and the rest are folds. It owns all but the
 * Flow, and the ledger's lock guards it. */
typedef struct {
    const Flow *flow;
    Vault *vault;
    const Step *failed; /* the first step that failed for good, which stops the others */
    gboolean is_undone; /* compensations have begun, so there is no way forward */
    json_t *handed;     /* the "handed" events */
    json_t *untold;     /* a question's id, to its "asked" event, until there is a notice of it */
} Instance;

/* With its flow and vault loaded. Borrowed. */
Instance *instance_of(Ledger *ledger, GError **error);

/* All members are borrowed. */
typedef struct {
    const json_t *input;
    const char *by;      /* who started it */
    const char *key;     /* NULL: the template's, or else the input and the files' content */
    const json_t *files; /* paths to copy into the inbox; may be NULL */
} Trigger;

/* Starts the instance durably, or finds that it has been started. Returns its name, owned by the caller. */
char *instance_start(Board *board, const Flow *flow, const Trigger *trigger, gboolean *is_new,
                     GError **error);

/* {"do": "workflow", "path", "inputs": [...], "files", "by", "fresh"?, "wait"?} gives
 * {"instances": [{"task", "is_new"}]}. With "wait", it runs them many at a time, and each has its "status"
 * and any "reason" too. */
Request request_workflow;

/* Whether a call of the step may have changed something outside, which it has not yet accounted for. */
gboolean step_may_have_acted(const Step *step);

/* The way's `conclude`: undoes, tells and closes. */
gboolean instance_conclude(Ledger *ledger, GError **error);

/* A step that sends `text` to the template's webhooks. The caller owns it. */
json_t *notice_step(const char *id, const char *text);

/* `text` as a template's string that holds no expression. The caller owns it. */
json_t *plain_filling(const char *text);
