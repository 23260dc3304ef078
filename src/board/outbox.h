/* The task's real outbox/, which the user shares with the team. The user's own version of a file is never
 * overwritten, and whatever is replaced there stays under logs/earlier/. A task whose "opened" names a
 * "folder" has that in place of outbox/. */
#pragma once

#include "board/ledger.h"

/* Records what the user has added, changed or removed since the outbox was last seen. */
gboolean outbox_take_in(Ledger *ledger, GError **error);

/* The changes that would bring the outbox up to date with the team's files. The caller owns them. */
json_t *outbox_pending(Ledger *ledger);

/* Fails where one of `changes` would replace a link in the outbox, or follow it out of the task. */
gboolean outbox_check_links(const Task *task, const json_t *changes, GError **error);

/* Makes the pending changes. With `only`, an object whose keys are paths, it leaves other files alone. */
gboolean outbox_publish(Ledger *ledger, const json_t *only, GError **error);

/* The paths of the files that the step wrote and that are still there, owned by the caller. */
json_t *outbox_written_by(const Step *step);
