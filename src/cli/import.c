/* cadre import */
#include "config/import/import.h"
#include "cli/cli.h"

static void print_list(const Cli *cli, const char *heading, const char *key)
{
    const json_t *list = json_object_get(cli->document, key);
    if (json_array_size(list))
        cli_print(cli, "\n%s\n", heading);
    json_each (item, list)
        cli_print(cli, "- %s\n", json_string_value(item));
}

static gboolean import(Cli *cli, GError **error)
{
    gboolean is_openclaw = g_ascii_strcasecmp(cli->arguments[0], "openclaw") == 0;
    if (!is_openclaw && g_ascii_strcasecmp(cli->arguments[0], "coordclaw") != 0)
        return fail(error, CADRE_ERROR_INPUT, _("Usage: cadre %s %s"), "import", "openclaw|coordclaw PATH");
    cli->document =
        (is_openclaw ? import_openclaw : import_coordclaw)(cli->config, cli->arguments[1], cli->yes, error);
    if (!cli->document)
        return FALSE;
    g_autofree char *roles = json_join(json_object_get(cli->document, "roles"), ", ");
    cli_print(cli, _("Imported %s. Files written: %zu. `cadre team show` says what each role may do.\n"),
              roles, json_array_size(json_object_get(cli->document, "files")));
    print_list(cli, _("Not carried over:"), NOT_IMPORTED);
    print_list(cli, _("Worth knowing:"), NOTES);
    return TRUE;
}

const Command command_import = {
    "import", "KIND PATH", N_("Import the settings of openclaw or coordclaw"), 2, 2, "yes", TRUE, import};
