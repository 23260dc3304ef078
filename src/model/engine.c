#include "model/engine.h"

#include "base/error.h"
#include "base/files.h"
#include "base/hardware.h"
#include "base/http.h"
#include "base/phrases.h"
#include "base/process.h"
#include "model/gguf.h"
#include "model/installed.h"
#include "model/queue.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/wait.h>

enum {
    GPU_SLOTS = 4,
    LOAD_SECONDS = 900,
    HEALTH_SECONDS = 5,
    HEALTH_INTERVAL_MS = 10,
    DYING_MS = 1000, /* between its sockets' closing and its end */
    CACHE_SHARE = 6, /* saved prompts may add one part in this many to the engine's memory */
    EMBEDDING_WINDOW = 2048,
};

struct Engine {
    const Config *_Atomic config;
    EngineJob job;
    char *run_folder;
    char *prefix_folder;
    _Atomic gint64 model_time;
    char *socket;
    char *log;
    Queue *lock; /* guards the members below */
    const Config *started_with;
    Child *child;
    guint life;
};

Engine *engine_new(const Config *config, EngineJob job)
{
    const char *suffix = job == ENGINE_EMBEDS ? "-embedding" : "";
    Engine *engine = g_new0(Engine, 1);
    engine->config = config;
    engine->job = job;
    engine->run_folder = g_build_filename(config->workspace, ".cadre", "run", NULL);
    engine->prefix_folder = g_build_filename(config->workspace, ".cadre", "prefixes", NULL);
    engine->socket = g_strdup_printf("%s/engine-%d%s.sock", engine->run_folder, getpid(), suffix);
    engine->log = g_strdup_printf("%s/.cadre/engine%s.log", config->workspace, suffix);
    engine->lock = queue_new(ONE_AT_A_TIME);
    return engine;
}

static void stop(Engine *engine)
{
    g_clear_pointer(&engine->child, child_stop);
    g_unlink(engine->socket);
}

void engine_free(Engine *engine)
{
    stop(engine);
    queue_free(engine->lock);
    g_free(engine->run_folder);
    g_free(engine->prefix_folder);
    g_free(engine->socket);
    g_free(engine->log);
    g_free(engine);
}

gboolean engine_settings_equal(const Config *a, const Config *b)
{
    const json_t *first = json_object_get(a->settings, "engine"),
                 *second = json_object_get(b->settings, "engine");
    return first == second || json_equal(first, second);
}

void engine_reconfigure(Engine *engine, const Config *config)
{
    engine->config = config;
}

char *engine_model(const Engine *engine, GError **error)
{
    return engine->job == ENGINE_EMBEDS ? installed_embedder(engine->config)
                                        : installed_model(engine->config, error);
}

const char *engine_socket(const Engine *engine)
{
    return engine->socket;
}

const char *engine_prefix_folder(const Engine *engine)
{
    return engine->prefix_folder;
}

gint64 engine_model_time(const Engine *engine)
{
    return engine->model_time;
}

guint engine_slots(const Config *config)
{
    return config->engine.gpu_layers && hardware_has_gpu() ? GPU_SLOTS : 1;
}

/* A text must fit in one batch. The card's memory is left to the model that chats. */
static GStrv build_embedding_command(const Engine *engine, const char *server, const char *model,
                                     guint32 trained_window)
{
    const char *window =
        NUMBER_TEXT(trained_window ? MIN(trained_window, EMBEDDING_WINDOW) : EMBEDDING_WINDOW);
    g_autofree char *socket = g_path_get_basename(engine->socket);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, server, "-m", model, "--host", socket, "--embeddings", "-c", window,
                            "-b", window, "-ub", window, "-np", "1", "-ngl", "0", "--no-webui", "--no-warmup",
                            NULL);
    if (engine->config->engine.threads)
        g_strv_builder_add_many(command, "-t", NUMBER_TEXT(engine->config->engine.threads), NULL);
    return g_strv_builder_end(command);
}

guint32 engine_window(const Config *config, guint32 trained_window)
{
    return MIN((guint32)config->engine.context_length, trained_window ? trained_window : G_MAXUINT32);
}

