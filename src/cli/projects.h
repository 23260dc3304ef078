/* What the commands about projects have in common. */
#pragma once

#include "cli/cli.h"

void projects_clear_options(MailOptions *options);

/* The name of the project that was active last, owned by the caller; NULL if there is none. */
char *projects_latest(const Cli *cli);

/* The project that `given` names, or the latest if that is NULL. Owned by the caller. */
char *projects_choose(const Cli *cli, const char *given, GError **error);

/* Sets *id, which is borrowed, to the member that `given` names in the project's journal. NULL gives NULL. */
gboolean projects_member(const Task *task, const char *given, const char **id, GError **error);

/* The same for --role in any task: a project has its members, and another task the workspace's roles. */
gboolean projects_role(const Cli *cli, const Task *task, const char **name, GError **error);

/* Makes the task for a new project from the options, and returns its name, which the caller owns. */
char *projects_create(const Cli *cli, GError **error);
