/* The host's side of a workspace: its open tasks, their scheduler and their models. Everything that changes
 * a task is a request, which is plain JSON so that it can come from another process:
 *
 *   {"do": "run", "tasks": [names], "role"?, "plan"?, "fresh"?, "thorough"?}  {"tasks": [views]}
 *   {"do": "decide", "question", "verdict", "note"?}               {"task", "step", "by_hand": bool}
 *   {"do": "cancel", "task"}, {"do": "retry", "task", "step"?}     the task's view
 *   {"do": "revise", "task", "text"}                               the task's view
 *   {"do": "tool", "task", "step", "tool"?, "arguments"?, "role"?} {"report"} or {"approvals"}
 *   {"do": "greet"}                                                {"is_served": bool}
 *
 * Other ways add their own; see board/way.h. Each has an "id" too, and sending it again after the host died
 * does no harm. */
#pragma once

#include "config/config.h"

/* Gets each event of the tasks that a request waits on, and NULL several times a second. Returning FALSE
 * ends the request with CADRE_ERROR_CANCELLED, and pauses the tasks that nobody else waits on. */
typedef struct {
    gboolean (*hear)(const json_t *notice, gpointer data);
    gpointer data;
} Listener;

gboolean listener_hear(const Listener *listener, const json_t *notice, GError **error);

typedef struct Board Board;

/* Only for the process that holds the workspace's lock. `config` must outlive it. */
Board *board_new(const Config *config, GError **error);

/* Every request must have returned. Pauses the tasks that still run. */
void board_free(Board *board);

/* From now on the board looks after the whole workspace: it resumes what was left unfinished, and sweeps. */
void board_keep_going(Board *board);

/* Blocks until the request is served, and returns the answer, which the caller owns. Safe from any thread. */
json_t *board_request(Board *board, const json_t *request, const Listener *listener, GError **error);
