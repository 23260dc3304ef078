/* cadre worker, and the list of workers in cadre status */
#include "board/remote/worker/worker.h"

#include "board/remote/fleet.h"
#include "cli/terminal.h"
#include "cli/workers.h"

static void print_worker(const Cli *cli, const json_t *worker)
{
    const char *name = json_text(worker, "name");
    g_autofree char *padded = terminal_fit(name, MAX(14, strlen(name)));
    g_autofree char *labels = json_join(json_object_get(worker, "labels"), ", ");
    g_autofree char *load =
        g_strdup_printf(_("%d of %d busy"), (int)json_int(worker, "busy"), (int)json_int(worker, "slots"));
    g_autofree char *rest =
        g_strjoin("  ", load, labels, json_flag(worker, "private") ? _("(takes private tasks)") : NULL, NULL);
    cli_print(cli, "%s  %s\n", padded, g_strchomp(rest));
}

void workers_print(Cli *cli)
{
    g_autoptr(Fleet) fleet = fleet_new(cli->config);
    if (!fleet)
        return;
    json_t *view = fleet_view(fleet);
    json_object_set_new(cli->document, "queue", view);
    cli_print(cli, _("\nWorkers at %s:\n"), json_text(view, "url"));
    json_each (worker, json_object_get(view, "workers"))
        print_worker(cli, worker);
    if (json_text(view, "trouble"))
        cli_print(cli, "%s\n", json_text(view, "trouble"));
    else if (json_array_size(json_object_get(view, "workers")) == 0)
        cli_print(cli, "%s\n", _("None is connected. Start one with `cadre worker`."));
    if (json_int(view, "strangers"))
        cli_print(cli, _("Workers with another key, which take nothing from here: %d\n"),
                  (int)json_int(view, "strangers"));
}

static gboolean work(Cli *cli, GError **error)
{
    terminal_catch_interrupts();
    cli->document = json_pack("{ss}", "status", "done");
    return worker_run(cli->config, &(Console){terminal_is_interrupted, terminal_say}, error);
}

const Command command_worker = {
    .name = "worker",
    .summary = N_("Take steps from another machine's queue"),
    .needs_workspace = TRUE,
    .run = work,
};
