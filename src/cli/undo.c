/* cadre undo */
#include "board/granted.h"
#include "cli/team.h"
#include "tools/folder/changes.h"

static gboolean undo(Cli *cli, GError **error)
{
    g_autofree char *task = cli->arguments[0] ? cli_task_name(cli, cli->arguments[0], error) : NULL;
    g_autoptr(json_t) event =
        task || !cli->arguments[0] ? granted_latest_change(cli->config->workspace, task, error) : NULL;
    if (!event)
        return FALSE;
    cli->document = cli_request(cli,
                                json_pack("{ss ss sO}", "do", "undo", "task", json_text(event, "task"),
                                          "change", json_object_get(event, "seq")),
                                error);
    if (!cli->document)
        return FALSE;
    g_autofree char *list =
        changes_list(json_object_get(cli->document, "changes"), G_MAXSIZE, cli_language());
    cli_print(cli, _("Undoing what %s did in %s:\n%s\n"), json_text(event, "task"),
              json_text(event, "folder"), list);
    json_each (reason, json_object_get(cli->document, "left"))
        cli_print(cli, _("Left as it is: %s\n"), json_string_value(reason));
    return TRUE;
}

const Command command_undo = {
    .name = "undo",
    .arguments = "[TASK]",
    .summary = N_("Take back the latest change to a granted folder"),
    .most = 1,
    .needs_workspace = TRUE,
    .run = undo,
};
