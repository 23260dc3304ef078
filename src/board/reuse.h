/* A step whose inputs are unchanged is not run again, as in make. Results are kept under .cadre/steps/ by a
 * hash of all that the step read, so they serve every task of the workspace. */
#pragma once

#include "board/job.h"

/* Where there is such a result, records its files as the step's and sets *report, which the caller owns. */
gboolean reuse_restore(Job *job, json_t **report, GError **error);

/* Keeps the result of a step that passed its checks. Failing to is no error. */
void reuse_keep(Job *job, const json_t *report);
