/* A way to work: how a task gets its steps and when it ends. The plan is one way. Each other way is one
 * constant descriptor in a folder of its own, listed in ways.c, and a task names its way in "opened".
 *
 * All tables end with a row of zeros, and every member but `name` may be left zero. */
#pragma once

#include "board/job.h"

typedef struct {
    const char *name;
    gboolean (*run)(Job *job, GError **error);
    gboolean is_prompt; /* it has a pool of its own, so it never queues behind long work */
    gboolean is_bare;   /* no working copy, mounts or report.md, unless it calls job_lay_out */
} Kind;

/* Runs after the core's own fold of that event, and before the event joins its step's `events`. */
typedef struct {
    const char *type; /* "*": every event */
    void (*on_task)(Task *task, json_t *event);
    void (*on_step)(Task *task, Step *step, json_t *event);
} Fold;

/* Serves {"do": name} on the asker's thread; see board_request. */
typedef json_t *Request(Board *board, const json_t *request, const Listener *listener, GError **error);
typedef struct {
    const char *name;
    Request *serve;
} Offer;

struct Way {
    const char *name;  /* NULL: no task is opened this way, and its folds apply to every task */
    const Kind *kinds; /* any task may use them */
    const Fold *folds; /* for tasks of this way */
    const Offer *requests;
    gpointer (*new_state)(void); /* see task_state */
    GDestroyNotify free_state;

    /* Its steps are a graph that makes one result: a failed step stops the others, a step sees only the files
     * of its ancestors, and what was built on a step is redone with it. Otherwise a step starts from the
     * task's latest files, its `earlier` are only those in its "after", and failure is for the way to judge.
     */
    gboolean is_plan;

    /* Both run under the ledger's lock, so they must be quick and take no other ledger's. They may record
     * events that add steps, or call scheduler_close. `advance` runs before each look for ready steps, and
     * `conclude` once nothing is busy, ready or timed. An error pauses the task. */
    gboolean (*advance)(Ledger *ledger, GError **error);
    gboolean (*conclude)(Ledger *ledger, GError **error);

    /* A new task whose request.md has this front-matter key is of this way. Before each start, `cadre run`
     * calls `open` under the ledger's lock, with the parsed request where the task is new, and otherwise
     * NULL. */
    const char *key;
    gboolean (*open)(Ledger *ledger, const json_t *request, GError **error);

    /* Finds a step's role, in place of config_role. Under the ledger's lock. The result outlives the job. */
    const Role *(*role)(Ledger *ledger, const Step *step, GError **error);

    /* Why the files that a call changed may not be kept, for the model and owned by the caller; else NULL.
     * Under the ledger's lock. */
    char *(*guard)(Job *job, const json_t *result, const json_t *changes);

    /* Under the ledger's lock. `prepare` may change a job that is about to run, and `closing` may add posts
     * to the "closed" event. These and `view` are also called for every task where the way has no name. */
    void (*prepare)(Job *job);
    void (*closing)(Ledger *ledger, json_t *closed);

    /* What is written in place of `event`, owned by the caller. A model is shown only what was written. */
    json_t *(*filter)(Ledger *ledger, const json_t *event, GError **error);

    /* Changes or adds to what board/task_view.h shows. */
    void (*view)(const Task *task, json_t *view);
};

extern const Way plan_way;

/* Ends with NULL. */
extern const Way *const ways[];

/* Visits the task's own way, and each that has no name. */
#define ways_each(each, task)                                                                                \
    for (const Way *const *each##_at = ways, *each; (each = *each##_at); each##_at++)                        \
        if (each == (task)->way || !each->name)

/* NULL for an unknown name. A task that names no way has the plan's. */
const Way *way_named(const char *name);
const Kind *kind_named(const char *name);
Request *request_named(const char *name);

/* Fails the task with its first failed step, or closes it once it has delivered. */
gboolean plan_conclude(Ledger *ledger, GError **error);
