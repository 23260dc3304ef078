/* The two ways in which a reviewer is asked. Each sets *report as turn_run does; its "data" lists the
 * findings as [{"step", "problem", "blocking"}]. */
#pragma once

#include "board/job.h"

/* The reviewer sees the criteria, the reports and the files, and may open more. */
gboolean review_in_full(Job *job, json_t **report, GError **error);

/* A small model says yes or no to each step, and to control questions whose answers are known. Its verdict
 * counts only if it gets those right; otherwise the report has no "data". */
gboolean review_by_quiz(Job *job, json_t **report, GError **error);

/* Whether the job's model has got a control question wrong before, and so need not be asked again. */
gboolean review_is_beyond(const Job *job);
