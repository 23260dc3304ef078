/* Shows a request's events on standard error: a plain line for each that matters and, on a terminal, a live
 * line with the step, its role, its tokens and the time. */
#pragma once

#include "base/json.h"

typedef struct Progress Progress;

/* `names_tasks` puts the task's name on each line, for when several run. */
Progress *progress_new(gboolean names_tasks);
void progress_free(Progress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Progress, progress_free)

/* A Listener's `hear`. */
gboolean progress_hear(const json_t *notice, gpointer progress);
