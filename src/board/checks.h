/* What code can tell about a step's work, before any reviewer spends tokens on it. */
#pragma once

#include "board/job.h"

/* Checks the declared outputs of `step`, which is the job's own or one before it, in the job's working
 * copy: that the step wrote them, and that they parse and keep to their limits. Returns what is wrong, in
 * the request's language and owned by the caller, or NULL. */
char *check_outputs_of(const Job *job, const Step *step);

/* The same for a report that speaks of files which nobody wrote. */
char *check_claims(const Job *job, const json_t *report);
