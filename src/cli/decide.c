/* cadre approve, cadre reject */
#include "cli/dialogue.h"
#include "cli/running.h"
#include "tools/port.h"

static gboolean decide_and_go_on(Cli *cli, const char *verdict, GError **error)
{
    if (!strchr(cli->arguments[0], '.'))
        return fail(error, CADRE_ERROR_INPUT,
                    _("Nothing waits under the id %s. `cadre approvals` lists what does."),
                    cli->arguments[0]);
    g_autoptr(json_t) answer = dialogue_decide(cli, cli->arguments[0], verdict, cli->note, error);
    if (!answer)
        return FALSE;
    const char *task = json_text(answer, "task");
    if (json_flag(answer, "by_hand"))
        return running_tool(
            cli, json_pack("{ss ss ss}", "do", "tool", "task", task, "step", json_text(answer, "step")),
            error);
    return running_tasks(cli, (const char *[]){task, NULL}, error);
}

static gboolean approve(Cli *cli, GError **error)
{
    return decide_and_go_on(cli, VERDICT_APPROVED, error);
}

static gboolean reject(Cli *cli, GError **error)
{
    return decide_and_go_on(cli, VERDICT_REJECTED, error);
}

const Command command_approve = {
    .name = "approve",
    .arguments = "ID",
    .summary = N_("Approve what waits, and go on with its task"),
    .least = 1,
    .most = 1,
    .options = "note arguments yes",
    .needs_workspace = TRUE,
    .run = approve,
};
const Command command_reject = {
    .name = "reject",
    .arguments = "ID",
    .summary = N_("Reject it; with --note, a plan is drafted again"),
    .least = 1,
    .most = 1,
    .options = "note yes",
    .needs_workspace = TRUE,
    .run = reject,
};
