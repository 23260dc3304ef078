#include "cli/summary.h"

#include "board/task_view.h"
#include "cli/dialogue.h"

const char *summary_status(const char *status)
{
    static const char *const known[] = {N_("new"),       N_("pending"), N_("running"), N_("waiting"),
                                        N_("paused"),    N_("blocked"), N_("done"),    N_("failed"),
                                        N_("cancelled"), N_("idle"),    NULL};
    return g_strv_contains(known, status) ? _(status) : status;
}

char *summary_usage(const json_t *usage)
{
    GString *line = g_string_new(NULL);
    g_string_printf(line, _("model calls: %d, %.1f s; tokens: %ld read (%ld from cache), %ld written"),
                    (int)json_int(usage, "calls"), (double)json_int(usage, "ms") / 1000,
                    (long)json_int(usage, "prompt"), (long)json_int(usage, "cached"),
                    (long)json_int(usage, "generated"));
    if (json_object_get(usage, "cost"))
        g_string_append_printf(line, _("; cost: %.4f"), json_number_value(json_object_get(usage, "cost")));
    if (json_int(usage, "estimated"))
        g_string_append_printf(line, _(" (estimated for %d of the calls)"),
                               (int)json_int(usage, "estimated"));
    return g_string_free(line, FALSE);
}

static gboolean went_well(const json_t *view)
{
    return json_text_is(view, "status", STATUS_DONE) || json_text_is(view, "status", STATUS_IDLE);
}

void summary_print_files(const Cli *cli, const char *task, const json_t *view)
{
    const json_t *files = json_object_get(view, "files");
    if (json_array_size(files))
        cli_print(cli, "%s\n", went_well(view) ? _("Files:") : _("Files so far, not to be relied on:"));
    g_autofree char *here = g_get_current_dir();
    g_autofree char *prefix = g_strconcat(here, "/", NULL);
    json_each (file, files) {
        const char *name = json_string_value(file);
        g_autofree char *path = json_text(view, "folder")
                                    ? g_build_filename(json_text(view, "folder"), strchr(name, '/'), NULL)
                                    : g_build_filename(cli->config->workspace, "tasks", task, name, NULL);
        cli_print(cli, "  %s\n", g_str_has_prefix(path, prefix) ? path + strlen(prefix) : path);
    }
}

static void print_next(const Cli *cli, const json_t *view)
{
    const char *name = json_text(view, "task");
    if (json_text_is(view, "status", STATUS_FAILED) || json_text_is(view, "status", STATUS_CANCELLED))
        cli_print(cli, _("See what happened with `cadre log %s`, or try again with `cadre retry %s`.\n"),
                  name, name);
    if (json_flag(json_object_get(view, "project"), "paused"))
        cli_print(cli, _("Its mail waits until `cadre resume %s`.\n"), name);
    else if (json_text_is(view, "status", STATUS_PAUSED))
        cli_print(cli, _("Nothing is lost. Go on with `cadre run %s`.\n"), name);
    json_each (question, json_object_get(view, "approvals"))
        dialogue_print_waiting(cli, question);
}

void summary_print(const Cli *cli, const json_t *view)
{
    if (went_well(view) && !text_is_blank(json_text(view, "result")))
        cli_print(cli, "%s\n\n", json_text(view, "result"));
    json_each (note, json_object_get(view, "notes"))
        cli_print(cli, _("Note: %s\n"), json_string_value(note));
    cli_print(cli, "%s: %s\n", json_text(view, "task"), summary_status(json_text(view, "status")));
    summary_print_files(cli, json_text(view, "task"), view);
    g_autofree char *usage = summary_usage(json_object_get(view, "usage"));
    if (json_int(json_object_get(view, "usage"), "calls"))
        cli_print(cli, "%s\n", usage);
    print_next(cli, view);
}
