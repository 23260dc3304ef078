/* A project as people look at it. The caller owns each result. */
#pragma once

#include "board/org/project.h"

/* A message with its members' names as they are written. */
json_t *message_view(const Project *project, const json_t *message);

/* {"task", "goal", "status", "paused", "lead", "person", "rounds", "messages", "members": [{"id", "name",
 * "human", "unread", "working"}], "conflicts": [{"name", "claims": [{"member", "value"}]}], "facts":
 * [{"name", "value", "ruled_by"?, "reason"?}], "approvals"} */
json_t *project_overview(Ledger *ledger);

/* {"logs": [{"place", "step", "member", "time", "text"}], "more"}: the work logs of the latest rounds whose
 * "place" is below `before`, latest first. `member` may be NULL, and `before` 0. */
json_t *project_work_logs(Ledger *ledger, const char *member, gint64 before);

/* export.c. Saves messages, as message_view gives them, in the format that the path's extension names. */
gboolean messages_export(const json_t *messages, const char *path, GError **error);
