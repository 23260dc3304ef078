/* The workspace journal's record of model calls, which outlives the tasks that made them. A task's own
 * event is the intent, and its copy here carries an id that makes a second delivery harmless. */
#pragma once

#include "journal/journal.h"

typedef struct Spending Spending;

/* For the host. Safe from any thread. */
Spending *spending_open(const char *workspace, GError **error);
void spending_close(Spending *spending);

/* Copies the usage in `event`, of the journal `source`. `recovering` says that it may be there already. */
gboolean spending_deliver(Spending *spending, const char *task, const Journal *source, const json_t *event,
                          gboolean recovering, GError **error);

/* Every entry, owned by the caller: {"task", "role", "model", "usage", "ms"}. Needs no host. */
json_t *spending_read(const char *workspace, GError **error);
