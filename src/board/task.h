/* A task's state: a fold over its journal, and nothing else. docs/workspace.md lists the events.
 *
 * A Task owns its steps and all their JSON values. It does no locking; see board/ledger.h. */
#pragma once

#include "base/json.h"

#define KIND_PLAN "plan"
#define KIND_WORK "work"
#define KIND_REVIEW "review"
#define KIND_DELIVER "deliver"
#define KIND_TOOL "tool"       /* called by hand, and outside the plan */
#define BY_HAND_PREFIX "tool." /* of such a step's id, which no plan can use */

typedef enum {
    STEP_PENDING,  /* its next attempt has not begun */
    STEP_RUNNING,  /* an attempt has begun, and resumes from its events */
    STEP_WAITING,  /* the same, for a person */
    STEP_SLEEPING, /* the same, for a timer or a signal */
    STEP_DONE,
    STEP_FAILED,
} StepState;

typedef struct {
    /* {"id", "kind", "role"?, "after"?, "may_fail"?} and what its kind needs; never changes. With "may_fail",
     * the steps after it run however it ends. */
    json_t *spec;
    const char *id;
    guint order; /* of adding */
    StepState state;
    int attempt;
    int rounds;       /* how often its work was sent back */
    json_t *again;    /* how this attempt differs from the first: {"feedback", "open", "role", ...} or NULL */
    json_t *events;   /* this attempt's */
    json_t *history;  /* those of all its attempts */
    GPtrArray *parts; /* Step *: what it fanned out into, ending with the root of their tree */
    json_t *ended;    /* the last "ended" event, which holds the report; NULL before the first */
    json_t *view;     /* the manifest of its working copy */
    json_t *written;  /* each path that it changed, to the hash that it had before, or null */
    json_t *slept;    /* the last "slept" event: {"for"?: a signal, "since", "until": Unix ms or 0} */
    gboolean busy;    /* a thread has it; the one member that is not from the journal */
} Step;

typedef struct Way Way;

typedef struct {
    char *name;
    char *folder;
    const Way *way; /* NULL where this Cadre does not know it */
    json_t *opened; /* the last "opened" event; NULL before the first run */
    json_t *closed; /* {"status", "reason"?}; NULL while there is work left */
    json_t *paused; /* the "paused" event since the last "resumed", or NULL */
    gboolean show_plan;
    json_t *changes;   /* the "revised" events: what the user has added to the request */
    gboolean is_stale; /* one came after the plan, or the inbox changed, so the task must be opened again */
    gsize share;       /* of each file, the last time that a step read many; see board/share.h */
    GPtrArray *steps;  /* Step *, in the order of adding */
    GHashTable *by_id;
    json_t *head;      /* the manifest of the team's latest files */
    json_t *published; /* the manifest of outbox/ as last seen */
    json_t *edited;    /* the set of paths there that are the user's own versions */
    json_t *questions; /* id to "asked" event, with its "decision" once there is one */
    json_t *usage;
    json_t *signals;    /* each event's "signal", to that event */
    json_t *posts;      /* id to each post that is not delivered yet, with any "reason"; see board/post.h */
    GHashTable *states; /* see task_state */
    guint added;        /* steps, ever */
    json_t *stirred, *blocked; /* see board/readiness.h */
} Task;

Task *task_new(const char *workspace, const char *name);
void task_free(Task *task);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Task, task_free)

/* A path inside the task, owned by the caller. */
char *task_path(const Task *task, const char *relative);
#define TASK_JOURNAL "logs/journal.jsonl"
#define TASK_STORE "logs/store"
#define TASK_PLAN "logs/plan.yaml"
#define TASK_REQUEST "inbox/request.md"

/* Reads and folds the journal, which needs no host. `events` may be NULL, or receives them all. */
Task *task_load(const char *workspace, const char *name, json_t **events, GError **error);

/* The first "opened" event in the task's folder, owned by the caller, or NULL. It reads no further. */
json_t *task_first_opened(const char *folder);

void task_apply(Task *task, json_t *event);

/* What the way's folds keep of this task. It is made on first use, and the task owns it. */
gpointer task_state(const Task *task, const Way *way);

void task_add_step(Task *task, json_t *spec);
Step *task_step(const Task *task, const char *id);
gboolean step_is(const Step *step, const char *kind);
gboolean step_has_ended(const Step *step);
const json_t *step_report(const Step *step);

/* Whether one of its own attempts changed the file, and not merely one of its parts. */
gboolean step_wrote_itself(const Step *step, const char *name);

/* Whether its current attempt fills a form, and is not an open loop. */
gboolean step_used_form(const Step *step);

/* The role of the current attempt; NULL for a step that needs none. */
const char *step_role(const Step *step);

/* The step that `step` is a part of, or NULL. */
Step *task_whole(const Task *task, const Step *step);

/* The steps that must end before `step`, earliest first. The caller owns the array but not the steps. */
GPtrArray *task_ancestors(const Task *task, const Step *step);

/* The first step of the plan in that state, or NULL. */
Step *task_find_state(const Task *task, StepState state);

/* Whether a person can still answer: the "asked" event's attempt is the one that waits. */
gboolean task_question_is_open(const Task *task, const json_t *question);

/* When the event was recorded, in Unix seconds. */
gint64 event_time(const json_t *event);

/* Adds a model call's tokens and time to `total`, where `event` has any. */
void usage_add(json_t *total, const json_t *event);
