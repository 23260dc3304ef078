/* Code cannot tell whether a query answers the question, and neither can a small reviewer. So what a small
 * model works out from a table in an open loop counts only once a second, independent attempt gives the same
 * figures. */
#pragma once

#include "board/job.h"

gboolean agreement_is_needed(const Job *job);

/* Whether this attempt ran a query or a script. Two guesses can agree too. */
gboolean agreement_has_computed(const Job *job);

/* A hash of the figures in what the attempt made, whatever their order and wording. Owned by the caller. */
char *agreement_figures(const Job *job, const json_t *report);