static GStrv build_command(const Engine *engine, const char *server, const char *model,
                           guint32 trained_window)
{
    const EngineConfig *settings = &engine->config->engine;
    guint32 window = engine_window(engine->config, trained_window);
    guint slots = engine_slots(engine->config);
    g_autofree char *socket = g_path_get_basename(engine->socket);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add_many(command, server, "-m", model, "--host", socket, "-c", NUMBER_TEXT(window), "-np",
                            NUMBER_TEXT(slots), "--jinja", "--no-webui", "--no-warmup", NULL);
    /* With no similarity rule, a prompt that leaves the slot is always saved, so roles keep their prefixes.
     */
    if (slots == 1)
        g_strv_builder_add_many(command, "-sps", "0", "--slot-save-path", "../prefixes/", NULL);
    else
        g_strv_builder_add(command, "--kv-unified");
    /* Progress is reported once a batch, and the engine computes 512 tokens at a time anyway. */
    if (slots == 1)
        g_strv_builder_add_many(command, "-b", "512", NULL);
    g_autofree char *projector =
        config_path(engine->config->workspace,
                    json_text(json_object_get(engine->config->settings, "engine"), "vision_path"));
    if (projector)
        g_strv_builder_add_many(command, "--mmproj", projector, NULL);
    if (settings->gpu_layers >= 0)
        g_strv_builder_add_many(command, "-ngl", NUMBER_TEXT(settings->gpu_layers), NULL);
    if (settings->threads)
        g_strv_builder_add_many(command, "-t", NUMBER_TEXT(settings->threads), NULL);
    return g_strv_builder_end(command);
}

/* Only what finds libraries and chooses devices: no keys, proxies or LLAMA_ARG_* of the user's. */
static GStrv build_environment(guint64 memory)
{
    const char *kept =
        "^(PATH=|HOME=|LD_LIBRARY_PATH=|XDG_CACHE_HOME=|(CUDA|GGML|HIP|HSA|ROCR|VK|ONEAPI|OMP)_)";
    g_auto(GStrv) inherited = g_get_environ();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **variable = inherited; *variable; variable++)
        if (g_utf8_validate(*variable, -1, NULL) && g_regex_match_simple(kept, *variable, 0, 0))
            g_strv_builder_add(builder, *variable);
    /* As variables, because older builds refuse the flags. Text that repeats the prompt, such as a file with
     * one change, is guessed ahead and checked in a batch. */
    g_strv_builder_add(builder, "LLAMA_ARG_SPEC_TYPE=ngram-mod");
    guint64 cache_mib = MIN(memory / CACHE_SHARE, hardware_memory() / 8) >> 20;
    return g_environ_setenv(g_strv_builder_end(builder), "LLAMA_ARG_CACHE_RAM", NUMBER_TEXT(cache_mib), TRUE);
}

static void remove_dead_sockets(const char *run_folder)
{
    g_autoptr(GDir) folder = g_dir_open(run_folder, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (!g_str_has_prefix(name, "engine-"))
            continue;
        pid_t owner = (pid_t)g_ascii_strtoull(name + strlen("engine-"), NULL, 10);
        g_autofree char *path = g_build_filename(run_folder, name, NULL);
        if (kill(owner, 0) != 0)
            g_unlink(path);
    }
}

static gboolean spawn(Engine *engine, const char *model, GError **error)
{
    GgufFacts facts;
    if (!gguf_inspect(model, &facts, error))
        return FALSE;
    GStatBuf status;
    engine->model_time = g_stat(model, &status) == 0 ? status.st_mtime : 0;
    g_autofree char *server = installed_server(engine->config, error);
    if (!server || !files_make_folder(engine->run_folder, 0700, error) ||
        !files_make_folder(engine->prefix_folder, 0700, error))
        return FALSE;
    if (g_chmod(engine->run_folder, 0700) != 0)
        return fail_errno(error, engine->run_folder);
    remove_dead_sockets(engine->run_folder);
    /* A restart keeps the log of what went wrong. */
    int flags = O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | (engine->life ? 0 : O_TRUNC);
    g_auto(Fd) log = open(engine->log, flags, 0600);
    if (log < 0)
        return fail_errno(error, engine->log);
    g_auto(GStrv) command = (engine->job == ENGINE_EMBEDS ? build_embedding_command : build_command)(
        engine, server, model, facts.window);
    g_auto(GStrv) environment =
        build_environment(gguf_memory(&facts, engine_window(engine->config, facts.window)));
    Process process = {.argv = (const char *const *)command,
                       .environment = (const char *const *)environment,
                       .folder = engine->run_folder};
    engine->child = child_start(&process, log, error);
    return engine->child != NULL;
}

