/* What the files behind board/board.h share. */
#pragma once

#include "board/board.h"
#include "board/remote/fleet.h"
#include "board/way.h"
#include "model/models.h"

/* The Board owns all its members but its first config. */
struct Board {
    const Config *_Atomic config; /* in force; see board/observers.h */
    GSList *reloaded;             /* each Config * after the first */
    Models *models;
    Spending *spending;
    Fleet *fleet; /* NULL on one machine */
    int stranded; /* atomic: the steps that no worker can take, which must not keep others from a thread */
    GThreadPool *pool, *prompt_pool, *post;
    GMainContext *context;
    GThread *thread;                        /* runs `context` */
    int is_closing, keeps_going, is_served; /* atomic; the last says that `cadre serve` is the host */

    GRWLock observing; /* guards `observers` */
    GSList *observers;

    GMutex lock;         /* guards what follows; no ledger's lock is taken while it is held */
    GHashTable *ledgers; /* a task's name, to its Ledger * */
    guint in_use;        /* how many of them have users */
    GCond all_idle;
    json_t *workers;                   /* the set of delegated runs that have not ended */
    json_t *troubled, *alerts, *jams;  /* see board/sweep.h */
    void (*herald)(const char *alert); /* may be NULL */
    json_t *numbers;                   /* a prefix of task names, to the last number given out */
};

/* board.c. Follows a change of the config or of `stranded`. */
void board_size_pools(Board *board);

/* ledgers.c. Opens the task if need be. The caller releases it: g_autoptr(Ledger), before LEDGER_LOCKED. */
Ledger *board_ledger(Board *board, const char *name, GError **error);

/* The same, first making the task's folder and inbox if they are missing. The caller then records its
 * "opened": {"way", "request", "language", "private"?, "steps"?}, unless it has one. */
Ledger *board_make_task(Board *board, const char *name, GError **error);

/* The next free "PREFIX-NNN", owned by the caller. */
char *board_claim_name(Board *board, const char *prefix, GError **error);

/* Every open ledger, held by an array that the caller owns. */
GPtrArray *board_open_ledgers(Board *board);
void board_close_idle(Board *board);

/* One request's ear on the tasks that it waits for. */
typedef struct {
    const Listener *listener;
    GAsyncQueue *notices;
    GPtrArray *ledgers;
} Watch;

Watch watch_new(const Listener *listener);
void watch_add(Watch *watch, Ledger *ledger);

/* Passes on what has happened, waiting briefly if nothing has. Fails once the listener has had enough. */
gboolean watch_relay(Watch *watch, GError **error);

/* Passes on what is left, without waiting. */
void watch_drain(Watch *watch);

/* Pauses each running task that this was the last to wait for, unless it is unattended. */
void watch_clear(Watch *watch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watch, watch_clear)

/* The plan's requests. */
Request request_run, request_decide, request_cancel, request_retry, request_revise, request_tool;

/* scheduler.c. A run lasts from its start until no step is busy, ready or timed. Then `running` is FALSE, and
 * the watchers hear {"type": "settled"}. */
GThreadPool *scheduler_pool_new(int threads);

/* Starts a run that pauses when its last watcher leaves. The task must not be running. */
gboolean scheduler_start(Ledger *ledger, gboolean show_plan, GError **error);

/* Follows an event from outside a step. Advances the run, or starts one that needs no watcher. */
void scheduler_wake(Ledger *ledger);

/* The same, but only where a run is under way. */
void scheduler_advance(Ledger *ledger);

/* Interrupts the run's steps, which resume in the next. It does not wait for them. */
void scheduler_pause(Ledger *ledger);

/* Ends the task, durably. `reason` may be NULL. */
gboolean scheduler_close(Ledger *ledger, const char *status, const char *reason, GError **error);

/* alarm.c, under the ledger's lock. Clearing stirs the step, and NULL stands for every step. */
void alarm_set(Ledger *ledger, const Step *step, gint64 ms);
void alarm_clear(Ledger *ledger, const char *step);

/* Runs a step that is outside the plan on a thread of its own, which the caller joins for its GError *.
 * Returns NULL where the step has ended or another thread has it. */
GThread *scheduler_run_apart(Ledger *ledger, Step *step, GCancellable *cancel);

/* opening.c. The task's request.md, parsed as by config/request.h. The caller owns it. */
json_t *opening_read_request(Board *board, const Ledger *ledger, GError **error);

/* Whether the task's request.md says so now. One that cannot be understood may have been meant to. */
gboolean opening_says_private(const Board *board, const char *task);

/* Gives `step` the "outputs" and "limits" that its "brief" plainly asks for. The keys of `material` are
 * inputs. */
void opening_name_outputs(json_t *step, const json_t *material);

/* The one step of a role that is given `brief` with no plan, and the manifest `material`. The caller owns it.
 */
json_t *opening_lone_step(const char *role, const char *brief, const json_t *material);

typedef struct {
    const char *role; /* NULL: the whole team, or whoever already has the task */
    gboolean is_private;
    gboolean is_fresh;
    gboolean is_thorough;
    gboolean needs_plan; /* so a task that one role had goes to the team */
} Opening;

/* Plans the task anew where it is new or revised, or where its material or `how` is not what it was opened
 * with. */
gboolean opening_refresh(Board *board, Ledger *ledger, const json_t *request, const Opening *how,
                         GError **error);
