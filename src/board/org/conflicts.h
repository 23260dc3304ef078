/* Facts on which two members disagree, and who rules on them. Each call needs the project's team. */
#pragma once

#include "board/org/project.h"

/* The disputed facts of board/blackboard.h, in an array that the caller owns. */
json_t *conflicts_open(const Task *task);

/* The nearest member who is, or is above, all who have a claim on the fact; else the person. Borrowed. */
const char *conflict_judge(const Project *project, const json_t *fact);

/* Whether `id` is `other` or above it. */
gboolean is_at_or_above(const Project *project, const char *id, const char *other);

/* Who says what, in a sentence that the caller owns. It needs no team. */
char *conflict_text(const Task *task, const json_t *fact);

/* Appends a message about `ruling` to each member with a claim on the fact. */
void conflict_announce(const Task *task, const char *judge, const char *name, const json_t *ruling,
                       json_t *mail);
