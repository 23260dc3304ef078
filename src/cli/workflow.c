/* cadre workflow */
#include "base/capped.h"
#include "base/files.h"
#include "base/json5.h"
#include "board/flow/audit.h"
#include "board/flow/collection.h"
#include "board/flow/instance.h"
#include "board/flow/save.h"
#include "board/flow/triggers.h"
#include "board/receipt.h"
#include "board/task_view.h"
#include "board/workspace.h"
#include "cli/running.h"
#include "cli/summary.h"
#include "cli/terminal.h"

enum {
    LARGEST_INPUT_MIB = 64
};

/* A path, or else the name of a template in workflows/. */
static char *template_path(const Cli *cli, const char *given)
{
    g_autofree char *folder = g_build_filename(cli->config->workspace, FLOW_FOLDER, NULL);
    g_autofree char *file = g_strconcat("/", given, ".yaml", NULL);
    g_autoptr(GPtrArray) paths = g_file_test(given, G_FILE_TEST_IS_REGULAR) ? NULL : templates_in(folder);
    for (guint i = 0; paths && i < paths->len; i++)
        if (g_str_has_suffix(paths->pdata[i], file))
            return g_strdup(paths->pdata[i]);
    g_autofree char *inside = g_canonicalize_filename(given, cli->config->workspace);
    return paths && g_file_test(inside, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&inside) : g_strdup(given);
}

static json_t *read_input(const char *given, GError **error)
{
    if (!given || *given != '@')
        return json5_parse(given ?: "{}", NULL, error);
    g_autoptr(GBytes) bytes = capped_read(given + 1, given + 1, LARGEST_INPUT_MIB, error);
    return bytes ? json_from_body(bytes, error) : NULL;
}

static void print_batch(Cli *cli, json_t *instances)
{
    gsize done = 0;
    json_each (instance, instances) {
        const char *status = json_text(instance, "status");
        done += g_str_equal(status, STATUS_DONE);
        if (g_str_equal(status, STATUS_DONE))
            continue;
        cli->status =
            g_str_equal(status, STATUS_WAITING) && cli->status != EXIT_FAILED ? EXIT_WAITING : EXIT_FAILED;
        cli_print(cli, "%zu  %s  %s  %s\n", instance_index + 1, json_text_or_empty(instance, "task"),
                  summary_status(status), json_text_or_empty(instance, "reason"));
    }
    cli_print(cli, _("%zu of %zu instances are done.\n"), done, json_array_size(instances));
    const char *status = cli->status == EXIT_DONE      ? STATUS_DONE
                         : cli->status == EXIT_WAITING ? STATUS_WAITING
                                                       : STATUS_FAILED;
    cli->document = json_pack("{ss sO}", "status", status, "instances", instances);
}

static json_t *absolute_paths(char **paths)
{
    json_t *absolute = json_array();
    for (; *paths; paths++) {
        g_autofree char *path = g_canonicalize_filename(*paths, NULL);
        json_append_text(absolute, path);
    }
    return absolute;
}

static gboolean run(Cli *cli, char **words, GError **error)
{
    g_autoptr(json_t) input = read_input(cli->input, error);
    if (!input) {
        g_prefix_error(error, "--input: ");
        return FALSE;
    }
    g_autofree char *given = template_path(cli, words[0]);
    if (!g_file_test(given, G_FILE_TEST_EXISTS))
        return fail(
            error, CADRE_ERROR_INPUT,
            _("%s is neither a file nor a template in workflows/. `cadre workflow check` lists those."),
            given);
    g_autofree char *path = g_canonicalize_filename(given, NULL);
    gboolean is_batch = json_is_array(input);
    json_t *request =
        json_pack("{ss so so sb sb}", "do", "workflow", "inputs", json_pack(is_batch ? "O" : "[O]", input),
                  "files", absolute_paths(words + 1), "fresh", cli->fresh, "wait", is_batch);
    json_set_text(request, "path", path);
    json_set_text(request, "by", g_get_user_name());
    g_autoptr(json_t) answer = cli_request(cli, request, error);
    json_t *instances = json_object_get(answer, "instances");
    if (answer && is_batch)
        print_batch(cli, instances);
    if (!answer || is_batch)
        return answer != NULL;
    const char *name = json_text(json_array_get(instances, 0), "task");
    if (!json_flag(json_array_get(instances, 0), "is_new"))
        terminal_say(
            _("This input has already started %s. To start another instance all the same, add --fresh.\n"),
            name);
    return running_tasks(cli, (const char *[]){name, NULL}, error);
}

