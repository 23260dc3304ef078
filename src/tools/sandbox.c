/* Each run has a scratch folder that holds its tmp/ and, without bubblewrap, its work/. In the sandbox those
 * are /tmp and /work, so "../tmp" is the same place either way. */
#include "tools/sandbox.h"

#include "base/error.h"
#include "base/files.h"
#include "tools/sandbox_watch.h"

#include <glib/gstdio.h>

#define ARGUMENTS(...) ((const char *[]){__VA_ARGS__, NULL})

// clang-format off
static const char *walls[] = {
    "bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--as-pid-1",
    "--cap-drop", "ALL", "--hostname", "sandbox",
    "--proc", "/proc", "--dev", "/dev", "--dir", "/work", "--chdir", "/work", NULL,
};

static const char *const system_paths[] = {
    "/usr", "/bin", "/lib", "/lib64",
    "/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime", "/etc/matplotlibrc",
};

/* The shell is process 1, so bubblewrap ends only after all the others have. The kernel counts processes
 * for each user namespace, so that limit is set from inside. */
static const char *entry[] = {
    "--remount-ro", "/dev", "--remount-ro", "/",
    "/bin/sh", "-c", "\"$@\"; exit $?", "sandbox", "prlimit", NULL,
};

/* Each BLAS thread reserves memory that counts against the limit. */
static const char *fixed_environment[] = {
    "PATH=/usr/local/bin:/usr/bin:/bin", "LANG=C.UTF-8", "PYTHONUNBUFFERED=1", "MPLBACKEND=Agg",
    "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1", NULL,
};
// clang-format on

static GStrvBuilder *open_walls(void)
{
    GStrvBuilder *argv = g_strv_builder_new();
    g_strv_builder_addv(argv, walls);
    for (gsize i = 0; i < G_N_ELEMENTS(system_paths); i++)
        g_strv_builder_addv(argv, ARGUMENTS("--ro-bind-try", system_paths[i], system_paths[i]));
    return argv;
}

static GStrv close_walls(GStrvBuilder *argv, const char *program, const char *argument)
{
    g_autofree char *processes = g_strdup_printf("--nproc=%d", SANDBOX_MOST_PROCESSES);
    g_strv_builder_addv(argv, entry);
    g_strv_builder_addv(argv, ARGUMENTS(processes, program, argument));
    return g_strv_builder_end(argv);
}

/* Returns why there is no sandbox, or NULL. */
static gpointer probe(G_GNUC_UNUSED gpointer unused)
{
    g_autoptr(GStrvBuilder) builder = open_walls();
    g_auto(GStrv) argv = close_walls(builder, "true", NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(ProcessResult) result =
        process_run(&(Process){.argv = (const char *const *)argv,
                               .environment = fixed_environment,
                               .deadline = g_get_monotonic_time() + G_TIME_SPAN_MINUTE},
                    &error);
    if (!result)
        return g_strdup_printf(_("bubblewrap could not be started (%s). Install the bubblewrap package."),
                               error->message);
    if (process_succeeded(result))
        return NULL;
    g_autofree char *said = g_utf8_make_valid(g_strstrip(result->errors->str), -1);
    return g_strdup_printf(_("bubblewrap cannot make a sandbox here (%s). Allow it to use user namespaces."),
                           said);
}

gboolean sandbox_available(GError **why)
{
    static GOnce probed = G_ONCE_INIT;
    const char *problem = g_once(&probed, probe, NULL);
    return !problem || fail(why, CADRE_ERROR_FAILED, "%s", problem);
}

static GStrv confined_command(const Desk *desk, const char *temporary, const char *program, const char *file)
{
    g_autoptr(GStrvBuilder) argv = open_walls();
    g_autofree char *workspace = realpath(desk->config->workspace, NULL);
    if (workspace && g_str_has_prefix(workspace, "/usr/"))
        g_strv_builder_addv(argv, ARGUMENTS("--tmpfs", workspace, "--remount-ro", workspace));
    g_strv_builder_addv(argv, ARGUMENTS("--bind", temporary, "/tmp", "--bind", temporary, "/dev/shm"));
    for (guint i = 0; i < desk->mounts->len; i++) {
        const Mount *mount = desk->mounts->pdata[i];
        g_autofree char *inside = g_build_filename("/work", mount->name, NULL);
        g_strv_builder_addv(argv,
                            ARGUMENTS(mount->writable ? "--bind" : "--ro-bind-try", mount->folder, inside));
    }
    return close_walls(argv, program, file);
}

static gboolean copy_folder(const char *folder, const char *copy, GError **error)
{
    g_autoptr(GPtrArray) files = files_list(folder);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *from = g_build_filename(folder, files->pdata[i], NULL);
        g_autofree char *to = g_build_filename(copy, files->pdata[i], NULL);
        if (!files_copy(from, to, error))
            return FALSE;
        g_chmod(to, 0400);
    }
    return files_make_folder(copy, 0700, error);
}

