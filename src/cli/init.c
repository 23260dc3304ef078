/* cadre init */
#include "board/setup/choice.h"
#include "board/workspace.h"
#include "cli/cli.h"
#include "cli/terminal.h"
#include "model/discover.h"
#include "model/installed.h"
#include "tools/registry.h"

/* The workspace's settings, owned by the caller, if the user has chosen no model yet; otherwise NULL. */
static Config *undecided_config(const char *folder)
{
    g_autoptr(Config) config = config_load(folder, tool_names(), NULL);
    g_autoptr(GPtrArray) files = config ? installed_models(config) : NULL;
    return config && !files->len && !config->models->len && !choice_is_made(config) ? g_steal_pointer(&config)
                                                                                    : NULL;
}

static gboolean takes_offer(const Cli *cli, const json_t *server)
{
    terminal_say(_("Found a server (%s) at %s, with the model %s.\n"), json_text(server, "provider"),
                 json_text(server, "base_url"), json_text(server, "model"));
    if (cli->yes || !terminal_can_ask())
        return cli->yes;
    g_autofree char *answer = terminal_ask(_("Use it for the team? [Y/n]"));
    return answer && (!*answer || g_ascii_tolower(*answer) == 'y');
}

/* Adds "found" to the document, and "model" if one of those is taken. */
static gboolean offer_servers(Cli *cli, const char *folder, GError **error)
{
    g_autoptr(Config) config = undecided_config(folder);
    json_t *found = config ? discover_servers() : json_array();
    json_object_set_new(cli->document, "found", found);
    json_each (server, found) {
        if (takes_offer(cli, server)) {
            json_set_text(cli->document, "model", json_text(server, "provider"));
            return choice_of_server(config, server, error);
        }
    }
    if (json_array_size(found) && !terminal_can_ask())
        terminal_say(_("To use it, run this command again with --yes.\n"));
    return TRUE;
}

static gboolean init(Cli *cli, GError **error)
{
    g_autofree char *base = g_canonicalize_filename(cli->directory ? cli->directory : ".", NULL);
    g_autofree char *folder = g_canonicalize_filename(cli->arguments[0] ? cli->arguments[0] : ".", base);
    if (!workspace_init(folder, error))
        return FALSE;
    cli->document = json_object();
    json_set_text(cli->document, "workspace", folder);
    if (!offer_servers(cli, folder, error))
        return FALSE;
    cli_print(
        cli,
        json_text(cli->document, "model")
            ? _("The workspace %s is ready. In it, try `cadre ask REQUEST FILE`.\n")
            : _("The workspace %s is ready. In it, get a model with `cadre model pull`, then try `cadre ask "
                "REQUEST FILE`.\n"),
        folder);
    return TRUE;
}

const Command command_init = {
    .name = "init",
    .arguments = "[DIR]",
    .summary = N_("Make a workspace"),
    .most = 1,
    .options = "yes",
    .run = init,
};
