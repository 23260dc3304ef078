/* What each role changed, from a task's events and its store. Needs no host. */
#pragma once

#include "board/task.h"

/* [{"step", "role", "attempt", "path", "diff": unified}], owned by the caller, with one entry for each file
 * of each attempt. The user's own edits have the role "user". `role` narrows it, and may be NULL. */
json_t *task_diff(const Task *task, const json_t *events, const char *role, GError **error);
