/* cadre ask */
#include "board/workspace.h"
#include "cli/running.h"

static gboolean ask(Cli *cli, GError **error)
{
    if (cli->role && !config_role(cli->config, cli->role, error))
        return FALSE;
    g_autofree char *name = workspace_add_task(cli->config->workspace, cli->arguments[0],
                                               (const char *const *)cli->arguments + 1, error);
    return name && running_tasks(cli, (const char *[]){name, NULL}, error);
}

const Command command_ask = {
    .name = "ask",
    .arguments = "REQUEST [FILE...]",
    .summary = N_("Make a task from a request and files, and run it"),
    .least = 1,
    .most = G_MAXUINT,
    .options = "plan yes role fresh thorough",
    .needs_workspace = TRUE,
    .run = ask,
};
