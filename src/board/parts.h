/* for_each: a step fans out into parts, one for each file or chunk, whose results are merged in a tree. The
 * step itself goes on, from the tree's root, once every part has ended. A part that fails is named as failed,
 * and does not fail the task. */
#pragma once

#include "board/job.h"

#define EACH_FILE "file"   /* an open loop on each file */
#define EACH_CHUNK "chunk" /* notes on each stretch of passages */

/* Adds the job's parts to the task. */
gboolean parts_spread(Job *job, GError **error);

/* What the parts covered, as in tools/reading/coverage.h. The caller owns it. */
json_t *parts_coverage(const Job *job);
