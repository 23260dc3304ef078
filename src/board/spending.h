/* The workspace journal's record of model calls, which outlives the tasks that made them. A task's own
 * event is the intent, and its copy here carries an id that makes a second delivery harmless. */
#pragma once

#include "board/task.h"
#include "journal/journal.h"

typedef struct Spending Spending;

/* For the host. Safe from any thread. */
Spending *spending_open(const char *workspace, GError **error);
void spending_close(Spending *spending);

/* Copies the usage in `event`, of the task's journal `source`. */
gboolean spending_deliver(Spending *spending, const Task *task, const Journal *source, const json_t *event,
                          GError **error);

/* Whether that has been done. It searches the file, so it is for recovery only. */
gboolean spending_has(Spending *spending, const Journal *source, const json_t *event);

gboolean spending_sync(Spending *spending, GError **error);

/* Records a use, as a Meter gives it, that belongs to no task. */
gboolean spending_add(Spending *spending, const json_t *use, GError **error);

/* Records that a person raised the question's "limit" to its "ceiling": for its "day", or else for `purse`.
 */
gboolean spending_allow(Spending *spending, const char *purse, const json_t *question, GError **error);

/* Today's totals as usage_add keeps them, with "day" and each raised limit's ceiling under its name. Owned by
 * the caller. */
json_t *spending_today(Spending *spending, GError **error);

/* The same for a task and all the runs below it. Their purse is named by the id of that task's journal. */
json_t *spending_purse(Spending *spending, const char *purse, GError **error);

/* The local date of an event, as 2026-03-31, owned by the caller; "" if it has no time. */
char *spending_day(const json_t *event);

/* The journal's path, owned by the caller. */
char *spending_path(const char *workspace);

/* Every entry, owned by the caller: {"task", "role", "model", "usage", "ms"}. Needs no host. */
json_t *spending_read(const char *workspace, GError **error);
