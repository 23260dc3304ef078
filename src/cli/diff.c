/* cadre diff */
#include "board/diff.h"
#include "board/workspace.h"
#include "cli/projects.h"

static char *chosen_task(const Cli *cli, GError **error)
{
    return cli->arguments[0] ? g_strdup(cli->arguments[0])
                             : workspace_latest_task(cli->config->workspace, error);
}

static gboolean diff(Cli *cli, GError **error)
{
    const char *role;
    g_autofree char *name = chosen_task(cli, error);
    g_autoptr(json_t) events = NULL;
    g_autoptr(Task) task = name ? cli_load_task(cli, name, &events, error) : NULL;
    json_t *changes =
        task && projects_role(cli, task, &role, error) ? task_diff(task, events, role, error) : NULL;
    if (!changes)
        return FALSE;
    json_each (change, changes)
        cli_print(cli, "=== %s (%s): outbox/%s\n%s\n", json_text(change, "step"), json_text(change, "role"),
                  json_text(change, "path"), json_text(change, "diff"));
    if (json_array_size(changes) == 0)
        cli_print(cli, _("No file was changed.\n"));
    cli->document = json_pack("{so}", "changes", changes);
    return TRUE;
}

const Command command_diff = {
    .name = "diff",
    .arguments = "[TASK]",
    .summary = N_("Show what each role changed, by default in the latest task"),
    .most = 1,
    .options = "role",
    .needs_workspace = TRUE,
    .run = diff,
};
