/* cadre example */
#include "board/setup/examples.h"
#include "cli/running.h"

static gboolean list(Cli *cli)
{
    cli->document = json_pack("{so}", "examples", examples_list());
    json_each (example, json_object_get(cli->document, "examples")) {
        const char *request = json_text(example, "request");
        cli_print(cli, "%-15s%.*s\n", json_text(example, "name"), (int)strcspn(request, "\n"), request);
    }
    return TRUE;
}

static gboolean example(Cli *cli, GError **error)
{
    if (!*cli->arguments)
        return list(cli);
    g_autofree char *name =
        cli_open_workspace(cli, error) ? example_add(cli->config->workspace, *cli->arguments, error) : NULL;
    return name && running_tasks(cli, (const char *[]){name, NULL}, error);
}

const Command command_example = {
    .name = "example",
    .arguments = "[EXAMPLE]",
    .summary = N_("Run an example task, or list them"),
    .most = 1,
    .options = "plan yes",
    .run = example,
};
