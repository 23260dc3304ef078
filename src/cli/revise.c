/* cadre revise */
#include "cli/running.h"

static gboolean revise(Cli *cli, GError **error)
{
    return running_steered(cli, "revise", "text", error);
}

const Command command_revise = {
    .name = "revise",
    .arguments = "TASK REQUEST",
    .summary = N_("Change a running or finished task"),
    .least = 2,
    .most = 2,
    .options = "plan yes",
    .needs_workspace = TRUE,
    .run = revise,
};
