/* The workspace folder and the task folders in it. None of this needs a host. The caller owns each result. */
#pragma once

#include "base/json.h"

/* Adds whatever a workspace lacks, and changes nothing that is there. */
gboolean workspace_init(const char *folder, GError **error);

/* The absolute path of `folder`, or where that is NULL of the nearest workspace at or above the current one.
 */
char *workspace_find(const char *folder, GError **error);

/* The name of the task given as "task-001", "tasks/task-001" or any path to its folder. */
char *workspace_find_task(const char *workspace, const char *given, GError **error);

/* Every task's name, sorted. */
GStrv workspace_tasks(const char *workspace);

/* Those that start with `prefix`, in any order. */
GStrv workspace_tasks_unsorted(const char *workspace, const char *prefix);

/* The highest NNN among the tasks named PREFIX-NNN, or 0. */
gint64 workspace_last_number(const char *workspace, const char *prefix);

/* The name of the task whose journal was written last. */
char *workspace_latest_task(const char *workspace, GError **error);

/* Makes the next task-NNN from a request and copies of the files and folders in `paths`, and returns its
 * name. Where it made an unfinished task with exactly that inbox, returns its name instead, so that the same
 * command resumes. */
char *workspace_add_task(const char *workspace, const char *request, const char *const *paths,
                         GError **error);
