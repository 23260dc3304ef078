/* cadre init */
#include "board/workspace.h"
#include "cli/cli.h"

static gboolean init(Cli *cli, GError **error)
{
    g_autofree char *base = g_canonicalize_filename(cli->directory ? cli->directory : ".", NULL);
    g_autofree char *folder = g_canonicalize_filename(cli->arguments[0] ? cli->arguments[0] : ".", base);
    if (!workspace_init(folder, error))
        return FALSE;
    cli->document = json_object();
    json_set_text(cli->document, "workspace", folder);
    cli_print(cli,
              _("The workspace %s is ready. In it, get a model with `cadre model pull`, then try `cadre ask "
                "REQUEST FILE`.\n"),
              folder);
    return TRUE;
}

const Command command_init = {"init", "[DIR]", N_("Make a workspace"), 0, 1, "", FALSE, init};
