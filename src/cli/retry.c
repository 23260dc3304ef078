/* cadre retry */
#include "cli/running.h"

static gboolean retry(Cli *cli, GError **error)
{
    return running_steered(cli, "retry", "step", error);
}

const Command command_retry = {
    "retry", "TASK [STEP]", N_("Go on with a failed or cancelled task, or redo one step"), 1, 2, "yes",
    TRUE,    retry};
