/* cadre mcp, cadre mcp list */
#include "cli/mcp/session.h"
#include "cli/terminal.h"
#include "tools/levels.h"
#include "tools/mcp/servers.h"

static json_t *roles_with(const Config *config, const Tool *tool)
{
    json_t *names = json_array();
    for (guint i = 0; i < config->roles->len; i++)
        if (role_has_tool(config->roles->pdata[i], tool->name))
            json_append_text(names, ((const Role *)config->roles->pdata[i])->name);
    return names;
}

static json_t *describe(const Config *config, const Tool *tool)
{
    return json_pack("{ss ss ss so so}", "name", tool->name, "level",
                     level_name(level_configured(config, tool->name, tool->level)), "description",
                     tool->description, "roles", roles_with(config, tool), "schema",
                     json_loads(tool->schema, 0, NULL));
}

static void print_tool(const Cli *cli, const json_t *tool)
{
    g_autofree char *roles = json_join(json_object_get(tool, "roles"), ", ");
    g_autofree char *start = terminal_fit(json_text(tool, "description"), 100);
    cli_print(cli, "%s  [%s]  %s\n    %s\n", json_text(tool, "name"), json_text(tool, "level"),
              *roles ? roles : _("no role has it"), g_strchomp(start));
}

static gboolean list(Cli *cli, G_GNUC_UNUSED char **words, GError **error)
{
    Desk desk = {.config = cli->config};
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    mcp_add_tools(&desk, NULL, found);
    json_t *tools = json_array();
    for (guint i = 0; i < found->len; i++)
        json_array_append_new(tools, describe(cli->config, found->pdata[i]));
    g_autofree char *trouble = mcp_trouble(&desk, NULL);
    mcp_stop();
    cli->document = json_pack("{so}", "tools", tools);
    json_each (tool, tools)
        print_tool(cli, tool);
    if (!trouble && json_array_size(tools) == 0)
        cli_print(cli, _("There are no MCP tools. Add a server under [mcp.NAME] in config.toml.\n"));
    return !trouble || fail(error, CADRE_ERROR_FAILED, "%s", trouble);
}

static gboolean mcp(Cli *cli, GError **error)
{
    if (cli->action)
        return cli_run_action(cli, error);
    if (cli->json)
        return fail(error, CADRE_ERROR_INPUT, _("Usage: cadre %s %s"), "mcp", "[list]");
    if (terminal_can_ask())
        terminal_say(_("This command is for an MCP client to start. Press Ctrl-D to leave.\n"));
    return session_serve(cli, error);
}

static const Action actions[] = {
    {"list", NULL, N_("List your MCP servers' tools"), 0, 0, list},
    {0},
};

const Command command_mcp = {
    .name = "mcp",
    .summary = N_("Serve the team over MCP, or list your MCP servers' tools"),
    .actions = actions,
    .needs_workspace = TRUE,
    .run = mcp,
};
