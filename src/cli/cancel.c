/* cadre cancel */
#include "cli/cli.h"

static gboolean cancel(Cli *cli, GError **error)
{
    g_autofree char *name = cli_task_name(cli, cli->arguments[0], error);
    cli->document = name ? cli_request(cli, json_pack("{ss ss}", "do", "cancel", "task", name), error) : NULL;
    if (cli->document)
        cli_print(cli,
                  _("%s is cancelled. Its work so far is kept, and `cadre retry %s` goes on from there.\n"),
                  name, name);
    return cli->document != NULL;
}

const Command command_cancel = {
    .name = "cancel",
    .arguments = "TASK",
    .summary = N_("Stop a task"),
    .least = 1,
    .most = 1,
    .needs_workspace = TRUE,
    .run = cancel,
};
