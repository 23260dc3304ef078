/* cadre doctor. It starts no model and contacts no server. */
#include "base/hardware.h"
#include "board/remote/fleet.h"
#include "cli/cli.h"
#include "cli/terminal.h"
#include "model/catalogue.h"
#include "model/gguf.h"
#include "model/installed.h"
#include "tools/sandbox.h"

#include <glib/gstdio.h>

#define GIB 1073741824.0

enum {
    VERSION_SECONDS = 60,
    LABEL_WIDTH = 10,
};

/* Each check returns what it found, owned by the caller, or NULL with the problem and its fix. */
typedef char *(*Check)(Cli *cli, GError **error);

/* The settings to check the engine by when the workspace's cannot be had. */
static const Config *config_or_defaults(const Cli *cli)
{
    static const Config defaults = {0};
    return cli->config ? cli->config : &defaults;
}

static char *check_config(Cli *cli, GError **error)
{
    return cli_open_workspace(cli, error) ? g_strdup(cli->config->workspace) : NULL;
}

static char *check_engine(Cli *cli, GError **error)
{
    g_autofree char *server = installed_server(config_or_defaults(cli), error);
    Process process = {.argv = (const char *[]){server, "--version", NULL},
                       .merge_errors = TRUE,
                       .deadline = g_get_monotonic_time() + VERSION_SECONDS * G_TIME_SPAN_SECOND};
    g_autoptr(ProcessResult) result = server ? process_run(&process, error) : NULL;
    if (!result)
        return NULL;
    const char *version = strstr(result->output->str, "version:");
    if (process_succeeded(result))
        return version ? g_strdup_printf("%s, %.*s", server, (int)strcspn(version, "\n"), version)
                       : g_strdup(server);
    fail(error, CADRE_ERROR_INPUT, _("%s does not run here. Replace it, or run `cadre engine update`."),
         server);
    return NULL;
}

static char *check_model(Cli *cli, GError **error)
{
    if (!cli->config) {
        fail(error, CADRE_ERROR_INPUT, _("It cannot be checked without a workspace and its settings."));
        return NULL;
    }
    GgufFacts facts;
    g_autofree char *path = installed_model(cli->config, error);
    return path && gguf_inspect(path, &facts, error) ? g_steal_pointer(&path) : NULL;
}

static char *check_memory(Cli *cli, GError **error)
{
    double memory = (double)hardware_memory() / GIB;
    double gpu_memory = (double)hardware_gpu_memory() / GIB;
    g_autofree char *path = cli->config ? installed_model(cli->config, NULL) : NULL;
    GStatBuf model;
    if (path && g_stat(path, &model) == 0 && (double)model.st_size / GIB > memory + gpu_memory) {
        fail(error, CADRE_ERROR_INPUT,
             _("The model takes %.1f GiB, and there is only %.1f GiB. Use a smaller one."),
             (double)model.st_size / GIB, memory + gpu_memory);
        return NULL;
    }
    return gpu_memory > 0
               ? g_strdup_printf(_("%.1f GiB, and %.1f GiB on a graphics card"), memory, gpu_memory)
               : g_strdup_printf(_("%.1f GiB, and no graphics card"), memory);
}

static char *check_sandbox(G_GNUC_UNUSED Cli *cli, GError **error)
{
    g_autoptr(GError) why = NULL;
    if (sandbox_available(&why))
        return g_strdup("bubblewrap");
    fail(error, CADRE_ERROR_INPUT, _("%s Until that is fixed, Cadre asks before it runs any code."),
         why->message);
    return NULL;
}

static char *check_queue(Cli *cli, GError **error)
{
    g_autoptr(Fleet) fleet = fleet_new(cli->config);
    g_autoptr(json_t) view = fleet_view(fleet);
    if (!json_text(view, "trouble"))
        return g_strdup_printf(_("%s; workers: %d"), json_text(view, "url"),
                               (int)json_array_size(json_object_get(view, "workers")));
    fail(error, CADRE_ERROR_INPUT, "%s", json_text(view, "trouble"));
    return NULL;
}

static gboolean has_queue(const Config *config)
{
    return config && json_object_get(config->settings, "queue");
}

/* It has a queue, is no worker, and was given no model for its private tasks. */
static gboolean only_coordinates(const Config *config)
{
    g_autofree char *model = has_queue(config) ? installed_model(config, NULL) : NULL;
    return has_queue(config) && !model && !config->engine.model_path &&
           !json_object_get(config->settings, "worker");
}

static gboolean means_engine(const Config *config, const char *name)
{
    const json_t *alias = json_object_get(json_object_get(config->settings, "alias"), name);
    return g_str_equal(name, ENGINE_MODEL) || json_text_is(alias, "model", ENGINE_MODEL);
}

static gboolean uses_engine(const Config *config)
{
    gboolean used = !config;
    for (guint i = 0; config && i < config->roles->len; i++)
        used |= means_engine(config, ((const Role *)config->roles->pdata[i])->model);
    for (guint i = 0; config && i < config->models->len; i++)
        for (char **name = ((const ModelConfig *)config->models->pdata[i])->fallbacks; *name; name++)
            used |= means_engine(config, *name);
    return used && !only_coordinates(config);
}

static void run_check(Cli *cli, const char *name, Check check)
{
    g_autoptr(GError) problem = NULL;
    g_autofree char *found = check(cli, &problem);
    json_t *outcome = json_pack("{ss sb}", "name", name, "ok", found != NULL);
    json_set_text(outcome, "detail", problem ? problem->message : found);
    json_array_append_new(json_object_get(cli->document, "checks"), outcome);
    g_autofree char *label = terminal_fit(_(name), LABEL_WIDTH);
    cli_print(cli, "%s %s%s\n", found ? "✓" : "✗", label, json_text(outcome, "detail"));
    if (!found)
        cli->status = EXIT_FAILED;
}

static gboolean doctor(Cli *cli, G_GNUC_UNUSED GError **error)
{
    static const struct {
        const char *name;
        Check check;
        gboolean is_for_engine;
    } checks[] = {
        {N_("config"), check_config, FALSE},   {N_("engine"), check_engine, TRUE},
        {N_("model"), check_model, TRUE},      {N_("memory"), check_memory, FALSE},
        {N_("sandbox"), check_sandbox, FALSE},
    };
    const CatalogueEntry *best = catalogue_recommend(hardware_memory(), hardware_gpu_memory());
    cli->document = json_pack("{s[] ss}", "checks", "recommended", best->name);
    for (gsize i = 0; i < G_N_ELEMENTS(checks); i++)
        if (!checks[i].is_for_engine || uses_engine(cli->config))
            run_check(cli, checks[i].name, checks[i].check);
    if (has_queue(cli->config))
        run_check(cli, N_("queue"), check_queue);
    json_object_set_new(cli->document, "ok", json_boolean(cli->status == EXIT_DONE));
    cli_print(cli, _("The best model for this machine is %s (%.1f GB): `cadre model pull %s`.\n"), best->name,
              best->gigabytes, best->name);
    return TRUE;
}

const Command command_doctor = {
    .name = "doctor",
    .summary = N_("Check the engine, the sandbox and the memory"),
    .run = doctor,
};
