/* Conversations as the panel shows them. The caller owns each result. */
#pragma once

#include "board/board.h"
#include "board/task.h"

/* The roles that one can talk to, the usual one first:
 * [{"name", "title": a member's name as written, "about", "model", "private", "takes_files"}]. */
json_t *chat_roles(const Config *config);

/* The title that the person gave it, or else the start of the first thing said; "" before that. */
char *thread_title(const Task *task);

/* {"thread", "role", "private", "title", "archived", "entries", "has_earlier", "words", "calls", "replying",
 * "runs", "approvals", "problem"?}, with the latest entries whose "seq" is below `before`, or the latest of
 * all for 0. "words" and "calls" are those of the reply under way. The caller holds no ledger's lock. */
json_t *thread_view(Board *board, const char *name, gint64 before, GError **error);
