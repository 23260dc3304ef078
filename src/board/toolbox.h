/* The tools that an open loop is offered. */
#pragma once

#include "board/job.h"

/* The role's own, in an array of const Tool * that the caller owns. A small model calls whatever it is shown,
 * so it is not shown those that cannot help. `shows_all` says that its brief holds every file whole. */
GPtrArray *toolbox_for(const Job *job, gboolean shows_all);

/* Where a small model could only write its one output, or answer, with those tools: the dictation for that
 * (agent/dictation.h), owned by the caller. Else NULL. */
json_t *toolbox_dictation(const Job *job, const GPtrArray *tools);
