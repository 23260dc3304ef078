/* The board's side of tools/folder/grant.h: mounting a role's folder, and taking changes to it back.
 *
 *   {"do": "undo", "task", "change": the event's seq}   {"changes": those that were made, "left": [reasons]}
 */
#pragma once

#include "board/way.h"

extern const Way granted_way;

gboolean granted_mount(Job *job, GError **error);

/* Whether one of the step's attempts changed the folder. */
gboolean granted_was_changed(const Step *step);

/* The latest "folder_changed" event that has not been undone, with "task" added and owned by the caller. With
 * `task` NULL it is the latest of any task. Needs no host. */
json_t *granted_latest_change(const char *workspace, const char *task, GError **error);
