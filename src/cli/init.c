/* cadre init */
#include "base/files.h"
#include "board/workspace.h"
#include "cli/cli.h"
#include "cli/terminal.h"
#include "model/discover.h"
#include "model/installed.h"

#define TEAM_TABLE "\n[team]\n"

/* config.toml's text, owned by the caller, if the user has chosen no model yet; otherwise NULL. */
static char *undecided_config(char *folder, const char *path)
{
    g_autoptr(GPtrArray) files = installed_models(&(Config){.workspace = folder});
    g_autofree char *text = NULL;
    if (files->len || !g_file_get_contents(path, &text, NULL, NULL) || !strstr(text, TEAM_TABLE) ||
        g_regex_match_simple("^[^#\\n]*model", text, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
        return NULL;
    return g_steal_pointer(&text);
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

static gboolean adopt(const json_t *server, const char *path, const char *config, GError **error)
{
    const char *name = json_text(server, "provider");
    /* A string in JSON is one in TOML too. */
    g_autofree char *url = json_to_text(json_object_get(server, "base_url"));
    g_autofree char *model = json_to_text(json_object_get(server, "model"));
    const char *rest = strstr(config, TEAM_TABLE) + strlen(TEAM_TABLE);
    g_autofree char *text = g_strdup_printf("%.*smodel = \"%s\"\n%s\n[model.%s]\nbase_url = %s\nmodel = %s\n",
                                            (int)(rest - config), config, name, rest, name, url, model);
    return files_write(path, text, -1, error);
}

/* Adds "found" to the document, and "model" if one of those is taken. */
static gboolean offer_servers(Cli *cli, char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, "config.toml", NULL);
    g_autofree char *config = undecided_config(folder, path);
    json_t *found = config ? discover_servers() : json_array();
    json_object_set_new(cli->document, "found", found);
    json_each (server, found) {
        if (takes_offer(cli, server)) {
            json_set_text(cli->document, "model", json_text(server, "provider"));
            return adopt(server, path, config, error);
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

const Command command_init = {"init", "[DIR]", N_("Make a workspace"), 0, 1, "yes", FALSE, init};
