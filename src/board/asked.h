/* What was asked for, so that making a task need not look at all the others. .cadre/asked/ has a link from
 * the hash of each inbox to its task's name, and one to the last task. Every answer is checked against
 * tasks/, and a missing folder is made again from there. Needs no host. An `inbox` is a manifest. */
#pragma once

#include "base/json.h"

/* The unfinished task that has exactly this inbox, owned by the caller; NULL if there is none. */
char *asked_unfinished(const char *workspace, const json_t *inbox);

/* The number of the task-NNN that was made last, or 0. */
gint64 asked_last_number(const char *workspace);

void asked_note(const char *workspace, const json_t *inbox, const char *task);
