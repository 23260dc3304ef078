/* cadre status */
#include "cli/summary.h"
#include "cli/terminal.h"
#include "cli/workers.h"

static void print_row(const Cli *cli, const char *name, const char *status, const char *role,
                      const char *text)
{
    g_autofree char *padded_name = terminal_fit(name, MAX(14, strlen(name)));
    g_autofree char *padded_status = terminal_fit(summary_status(status), 10);
    g_autofree char *start = terminal_fit(text, 60);
    cli_print(cli, "%s  %s%-*s%s\n", padded_name, padded_status, role ? 15 : 0, role ? role : "",
              g_strchomp(start));
}

/* A part has its step's brief, so its file says more. */
static const char *step_subject(const json_t *step)
{
    const char *file = json_string_value(json_array_get(json_object_get(step, "inputs"), 0));
    return json_text(step, "part_of") ? (file ? file : "") : json_text_or_empty(step, "brief");
}

static void print_step(const Cli *cli, const json_t *step)
{
    const char *worker = json_text(step, "worker");
    g_autofree char *placed = worker ? g_strdup_printf("[%s] %s", worker, step_subject(step)) : NULL;
    print_row(cli, json_text(step, "id"), json_text(step, "state"), json_text(step, "role"),
              placed ?: step_subject(step));
}

static void print_task(const Cli *cli, const json_t *view)
{
    json_each (step, json_object_get(view, "steps"))
        if (!json_text_is(step, "kind", KIND_TOOL))
            print_step(cli, step);
    if (json_array_size(json_object_get(view, "steps")))
        cli_print(cli, "\n");
    if (json_text(view, "reason"))
        cli_print(cli, "%s\n", json_text(view, "reason"));
    summary_print(cli, view);
}

static gboolean status(Cli *cli, GError **error)
{
    json_t *views = cli_task_views(cli, (const char *const *)cli->arguments, error);
    if (!views)
        return FALSE;
    cli->document = json_pack("{so}", "tasks", views);
    json_each (view, views) {
        if (cli->arguments[0])
            print_task(cli, view);
        else
            print_row(cli, json_text(view, "task"), json_text(view, "status"), NULL,
                      json_text_or_empty(view, "request"));
        /* Only a task whose journal cannot be read has no steps to list. */
        if (!json_object_get(view, "steps") || (!cli->arguments[0] && json_text(view, "unplaced")))
            cli_print(cli, "  %s\n", json_text(view, "reason"));
    }
    if (json_array_size(views) == 0)
        cli_print(cli, _("There are no tasks yet. Make one with `cadre ask REQUEST [FILE...]`.\n"));
    if (!cli->arguments[0])
        workers_print(cli);
    return TRUE;
}

const Command command_status = {
    .name = "status",
    .arguments = "[TASK]",
    .summary = N_("Show every task, or one task's steps"),
    .most = 1,
    .needs_workspace = TRUE,
    .run = status,
};
