/* Where a step's parts run, and what people are told of that. These events name their step under "of", so
 * that they are no part of its own:
 *
 *   "placed" {"on"}      a worker has taken it
 *   "unplaced" {"text"?} why none can; with no text, that is over
 *   "late" {"on"}        a worker that was given up on was heard from, and refused
 *
 * A step's view gains "worker" and "unplaced", and a task with such a step "unplaced" and "reason". */
#pragma once

#include "board/way.h"

extern const Way placement_way;

/* Whether the tool runs on a worker. The others act on what only the coordinator has: the task's graph,
 * forms, memory, accounts, or a folder of the user's. */
gboolean placement_is_away(const Job *job, const Tool *tool);

/* Tells whoever watches, as a "placing" notice, and records nothing. */
void placement_say(Job *job, const char *text);

gboolean placement_note_worker(Job *job, const char *name, GError **error);
gboolean placement_note_late(Job *job, const char *name, GError **error);

/* `holder` names the worker that has taken the step, if one has. */
gboolean placement_note_obstacle(Job *job, const char *holder, const char *why, GError **error);
