/* cadre run */
#include "cli/running.h"

static gboolean run(Cli *cli, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **given = cli->arguments; *given; given++) {
        g_autofree char *name = cli_task_name(cli, *given, error);
        if (!name)
            return FALSE;
        g_strv_builder_add(builder, name);
    }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    return running_tasks(cli, (const char *const *)names, error);
}

const Command command_run = {
    .name = "run",
    .arguments = "TASK...",
    .summary = N_("Run or resume tasks"),
    .least = 1,
    .most = G_MAXUINT,
    .options = "plan yes role fresh thorough",
    .needs_workspace = TRUE,
    .run = run,
};
