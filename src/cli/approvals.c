/* cadre approvals */
#include "board/flow/reveal.h"
#include "board/receipt.h"
#include "board/task_view.h"
#include "board/workspace.h"
#include "cli/dialogue.h"

/* A receipt saves reading the journal, and one that is damaged must not hide the other tasks. */
static json_t *all_questions(const char *workspace)
{
    json_t *questions = json_array();
    g_auto(GStrv) names = workspace_tasks(workspace);
    for (char **name = names; *name; name++) {
        g_autoptr(json_t) receipt = receipt_read(workspace, *name);
        gboolean has_none = json_object_get(receipt, "approvals") && json_int(receipt, "approvals") == 0;
        g_autoptr(Task) task = has_none ? NULL : task_load(workspace, *name, NULL, NULL);
        g_autoptr(json_t) open = task ? task_open_questions(task) : NULL;
        json_array_extend(questions, open);
    }
    return questions;
}

static gboolean approvals(Cli *cli, GError **error)
{
    g_autoptr(Task) task = cli->arguments[0] ? cli_load_task(cli, cli->arguments[0], NULL, error) : NULL;
    if (cli->arguments[0] && !task)
        return FALSE;
    json_t *questions = task ? task_open_questions(task) : all_questions(cli->config->workspace);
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
