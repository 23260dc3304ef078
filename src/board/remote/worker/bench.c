#include "board/remote/worker/bench.h"

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "board/remote/lane.h"
#include "tools/mcp/servers.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

enum {
    KEPT_SECONDS = 7 * 24 * 60 * 60,
};

gboolean bench_set_up(Bench *bench, const Config *config, const Console *console, GError **error)
{
    *bench = (Bench){config, console, models_new(config),
                     g_build_filename(config->workspace, ".cadre", "worker", NULL), .claim = -1};
    if (!files_make_folder(bench->folder, 0700, error))
        return FALSE;
    if ((bench->claim = open(bench->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return fail_errno(error, bench->folder);
    if (flock(bench->claim, LOCK_EX | LOCK_NB) != 0)
        return fail(error, CADRE_ERROR_INPUT, _("`cadre worker` is already running in this workspace."));
    g_autofree char *left_behind = g_build_filename(bench->folder, "steps", NULL);
    return files_remove(left_behind, error);
}

void bench_clear(Bench *bench)
{
    g_clear_pointer(&bench->broker, broker_free);
    models_free(bench->models);
    mcp_stop();
    json_decref(bench->entry);
    g_free(bench->folder);
    if (bench->claim >= 0)
        close(bench->claim);
}

static json_t *labels_of(const Bench *bench)
{
    const Config *config = bench->config;
    json_t *labels =
        json_pack("[s s*]", LABEL_VERSION, *bench->broker->keys.private.id ? LABEL_PRIVATE : NULL);
    json_array_extend(labels, json_object_get(json_object_get(config->settings, "worker"), "labels"));
    for (guint i = 0; i < config->models->len; i++)
        json_array_append_new(
            labels, json_sprintf(LABEL_MODEL "%s", ((const ModelConfig *)config->models->pdata[i])->name));
    const char *name;
    json_t *server;
    json_object_foreach (json_object_get(config->settings, "mcp"), name, server)
        if (json_flag(server, "enabled") && !json_flag(server, "on_workers"))
            json_array_append_new(labels, json_sprintf(LABEL_MCP "%s", name));
    return labels;
}

/* Its id is the same after a restart, so that it takes its own place in the roster. */
json_t *bench_describe(const Bench *bench)
{
    const Keys *keys = &bench->broker->keys;
    const char *name =
        json_text(json_object_get(bench->config->settings, "worker"), "name") ?: g_get_host_name();
    g_autofree char *whole = g_strjoin("\n", name, g_get_host_name(), bench->folder, keys->common.id, NULL);
    g_autofree char *id = hash_text(whole);
    return json_pack("{ss ss so ss si}", "id", id, "name", name, "labels", labels_of(bench), "key",
                     keys_strongest(keys)->id, "slots", (int)models_parallel_steps(bench->models));
}

/* Using a tree sets its time, and a file that is in a tree has a second link. */
static void remove_unused(const Bench *bench, const char *name)
{
    g_autofree char *folder = g_build_filename(bench->folder, name, NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *entry; dir && (entry = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, entry, NULL);
        GStatBuf status;
        if (g_lstat(path, &status) == 0 && time(NULL) - status.st_mtime > KEPT_SECONDS &&
            (S_ISDIR(status.st_mode) || status.st_nlink == 1))
            files_remove(path, NULL);
    }
}

void bench_tidy(const Bench *bench)
{
    remove_unused(bench, "trees");
    remove_unused(bench, "store");
    remove_unused(bench, "tables");
}
