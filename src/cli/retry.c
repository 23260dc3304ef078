/* cadre retry */
#include "cli/running.h"

static gboolean retry(Cli *cli, GError **error)
{
    return running_steered(cli, "retry", "step", error);
}

const Command command_retry = {
    .name = "retry",
    .arguments = "TASK [STEP]",
    .summary = N_("Go on with a failed or cancelled task, or redo one step"),
    .least = 1,
    .most = 2,
    .options = "yes",
    .needs_workspace = TRUE,
    .run = retry,
};