/* Stands in for the mounts: a link to what may be written, and a copy of what may not. */
static gboolean lay_out(const Mounts *mounts, const char *work, GError **error)
{
    for (guint i = 0; i < mounts->len; i++) {
        const Mount *mount = mounts->pdata[i];
        g_autofree char *path = g_build_filename(work, mount->name, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        if (!files_make_folder(parent, 0700, error) ||
            !(mount->writable ? symlink(mount->folder, path) == 0 || fail_errno(error, path)
                              : copy_folder(mount->folder, path, error)))
            return FALSE;
    }
    return g_chmod(work, 0500) == 0 || fail_errno(error, work);
}

static GStrv environment_with(const char *temporary)
{
    GStrv environment = g_environ_setenv(g_strdupv((char **)fixed_environment), "HOME", temporary, TRUE);
    return g_environ_setenv(environment, "TMPDIR", temporary, TRUE);
}

static ProcessResult *run_in(const char *scratch, const Desk *desk, const Script *script, gint64 deadline,
                             Limit *limit, GError **error)
{
    gboolean confined = sandbox_available(NULL);
    g_autofree char *temporary = g_build_filename(scratch, "tmp", NULL);
    g_autofree char *work = g_build_filename(scratch, "work", NULL);
    g_autofree char *stored = g_build_filename(temporary, script->name, NULL);
    g_autofree char *file = g_build_filename("../tmp", script->name, NULL);
    if (!files_write(stored, script->text, -1, error) || (!confined && !lay_out(desk->mounts, work, error)))
        return NULL;
    g_auto(GStrv) argv = confined ? confined_command(desk, temporary, script->interpreter, file)
                                  : g_strdupv((char **)ARGUMENTS(script->interpreter, file));
    g_auto(GStrv) environment = environment_with(confined ? "/tmp" : temporary);
    Process process = {
        .argv = (const char *const *)argv,
        .environment = (const char *const *)environment,
        .folder = confined ? "/" : work,
        .deadline = deadline,
        .cancel = desk->cancel,
        .merge_errors = TRUE,
    };
    return sandbox_watch(&process, desk, temporary, limit, error);
}

static gboolean prepare(const Desk *desk, const Script *script, char *scratch, GError **error)
{
    if (!g_file_test(script->interpreter, G_FILE_TEST_IS_EXECUTABLE))
        return fail(error, CADRE_ERROR_FAILED, "%s is not installed. Use another tool.", script->interpreter);
    for (guint i = 0; i < desk->mounts->len; i++) {
        const Mount *mount = desk->mounts->pdata[i];
        if (mount->writable && !files_make_folder(mount->folder, 0777, error))
            return FALSE;
    }
    return files_make_folder(desk->reading.cache, 0700, error) &&
           (g_mkdtemp(scratch) || fail_errno(error, scratch));
}

ProcessResult *sandbox_run(const Desk *desk, const Script *script, gint64 deadline, Limit *limit,
                           GError **error)
{
    /* In the workspace, so that what a crash leaves behind stays with the data that it came from. */
    g_autofree char *cache = g_canonicalize_filename(desk->reading.cache, NULL);
    g_autofree char *scratch = g_build_filename(cache, "run-XXXXXX", NULL);
    if (!prepare(desk, script, scratch, error))
        return NULL;
    gint64 allowed = g_get_monotonic_time() + desk->config->sandbox.timeout * G_TIME_SPAN_SECOND;
    ProcessResult *result =
        run_in(scratch, desk, script, deadline ? MIN(deadline, allowed) : allowed, limit, error);
    files_remove(scratch, NULL);
    return result;
}
