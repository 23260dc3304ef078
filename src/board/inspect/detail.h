/* A task and its steps in more detail than board/task_view.h gives. None of this needs a host, and the caller
 * owns each result. */
#pragma once

#include "board/task.h"

/* task_summary, for a task that may be running now. One that was never run has the "request" in its inbox. */
json_t *task_summary_now(const Task *task);

/* task_view likewise, with "changes" (what was added to the request), "role", "private", "opened" (a time)
 * and "documents": [{"path", "size"}] for the material, the deliverables and, under draft/, the team's files
 * that are not delivered yet. Each step that has begun has its "usage", the times when it "started" and was
 * last "heard" of, and its "ms" of work until then. */
json_t *task_detail(const Task *task, const json_t *events);

/* {"events": those of all its attempts under the present plan, "changes": as in board/diff.h} */
json_t *step_detail(const Task *task, const json_t *events, const char *step, GError **error);
