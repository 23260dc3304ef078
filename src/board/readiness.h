/* Which steps can run. Only a step that something has stirred is looked at, and one that cannot run yet is
 * filed under the one name that it waits for, so the cost of scheduling follows the events and not the number
 * of steps. Task.stirred and Task.blocked hold ids, so a step that is dropped leaves nothing dangling. */
#pragma once

#include "board/task.h"

void readiness_stir(Task *task, const char *id);

/* Stirs the steps that wait for the step or the signal of that name. */
void readiness_raise(Task *task, const char *name);

/* The stirred steps that have nothing but a timer to wait for, in the order of adding. They are then no
 * longer stirred. The caller owns the array but not the steps. */
GPtrArray *readiness_take(Task *task);

/* Whether a step of that id has ended, or an event has had that "signal". `name` may be NULL. */
gboolean task_has_signal(const Task *task, const char *name);

/* Whether the clock has been put back to before a "slept" event. Its wait then begins again. */
gboolean sleep_is_undated(const json_t *slept);

/* Milliseconds until the timer of a "slept" event runs out: 0 once it has or is undated, and -1 where it has
 * none. */
gint64 sleep_left_ms(const json_t *slept);
