/* cadre status */
#include "board/receipt.h"
#include "board/task_view.h"
#include "board/workspace.h"
#include "cli/summary.h"
#include "cli/terminal.h"
#include "cli/workers.h"
#include "journal/journal.h"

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

static json_t *view_of(const Task *task)
{
    g_autofree char *journal = task_path(task, TASK_JOURNAL);
    return task_view(task, journal_is_busy(journal));
}

/* The receipt of a task that has ended says all that a row does, and saves reading its journal. One damaged
 * journal must not hide the other tasks. */
static void list_task(const Cli *cli, const char *name, json_t *views)
{
    g_autoptr(json_t) receipt = cli->json ? NULL : receipt_read(cli->config->workspace, name);
    if (json_flag(receipt, "delivered")) {
        print_row(cli, name, json_text_or_empty(receipt, "status"), NULL,
                  json_text_or_empty(receipt, "request"));
        return;
    }
    g_autoptr(GError) damage = NULL;
    g_autoptr(Task) task = task_load(cli->config->workspace, name, NULL, &damage);
    json_t *view =
        task ? view_of(task)
             : json_pack("{ss ss ss}", "task", name, "status", STATUS_PAUSED, "reason", damage->message);
    json_array_append_new(views, view);
    print_row(cli, name, json_text(view, "status"), NULL, json_text_or_empty(view, "request"));
    if (!task || json_text(view, "unplaced"))
        cli_print(cli, "  %s\n", json_text(view, "reason"));
}

static void list_tasks(const Cli *cli, json_t *views)
{
    g_auto(GStrv) names = workspace_tasks(cli->config->workspace);
    for (char **name = names; *name; name++)
        list_task(cli, *name, views);
    if (!*names)
        cli_print(cli, _("There are no tasks yet. Make one with `cadre ask REQUEST [FILE...]`.\n"));
}

static gboolean status(Cli *cli, GError **error)
{
    g_autoptr(Task) task = cli->arguments[0] ? cli_load_task(cli, cli->arguments[0], NULL, error) : NULL;
    if (cli->arguments[0] && !task)
        return FALSE;
    json_t *views = json_array();
    cli->document = json_pack("{so}", "tasks", views);
    if (task) {
        json_array_append_new(views, view_of(task));
        print_task(cli, json_array_get(views, 0));
    } else {
        list_tasks(cli, views);
        workers_print(cli);
    }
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
