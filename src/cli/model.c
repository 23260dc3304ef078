/* cadre model pull, cadre model list */
#include "base/hardware.h"
#include "cli/cli.h"
#include "cli/terminal.h"
#include "model/engine_get.h"
#include "model/installed.h"
#include "model/pull.h"

#include <unistd.h>

#define QUIET_SIZE (10 << 20)

typedef struct {
    int step;  /* the percentages that are shown are multiples of this */
    int shown; /* the last of them */
} Meter;

static void show_progress(const char *file, gint64 done, gint64 size, gpointer data)
{
    Meter *meter = data;
    if (!file)
        terminal_say(_("Converting the model, which takes a minute or two.\n"));
    if (size < QUIET_SIZE)
        return;
    int percent = (int)(100.0 * (double)done / (double)size) / meter->step * meter->step;
    if (percent == meter->shown)
        return;
    meter->shown = percent;
    g_autofree char *total = g_format_size((guint64)size);
    terminal_say(_("%s: %d%% of %s"), file, percent, total);
    fputc(meter->step == 1 && done < size ? '\r' : '\n', stderr);
}

static gboolean takes_offer(const Cli *cli, const CatalogueEntry *entry)
{
    if (cli->yes || !terminal_can_ask())
        return cli->yes;
    g_autofree char *question =
        g_strdup_printf(_("Get %s (%.1f GB) instead? [Y/n]"), entry->name, entry->gigabytes);
    g_autofree char *answer = terminal_ask(question);
    return answer && (!*answer || g_ascii_tolower(*answer) == 'y');
}

/* Goes down the catalogue for as long as the hub refuses and the user agrees. */
static char *pull_or_next(const Cli *cli, const CatalogueEntry **entry, GError **error)
{
    for (;;) {
        Meter meter = {.step = isatty(STDERR_FILENO) ? 1 : 10, .shown = -1};
        Hub hub = {.progress = show_progress, .data = &meter};
        g_autoptr(GError) cause = NULL;
        terminal_say(_("Getting %s from %s.\n"), (*entry)->name, (*entry)->repository);
        char *path = pull_model(cli->config, *entry, &hub, &cause);
        if (path)
            return path;
        *entry = hub.refused ? catalogue_next(*entry, hardware_memory(), hardware_gpu_memory()) : NULL;
        if (!*entry) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
        terminal_say("%s\n", cause->message);
        if (!takes_offer(cli, *entry)) {
            fail(error, CADRE_ERROR_FAILED,
                 _("No model was downloaded. The next best is `cadre model pull %s`; --yes takes each next "
                   "one "
                   "without asking."),
                 (*entry)->name);
            return NULL;
        }
    }
}

/* A model may be for an engine that is yet to come, so a failure here stops nothing. */
static void get_engine(void)
{
    g_autoptr(GError) error = NULL;
    terminal_say(_("Getting the engine, llama.cpp.\n"));
    if (!engine_get(FALSE, NULL, &error))
        terminal_say("%s\n", error->message);
}

static gboolean pull(Cli *cli, char **words, GError **error)
{
    const CatalogueEntry *entry = words[0] ? catalogue_find(words[0], error)
                                           : catalogue_recommend(hardware_memory(), hardware_gpu_memory());
    if (!entry)
        return FALSE;
    if (engine_is_missing(cli->config))
        get_engine();
    g_autofree char *path = pull_or_next(cli, &entry, error);
    if (!path)
        return FALSE;
    g_autofree char *chosen = installed_model(cli->config, NULL);
    gboolean is_chosen = g_strcmp0(chosen, path) == 0;
    cli->document = json_pack("{ss sb}", "model", entry->name, "in_use", is_chosen);
    json_set_text(cli->document, "path", path);
    cli_print(cli, _("%s is ready.\n"), path);
    if (!is_chosen)
        cli_print(cli, _("To use it, set this under [engine] in config.toml: model_path = \"models/%s\"\n"),
                  entry->file);
    return TRUE;
}

static json_t *list_catalogue(const Cli *cli)
{
    json_t *entries = catalogue_listing();
    cli_print(cli, _("For `cadre model pull`, best first:\n"));
    json_each (entry, entries)
        cli_print(cli, "  %-14s %5.1f GB  %s%s\n", json_text(entry, "name"),
                  json_number_value(json_object_get(entry, "gigabytes")), json_text(entry, "repository"),
                  json_flag(entry, "recommended") ? _("  (recommended here)") : "");
    return entries;
}

static json_t *list_installed(const Cli *cli)
{
    g_autofree char *folder = installed_models_folder(cli->config);
    json_t *files = installed_listing(cli->config);
    cli_print(cli, json_array_size(files) ? _("In %s:\n") : _("There is no model in %s.\n"), folder);
    json_each (file, files)
        cli_print(cli, "  %s%s\n", json_text(file, "name"), json_flag(file, "in_use") ? _("  (in use)") : "");
    return files;
}

static gboolean list(Cli *cli, G_GNUC_UNUSED char **words, G_GNUC_UNUSED GError **error)
{
    cli->document = json_pack("{so}", "installed", list_installed(cli));
    json_object_set_new(cli->document, "catalogue", list_catalogue(cli));
    return TRUE;
}

static const Action actions[] = {
    {"pull", "[MODEL]", N_("Download a model, by default the best for this machine"), 0, 1, pull},
    {"list", NULL, N_("List the workspace's models and the catalogue"), 0, 0, list},
    {0},
};

const Command command_model = {
    .name = "model",
    .summary = N_("Download a model, or list the models"),
    .least = 1,
    .actions = actions,
    .options = "yes",
    .needs_workspace = TRUE,
    .run = cli_run_action,
};
