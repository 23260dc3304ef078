/* cadre approvals */
#include "board/flow/reveal.h"
#include "cli/dialogue.h"

static gboolean approvals(Cli *cli, GError **error)
{
    g_autoptr(json_t) views = cli_task_views(cli, (const char *const *)cli->arguments, error);
    if (!views)
        return FALSE;
    json_t *questions = json_array();
    json_each (view, views)
        json_array_extend(questions, json_object_get(view, "approvals"));
    json_each (question, questions) {
        instance_reveal(cli->config, question, g_get_user_name());
        dialogue_print_waiting(cli, question);
    }
    if (json_array_size(questions) == 0)
        cli_print(cli, _("Nothing is waiting for you.\n"));
    cli->document = json_pack("{so}", "approvals", questions);
    return TRUE;
}

const Command command_approvals = {
    .name = "approvals",
    .arguments = "[TASK]",
    .summary = N_("List what waits for a person"),
    .most = 1,
    .needs_workspace = TRUE,
    .run = approvals,
};
