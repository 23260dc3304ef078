/* cadre revise */
#include "cli/running.h"

static gboolean revise(Cli *cli, GError **error)
{
    g_autofree char *name = cli_task_name(cli, cli->arguments[0], error);
    if (!name)
        return FALSE;
    json_t *request = json_pack("{ss ss}", "do", "revise", "task", name);
    json_set_text(request, "text", cli->arguments[1]);
    g_autoptr(json_t) view = cli_request(cli, request, error);
    return view && running_tasks(cli, (const char *[]){name, NULL}, error);
}

const Command command_revise = {
    "revise", "TASK REQUEST", N_("Change a running or finished task"), 2, 2, "plan yes", TRUE, revise};
