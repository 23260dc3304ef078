/* cadre retry */
#include "cli/running.h"

static gboolean retry(Cli *cli, GError **error)
{
    g_autofree char *name = cli_task_name(cli, cli->arguments[0], error);
    if (!name)
        return FALSE;
    json_t *request = json_pack("{ss ss}", "do", "retry", "task", name);
    json_set_text(request, "step", cli->arguments[1]);
    g_autoptr(json_t) view = cli_request(cli, request, error);
    return view && running_tasks(cli, (const char *[]){name, NULL}, error);
}

const Command command_retry = {
    "retry", "TASK [STEP]", N_("Go on with a failed or cancelled task, or redo one step"), 1, 2, "yes",
    TRUE,    retry};
