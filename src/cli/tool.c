/* cadre tool */
#include "cli/running.h"

static gboolean tool(Cli *cli, GError **error)
{
    if (!cli->task)
        return fail(error, CADRE_ERROR_INPUT, _("Name the task to work in with --task."));
    g_autofree char *name = cli_task_name(cli, cli->task, error);
    if (!name)
        return FALSE;
    g_autofree char *unique = g_uuid_string_random();
    json_t *request =
        json_pack("{ss ss ss+#}", "do", "tool", "task", name, "step", BY_HAND_PREFIX, unique, 8);
    json_set_text(request, "tool", cli->arguments[0]);
    json_set_text(request, "arguments", cli->arguments[1]);
    json_set_text(request, "role", cli->role);
    return running_tool(cli, request, error);
}

const Command command_tool = {
    .name = "tool",
    .arguments = "TOOL JSON --task TASK",
    .summary = N_("Call one tool by hand, through the gate"),
    .least = 1,
    .most = 2,
    .options = "task role",
    .needs_workspace = TRUE,
    .run = tool,
};