static gboolean check(Cli *cli, char **words, GError **error)
{
    g_autofree char *folder = g_build_filename(cli->config->workspace, FLOW_FOLDER, NULL);
    g_autoptr(GPtrArray) paths = words[0] ? g_ptr_array_new_with_free_func(g_free) : templates_in(folder);
    for (char **given = words; *given; given++)
        g_ptr_array_add(paths, template_path(cli, *given));
    g_autoptr(json_t) mistakes = json_array();
    for (guint i = 0; i < paths->len; i++) {
        g_autoptr(GError) mistake = NULL;
        g_autoptr(json_t) definition = template_read(cli->config, paths->pdata[i], NULL, &mistake);
        json_append_text(mistakes,
                         mistake && !json_has_text(mistakes, mistake->message) ? mistake->message : NULL);
        if (definition)
            cli_print(cli, _("%s is sound.\n"), (const char *)paths->pdata[i]);
    }
    g_autofree char *all = json_join(mistakes, "\n");
    cli->document = json_pack("{ss}", "status", STATUS_DONE);
    if (paths->len == 0)
        return fail(error, CADRE_ERROR_INPUT, _("There is no template in %s."), folder);
    return !*all || fail(error, CADRE_ERROR_INPUT, "%s", all);
}

static gboolean save(Cli *cli, char **words, GError **error)
{
    g_autoptr(Task) task = cli_load_task(cli, words[0], NULL, error);
    if (!task)
        return FALSE;
    const char *name = words[1] ?: task->name;
    g_autofree char *path = collection_new_path(cli->config, name, error);
    if (!path)
        return FALSE;
    g_autofree char *text = template_from_task(task, name, error);
    if (!text || !files_save(path, text, -1, error))
        return FALSE;
    cli_print(cli, _("Saved %s. Run it with `cadre workflow run %s FILE...`.\n"), path, name);
    cli->document = json_pack("{ss ss}", "status", STATUS_DONE, "path", path);
    return TRUE;
}

static void print_audit(const Cli *cli, const json_t *rows)
{
    static const char *const left_out[] = {"workflow", "version", "idempotency_key", NULL};
    json_each (row, rows) {
        for (const char *const *column = audit_columns; *column; column++) {
            const json_t *value = json_object_get(row, *column);
            g_autofree char *text = value && !json_is_null(value) ? value_text(value) : NULL;
            if (text && !g_strv_contains(left_out, *column))
                cli_print(cli, column == audit_columns ? "%.0s%s" : "  %s=%s", *column,
                          g_strdelimit(text, "\n", ' '));
        }
        cli_print(cli, "\n");
    }
}

static gboolean audit(Cli *cli, char **words, GError **error)
{
    g_auto(GStrv) names = words[0] ? g_strdupv(words) : workspace_tasks(cli->config->workspace);
    g_autoptr(json_t) rows = json_array();
    for (char **name = names; *name; name++) {
        g_autoptr(json_t) receipt = words[0] ? NULL : receipt_read(cli->config->workspace, *name);
        if (receipt && !json_text_is(receipt, "kind", flow_way.name))
            continue;
        g_autoptr(json_t) events = NULL;
        g_autoptr(Task) task = cli_load_task(cli, *name, &events, error);
        if (!task)
            return FALSE;
        if (words[0] || task->way == &flow_way)
            audit_add(rows, task->name, events, cli->role);
    }
    cli->document = json_pack("{sO}", "entries", rows);
    if (!cli->mail.output)
        print_audit(cli, rows);
    return !cli->mail.output || audit_save(cli->config, rows, cli->mail.output, error);
}

static const Action actions[] = {
    {"run", "TEMPLATE [FILE...]", N_("Run a workflow"), 1, G_MAXUINT, run},
    {"check", "[TEMPLATE...]", N_("List the templates' mistakes"), 0, G_MAXUINT, check},
    {"save", "TASK [NAME]", N_("Save a finished task as a workflow"), 1, 2, save},
    {"audit", "[TASK...]", N_("List who did and decided what"), 0, G_MAXUINT, audit},
    {0},
};

const Command command_workflow = {
    .name = "workflow",
    .summary = N_("Run, check, save or audit a fixed process"),
    .least = 1,
    .actions = actions,
    .options = "input fresh role output",
    .needs_workspace = TRUE,
    .run = cli_run_action,
};
