/* A task's typed facts, which its steps share while their contexts stay apart. They are a fold over the
 * journal. Any event may carry "facts": {name: any JSON value}, claimed by the event's role or else its step,
 * and "rulings": {name: {"value", "reason"?}}, which replace every claim before them.
 *
 * The fold is {key: {"name", "value": the latest, "claims": {author: value}, "ruled_by"?, "reason"?}}. Names
 * that differ only in case, width, spaces, hyphens and underscores are one fact. */
#pragma once

#include "base/value.h"
#include "board/way.h"

extern const Way blackboard_way;

/* The task's facts, borrowed. */
json_t *blackboard_of(const Task *task);

/* Borrowed; NULL if nobody has recorded it. */
const json_t *blackboard_find(const json_t *facts, const char *name);

/* {name: its latest value}, owned by the caller. */
json_t *blackboard_values(const json_t *facts);

/* Whether two values say the same: 30, 30.0 and "30" do, and so do "Red" and " red". */
gboolean values_agree(const json_t *a, const json_t *b);

/* Whether two of a fact's claims disagree. */
gboolean fact_is_disputed(const json_t *fact);
