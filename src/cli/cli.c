#include "cli/cli.h"

#include "board/workspace.h"
#include "cli/progress.h"
#include "cli/terminal.h"
#include "tools/registry.h"

gboolean cli_run_action(Cli *cli, GError **error)
{
    return cli->action->run(cli, cli->arguments + 1, error);
}

gboolean cli_open_workspace(Cli *cli, GError **error)
{
    g_autofree char *workspace = workspace_find(cli->directory, error);
    cli->config = workspace ? config_load(workspace, tool_names(), error) : NULL;
    cli->host = cli->config ? host_new(cli->config) : NULL;
    return cli->host != NULL;
}

json_t *cli_request(Cli *cli, json_t *request, GError **error)
{
    g_autoptr(Progress) progress = progress_new(json_array_size(json_object_get(request, "tasks")) > 1);
    return host_request(cli->host, request, &(Listener){progress_hear, progress}, error);
}

char *cli_task_name(const Cli *cli, const char *given, GError **error)
{
    return workspace_find_task(cli->config->workspace, given, error);
}

Task *cli_load_task(const Cli *cli, const char *given, json_t **events, GError **error)
{
    g_autofree char *name = cli_task_name(cli, given, error);
    return name ? task_load(cli->config->workspace, name, events, error) : NULL;
}

void cli_print(const Cli *cli, const char *format, ...)
{
    if (cli->json)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    terminal_write(stdout, text);
}
