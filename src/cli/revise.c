/* cadre revise */
#include "cli/running.h"

static gboolean revise(Cli *cli, GError **error)
{
    return running_steered(cli, "revise", "text", error);
}

const Command command_revise = {
    "revise", "TASK REQUEST", N_("Change a running or finished task"), 2, 2, "plan yes", TRUE, revise};
