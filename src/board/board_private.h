/* What the files behind board/board.h share. */
#pragma once

#include "board/board.h"
#include "board/ledger.h"
#include "model/models.h"

/* The Board owns all its members but the config. */
struct Board {
    const Config *config;
    Models *models;
    Spending *spending;
    GThreadPool *pool;
    GMutex lock;         /* guards `ledgers` only */
    GHashTable *ledgers; /* a task's name, to its Ledger * */
};

/* Opens the task on first use. Borrowed, and valid for the board's life. */
Ledger *board_ledger(Board *board, const char *name, GError **error);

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

/* Pauses each running task that this was the last to wait for. */
void watch_clear(Watch *watch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watch, watch_clear)

/* The requests. */
typedef json_t *Request(Board *board, const json_t *request, const Listener *listener, GError **error);
Request request_run, request_decide, request_cancel, request_retry, request_revise, request_tool;

/* scheduler.c. A run lasts from scheduler_start until no step is busy or ready; then `running` is FALSE. */
GThreadPool *scheduler_pool_new(Board *board);
gboolean scheduler_start(Board *board, Ledger *ledger, gboolean show_plan, GError **error);
void scheduler_advance(Board *board, Ledger *ledger);

/* Runs a step that is outside the plan on a thread of its own, which the caller joins for its GError *.
 * Returns NULL where the step has ended or another thread has it. */
GThread *scheduler_run_apart(Board *board, Ledger *ledger, Step *step, GCancellable *cancel);

/* opening.c. The task's request.md, parsed as by config/request.h. The caller owns it. */
json_t *opening_read_request(Board *board, const Ledger *ledger, GError **error);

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