static gboolean explain_exit(const Engine *engine, const char *model, GError **error)
{
    g_autofree char *bytes = NULL;
    g_file_get_contents(engine->log, &bytes, NULL, NULL);
    g_autofree char *log = g_utf8_make_valid(bytes ? bytes : "", -1);
    if (g_regex_match_simple("out of memory|(failed|unable) to allocate", log, G_REGEX_CASELESS, 0))
        return fail(
            error, CADRE_ERROR_INPUT,
            _("There is not enough memory for %s. Lower context_length or gpu_layers in config.toml, or "
              "use the model that `cadre doctor` recommends."),
            model);
    if (g_regex_match_simple("(error loading|failed to load) model", log, G_REGEX_CASELESS, 0))
        return fail(error, CADRE_ERROR_INPUT,
                    _("%s is corrupt, incomplete or too new for this engine. Delete it and run `cadre model "
                      "pull`. The details are in %s."),
                    model, engine->log);
    return fail(error, CADRE_ERROR_INPUT,
                _("The engine stopped while loading %s. The details are in %s; `cadre doctor` checks the "
                  "engine and the memory."),
                model, engine->log);
}

static gboolean is_healthy(const Engine *engine, GCancellable *cancel)
{
    HttpRequest request = {.url = "http://localhost/health",
                           .socket = engine->socket,
                           .direct = TRUE,
                           .total_seconds = HEALTH_SECONDS,
                           .cancel = cancel};
    g_auto(HttpResponse) response = {0};
    return http_send(&request, &response, NULL) && http_status_is_success(response.status);
}

static gboolean wait_until_ready(const Engine *engine, const char *model, GCancellable *cancel,
                                 GError **error)
{
    gint64 deadline = g_get_monotonic_time() + LOAD_SECONDS * G_TIME_SPAN_SECOND;
    while (!is_healthy(engine, cancel)) {
        if (!not_cancelled(cancel, error))
            return FALSE;
        if (child_ended(engine->child, HEALTH_INTERVAL_MS, NULL))
            return explain_exit(engine, model, error);
        if (g_get_monotonic_time() > deadline)
            return fail(error, CADRE_ERROR_FAILED, _("The engine did not load %s in %d seconds. See %s."),
                        model, LOAD_SECONDS, engine->log);
    }
    return TRUE;
}

guint engine_ensure(Engine *engine, GCancellable *cancel, GError **error)
{
    g_autoptr(Seat) lock = queue_enter(engine->lock, 0, cancel, error);
    if (!lock)
        return 0;
    if (engine->child && !child_ended(engine->child, 0, NULL) &&
        engine_settings_equal(engine->started_with, engine->config))
        return engine->life;
    stop(engine);
    engine->started_with = engine->config;
    g_autofree char *model = engine_model(engine, error);
    if (model && spawn(engine, model, error) && wait_until_ready(engine, model, cancel, error))
        return ++engine->life;
    stop(engine);
    return 0;
}

static char *cause_of_death(const Engine *engine)
{
    int status;
    if (!engine->child || !child_ended(engine->child, DYING_MS, &status))
        return NULL;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
        return g_strdup_printf(_("The engine was killed, as happens when memory runs out. Its log is %s."),
                               engine->log);
    return g_strdup_printf(_("The engine crashed. The details are in %s."), engine->log);
}

char *engine_discard(Engine *engine, guint life)
{
    G_GNUC_UNUSED g_autoptr(Seat) lock = queue_enter(engine->lock, 0, NULL, NULL);
    if (engine->life != life)
        return NULL;
    char *cause = cause_of_death(engine);
    stop(engine);
    return cause;
}
