/* What the commands that set work going have in common. Each sets cli->status and cli->document. */
#pragma once

#include "cli/cli.h"

/* Runs the tasks until each has ended, or waits for an answer that cannot be had now. */
gboolean running_tasks(Cli *cli, const char *const *names, GError **error);

/* The same for a "tool" request, which it takes over. */
gboolean running_tool(Cli *cli, json_t *request, GError **error);

/* Sends `action` for the task that the first argument names, with the second as `key`, and runs the task. */
gboolean running_steered(Cli *cli, const char *action, const char *key, GError **error);
