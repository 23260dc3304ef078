/* cadre usage */
#include "board/spending.h"
#include "board/task_view.h"
#include "cli/summary.h"
#include "cli/terminal.h"

static void print_line(const Cli *cli, const char *name, const json_t *usage)
{
    g_autofree char *padded = terminal_fit(*name ? name : "-", MAX(18, strlen(name)));
    g_autofree char *line = summary_usage(usage);
    cli_print(cli, "  %s  %s\n", padded, line);
}

static void add_breakdown(Cli *cli, const json_t *events, const char *key, const char *heading)
{
    json_t *totals = usage_by(events, key);
    json_object_set_new(cli->document, key, totals);
    if (json_object_size(totals))
        cli_print(cli, "%s\n", heading);
    const char *name;
    json_t *usage;
    json_object_foreach (totals, name, usage)
        print_line(cli, name, usage);
}

static json_t *read_events(const Cli *cli, GError **error)
{
    if (!cli->arguments[0])
        return spending_read(cli->config->workspace, error);
    json_t *events = NULL;
    g_autoptr(Task) task = cli_load_task(cli, cli->arguments[0], &events, error);
    return task ? events : NULL;
}

static gboolean usage(Cli *cli, GError **error)
{
    g_autoptr(json_t) events = read_events(cli, error);
    if (!events)
        return FALSE;
    json_t *total = json_object();
    usage_add(total, NULL);
    json_each (event, events) {
        g_autofree char *day = spending_day(event);
        json_set_text(event, "day", day);
        usage_add(total, event);
    }
    cli->document = json_pack("{so}", "total", total);
    add_breakdown(cli, events, "day", _("By day:"));
    add_breakdown(cli, events, cli->arguments[0] ? "step" : "task",
                  cli->arguments[0] ? _("By step:") : _("By task:"));
    add_breakdown(cli, events, "role", _("By role:"));
    add_breakdown(cli, events, "model", _("By model:"));
    g_autofree char *line = summary_usage(total);
    cli_print(cli, _("In all, %s\n"), line);
    return TRUE;
}

const Command command_usage = {
    .name = "usage",
    .arguments = "[TASK]",
    .summary = N_("Show model calls, tokens, time and money"),
    .most = 1,
    .needs_workspace = TRUE,
    .run = usage,
};
