/* Delivery from one task's journal to another's, exactly once.
 *
 * The intent is part of an event of the sender's, so it is recorded together with its cause:
 *   "posts": [{"id", "to": a task's name, "event"}]
 * A thread of the board's then syncs it, appends "event" to the receiver with "signal": id unless that has
 * been raised there already, syncs, wakes the receiver, and records {"type": "delivered", "id"} in the
 * sender. A failure is recorded as {"type": "undelivered", "id", "reason"}, and the post stays in Task.posts
 * until it is carried again. Posting an "opened" event makes the task, and a "closed" one ends it. An id must
 * be unique for its receiver.
 */
#pragma once

#include "board/ledger.h"

/* Adds a post to an event that is not recorded yet. Takes over `event`. */
void post_add(json_t *carrier, const char *to, const char *id, json_t *event);

GThreadPool *post_pool_new(void);

/* Carries the task's undelivered posts, soon and on another thread. Recording a post does this. */
void post_carry(Ledger *ledger);

/* Whether one of them has not been tried yet. */
gboolean post_is_under_way(const Task *task);

/* Why one of them could not be delivered, or NULL. Borrowed. */
const char *post_failure(const Task *task);

/* The receiver's half, for a sender that is no task, such as a webhook. Sets *is_new, which may be NULL.
 * `event` is borrowed. The caller must hold no ledger's lock. */
gboolean post_receive(Board *board, const char *to, const char *id, const json_t *event, gboolean *is_new,
                      GError **error);
