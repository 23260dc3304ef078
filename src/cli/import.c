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

/* Takes over `report`, which is NULL after a failure. */
static gboolean show(Cli *cli, json_t *report)
{
    cli->document = report;
    if (!cli->document)
        return FALSE;
    g_autofree char *roles = json_join(json_object_get(cli->document, "roles"), ", ");
    cli_print(cli, _("Imported %s. Files written: %zu. `cadre team show` says what each role may do.\n"),
              roles, json_array_size(json_object_get(cli->document, "files")));
    print_list(cli, _("Not carried over:"), NOT_IMPORTED);
    print_list(cli, _("Worth knowing:"), NOTES);
    return TRUE;
}

static gboolean openclaw(Cli *cli, char **words, GError **error)
{
    return show(cli, import_openclaw(cli->config, words[0], cli->yes, error));
}

static gboolean coordclaw(Cli *cli, char **words, GError **error)
{
    return show(cli, import_coordclaw(cli->config, words[0], cli->yes, error));
}

static const Action actions[] = {
    {"openclaw", "PATH", N_("Import OpenClaw's agents and settings"), 1, 1, openclaw},
    {"coordclaw", "PATH", N_("Import a CoordClaw team"), 1, 1, coordclaw},
    {0},
};

const Command command_import = {
    .name = "import",
    .summary = N_("Import the settings of openclaw or coordclaw"),
    .least = 1,
    .actions = actions,
    .options = "yes",
    .needs_workspace = TRUE,
    .run = cli_run_action,
};
