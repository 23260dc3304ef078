#include "tools/sandbox_watch.h"

#include "base/files.h"
#include "base/phrases.h"

#include <glib/gstdio.h>
#include <sys/syscall.h>

enum {
    MEGABYTE = 1 << 20,
    TEARDOWN_MS = 5000,
};

typedef struct {
    gint64 files, file_bytes;
    gint64 threads, memory_bytes;
} Usage;

typedef struct {
    const Desk *desk;
    const char *temporary;
    Usage before;
    Limit limit;
    int first_child; /* a pidfd for the sandbox's process 1, or -1 */
} Watch;

static void add_folder(Usage *usage, const char *folder)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir)); usage->files++) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (g_lstat(path, &status))
            continue;
        if (S_ISDIR(status.st_mode))
            add_folder(usage, path);
        else
            usage->file_bytes += status.st_size;
    }
}

static Usage files_in_use(const Watch *watch)
{
    Usage usage = {0};
    add_folder(&usage, watch->temporary);
    for (guint i = 0; i < watch->desk->mounts->len; i++) {
        const Mount *mount = watch->desk->mounts->pdata[i];
        if (mount->writable)
            add_folder(&usage, mount->folder);
    }
    return usage;
}

/* Empty once the process has gone. */
static char *proc_text(GPid pid, const char *thread, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/task/%s/%s", pid, thread, name);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* Pss shares a page out among the processes that map it, so forks are not counted twice. */
static gint64 memory_of(GPid pid, const char *thread)
{
    g_autofree char *totals = proc_text(pid, thread, "smaps_rollup");
    const char *field = strstr(totals, "\nPss:");
    return field ? g_ascii_strtoll(field + strlen("\nPss:"), NULL, 10) * 1024 : 0;
}

static void add_tree(Usage *usage, GPid pid)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d/task", pid);
    g_autoptr(GDir) threads = g_dir_open(folder, 0, NULL);
    gint64 memory = 0;
    for (const char *thread;
         threads && usage->threads <= SANDBOX_MOST_PROCESSES && (thread = g_dir_read_name(threads));) {
        usage->threads++;
        memory = memory ? memory : memory_of(pid, thread);
        g_autofree char *children = proc_text(pid, thread, "children");
        char *at = children;
        for (GPid child; (child = (GPid)g_ascii_strtoll(at, &at, 10));)
            add_tree(usage, child);
    }
    usage->memory_bytes += memory;
}

static Limit limit_passed(const Watch *watch, const Usage *usage)
{
    const SandboxConfig *config = &watch->desk->config->sandbox;
    if (usage->threads > SANDBOX_MOST_PROCESSES)
        return LIMIT_PROCESSES;
    if (usage->memory_bytes > (gint64)config->memory_mb * MEGABYTE)
        return LIMIT_MEMORY;
    if (usage->files - watch->before.files > SANDBOX_MOST_FILES)
        return LIMIT_FILE_COUNT;
    gint64 written = usage->file_bytes - watch->before.file_bytes;
    return written >= (gint64)config->output_mb * MEGABYTE ? LIMIT_FILES : LIMIT_NONE;
}

static gboolean look(GPid pid, gpointer data)
{
    Watch *watch = data;
    if (watch->first_child < 0 && sandbox_available(NULL)) {
        g_autofree char *children = proc_text(pid, NUMBER_TEXT(pid), "children");
        watch->first_child = (int)syscall(SYS_pidfd_open, g_ascii_strtoll(children, NULL, 10), 0);
    }
    Usage usage = files_in_use(watch);
    add_tree(&usage, pid);
    if (!watch->limit)
        watch->limit = limit_passed(watch, &usage);
    return !watch->limit;
}

/* Killing bubblewrap ends its sandbox only a moment later. Until then code could still swap a file for a
 * link, behind the back of whoever reads the outbox next. */
static void await_teardown(int first_child)
{
    g_auto(Fd) process = first_child;
    if (process >= 0 && syscall(SYS_pidfd_send_signal, process, SIGKILL, NULL, 0) == 0)
        g_poll(&(GPollFD){process, G_IO_IN, 0}, 1, TEARDOWN_MS);
}

ProcessResult *sandbox_watch(const Process *process, const Desk *desk, const char *temporary, Limit *limit,
                             GError **error)
{
    const SandboxConfig *config = &desk->config->sandbox;
    Watch watch = {.desk = desk, .temporary = temporary, .first_child = -1};
    watch.before = files_in_use(&watch);
    Process limited = *process;
    limited.limits =
        (ProcessLimits){(guint64)config->memory_mb * MEGABYTE, (guint64)config->output_mb * MEGABYTE};
    limited.output_cap = (gsize)MIN(config->output_mb, SANDBOX_MOST_PRINTED_MB) * MEGABYTE;
    limited.watch = look;
    limited.watch_data = &watch;
    ProcessResult *result = process_run(&limited, error);
    await_teardown(watch.first_child);
    Usage after = files_in_use(&watch);
    *limit = watch.limit ? watch.limit : limit_passed(&watch, &after);
    if (result && result->end == PROCESS_TIMED_OUT)
        *limit = LIMIT_TIME;
    if (result && result->end == PROCESS_FLOODED)
        *limit = LIMIT_PRINTED;
    return result;
}
