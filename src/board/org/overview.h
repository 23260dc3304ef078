/* A project as people look at it. The caller owns each result. */
#pragma once

#include "board/board.h"

/* {"task", "goal", "status", "reason"?, "paused", "lead", "person", "rounds", "messages", "members": [{"id",
 * "name", "human", "unread", "working"}], "conflicts": [{"name", "claims": [{"member", "value"}]}], "facts":
 * [{"name", "value", "ruled_by"?, "reason"?}], "approvals"} */
json_t *project_overview(Board *board, const char *name, GError **error);

/* {"logs": [{"place", "step", "member", "time", "text"}], "more"}: the work logs of the latest rounds whose
 * "place" is below `before`, latest first. `member` may be NULL, and `before` 0. */
json_t *project_work_logs(Board *board, const char *name, const char *member, gint64 before, GError **error);

/* export.c. Saves messages, as message_view gives them, in the format that the path's extension names. */
gboolean messages_export(const json_t *messages, const char *path, GError **error);
