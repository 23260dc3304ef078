/* cadre engine */
#include "cli/cli.h"
#include "cli/terminal.h"
#include "model/engine_get.h"
#include "model/installed.h"

static gboolean get(Cli *cli, gboolean replaces, GError **error)
{
    static const Config defaults = {0};
    terminal_say(_("Getting the engine, llama.cpp.\n"));
    g_autofree char *server = engine_get(replaces, NULL, error) ? installed_server(&defaults, error) : NULL;
    if (!server)
        return FALSE;
    cli->document = json_object();
    json_set_text(cli->document, "path", server);
    cli_print(cli, _("The engine in use is %s.\n"), server);
    return TRUE;
}

static gboolean update(Cli *cli, G_GNUC_UNUSED char **words, GError **error)
{
    return get(cli, TRUE, error);
}

static gboolean engine(Cli *cli, GError **error)
{
    return cli->action ? cli_run_action(cli, error) : get(cli, FALSE, error);
}

static const Action actions[] = {
    {"update", NULL, N_("Replace it with the latest"), 0, 0, update},
    {0},
};

const Command command_engine = {
    .name = "engine",
    .summary = N_("Download the engine, llama.cpp"),
    .actions = actions,
    .run = engine,
};
