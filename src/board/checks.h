/* What code can tell about a step's work, before any reviewer spends tokens on it. */
#pragma once

#include "board/job.h"

/* Checks the declared outputs of `step`, which is the job's own or one before it, in the job's working
 * copy: that the step wrote them, and that they parse and keep to their limits. Returns what is wrong, in
 * the request's language and owned by the caller, or NULL. */
char *check_outputs_of(const Job *job, const Step *step);

/* The same for one file, whoever wrote it. `limits` may be NULL. */
char *check_file(const Job *job, const json_t *limits, const char *path);

/* Where the brief speaks of tests, runs those in the inbox that import a module which the step wrote. Sets
 * *problem, owned by the caller, or else adds "tested" to the report. */
gboolean check_tests(const Job *job, json_t *report, char **problem, GError **error);

/* What is wrong with a report that speaks of files which nobody wrote. */
char *check_claims(const Job *job, const json_t *report);

/* The report's result, as a place where claims are made. */
#define THE_RESULT "result"

/* What the model typed that neither the material nor a tool bears out (tools/grounding.h), as an object from
 * a mounted path or THE_RESULT to the claims there. The caller owns it. */
json_t *check_grounding(const Job *job, const json_t *report);

/* Marks those claims as unverified, in the working copy's documents and in the report. */
gboolean mark_unfounded(const Job *job, json_t *report, const json_t *found, GError **error);

/* The Markdown that the step wrote to this mounted path, with those marks; NULL if it was made another way.
 * The caller owns it. */
char *marked_markdown_of(const Job *job, const char *path);

/* Says so where a file that the step wrote only repeats its one input; else NULL. */
char *check_copy(const Job *job);
