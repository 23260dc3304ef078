/* Limits on tokens and money, for a task and for a day. They are looked at before each model call, so the
 * calls under way may go past one. A task has one open question about them, however many of its steps wait.
 * A task and the runs that it delegates draw on one purse. */
#pragma once

#include "board/job.h"

/* Port.afford for a Job. Approval allows as much again; rejection is an error that pauses the task. */
gboolean budget_afford(Port *port, gboolean *waiting, GError **error);

/* Records each use as an event of the job's step. */
Meter budget_meter(const Job *job);
Meter budget_meter_on(Port *port);

/* Makes the run that `opened` begins draw on the job's purse, under the job's limits. */
void budget_share(const Job *job, json_t *opened);
