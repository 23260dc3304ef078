#include "base/process.h"

#include "base/error.h"
#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>

enum {
    DEFAULT_OUTPUT_CAP = 64 << 20,
    GRACE_MS = 2000,
    WATCH_MS = 100,
};

struct Child {
    GPid pid;   /* 0 once reaped; until then no other group can take its number */
    int ending; /* readable once the child has ended */
    int status;
};

typedef struct {
    const Process *process;
    int input, output, errors;
    pid_t parent;
    GPid pid;
    GError **error;
    GAsyncQueue *finished;
} Launch;

static void limit(int resource, rlim_t most)
{
    struct rlimit bounds;
    getrlimit(resource, &bounds);
    bounds.rlim_cur = bounds.rlim_max = MIN(most, bounds.rlim_max);
    if (most && setrlimit(resource, &bounds))
        _exit(126);
}

/* Runs between fork and exec, so it only makes system calls. */
static void prepare_child(gpointer data)
{
    const Launch *launch = data;
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    if (setsid() < 0 || prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != launch->parent)
        _exit(126);
    limit(RLIMIT_CORE, 1); /* the one value that also stops a dump being piped to a collector */
    limit(RLIMIT_DATA, launch->process->limits.memory_bytes);
    limit(RLIMIT_FSIZE, launch->process->limits.file_bytes);
}

static void spawn(gpointer data, G_GNUC_UNUSED gpointer unused)
{
    Launch *launch = data;
    const Process *process = launch->process;
    g_autoptr(GAsyncQueue) finished = g_async_queue_ref(launch->finished);
    g_spawn_async_with_pipes_and_fds(process->folder, process->argv, process->environment,
                                     G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, launch,
                                     launch->input, launch->output, launch->errors, NULL, NULL, 0,
                                     &launch->pid, NULL, NULL, NULL, launch->error);
    g_async_queue_push(finished, launch);
}

/* The parent-death signal follows the thread that forked, so one thread that never exits does it. */
static gpointer new_spawner(G_GNUC_UNUSED gpointer unused)
{
    return g_thread_pool_new(spawn, NULL, 1, TRUE, NULL);
}

/* A file in memory, unlike a pipe, needs no feeding and cannot raise SIGPIPE. */
static int open_input(const char *text)
{
    g_auto(Fd) fd = memfd_create("input", MFD_CLOEXEC);
    if (fd < 0 || (text && !files_write_all(fd, text, strlen(text))) || lseek(fd, 0, SEEK_SET) < 0)
        return -1;
    return g_steal_fd(&fd);
}

static void kill_and_reap(Child *child)
{
    if (!child->pid)
        return;
    kill(-child->pid, SIGKILL);
    while (waitpid(child->pid, &child->status, 0) < 0 && errno == EINTR)
        continue;
    child->pid = 0;
}

static Child *launch_on(const Process *process, int input, int output, int errors, GError **error)
{
    static GOnce spawner = G_ONCE_INIT;
    g_autoptr(GAsyncQueue) finished = g_async_queue_new();
    Launch launch = {process, input, output, errors, getpid(), 0, error, finished};
    g_thread_pool_push(g_once(&spawner, new_spawner, NULL), &launch, NULL);
    g_async_queue_pop(finished);
    if (!launch.pid)
        return NULL;
    Child child = {.pid = launch.pid, .ending = (int)syscall(SYS_pidfd_open, launch.pid, 0)};
    if (child.ending >= 0)
        return g_memdup2(&child, sizeof child);
    fail_errno(error, "pidfd_open");
    kill_and_reap(&child);
    return NULL;
}

static Child *start(const Process *process, int output, int errors, GError **error)
{
    g_auto(Fd) input = open_input(process->input);
    if (input < 0) {
        fail_errno(error, process->argv[0]);
        return NULL;
    }
    return launch_on(process, input, output, errors, error);
}

Child *child_start_on(const Process *process, int socket, int errors, GError **error)
{
    return launch_on(process, socket, socket, errors, error);
}

Child *child_start(const Process *process, int output, GError **error)
{
    return start(process, output, output, error);
}

gboolean child_ended(Child *child, int milliseconds, int *status)
{
    if (g_poll(&(GPollFD){child->ending, G_IO_IN, 0}, 1, milliseconds) <= 0)
        return FALSE;
    kill_and_reap(child);
    if (status)
        *status = child->status;
    return TRUE;
}

void child_stop(Child *child)
{
    if (child->pid && kill(child->pid, SIGTERM) == 0)
        child_ended(child, GRACE_MS, NULL);
    kill_and_reap(child);
    close(child->ending);
    g_free(child);
}

static void read_ready(GPollFD *stream, GString *into)
{
    if (!stream->revents)
        return;
    char block[1 << 16];
    ssize_t size = read(stream->fd, block, sizeof block);
    if (size > 0)
        g_string_append_len(into, block, size);
    else if (size == 0 || errno != EINTR)
        stream->fd = -1;
}

static int milliseconds_until(gint64 deadline)
{
    return deadline ? (int)CLAMP((deadline - g_get_monotonic_time() + 999) / 1000, 0, G_MAXINT) : -1;
}

/* Calls the watcher when it is due, and returns how long to wait for the child after that. */
static int keep_watch(const Process *process, GPid pid, gint64 *due)
{
    if (!process->watch)
        return milliseconds_until(process->deadline);
    if (!milliseconds_until(*due)) {
        if (!process->watch(pid, process->watch_data))
            kill(-pid, SIGKILL);
        *due = g_get_monotonic_time() + WATCH_MS * G_TIME_SPAN_MILLISECOND;
    }
    return milliseconds_until(process->deadline ? MIN(process->deadline, *due) : *due);
}

/* Once the child has ended, only what it left in the pipes is read: a straggler may hold them open. */
static ProcessEnd collect(const Process *process, Child *child, GPollFD watched[4], ProcessResult *result)
{
    gsize cap = process->output_cap ? process->output_cap : DEFAULT_OUTPUT_CAP;
    gint64 watch_due = g_get_monotonic_time();
    while (!g_cancellable_is_cancelled(process->cancel)) {
        gboolean ended = child_ended(child, 0, NULL);
        if (g_poll(watched, 4, ended ? 0 : keep_watch(process, child->pid, &watch_due)) < 0)
            continue;
        if (ended && !watched[0].revents && !watched[1].revents)
            break;
        read_ready(&watched[0], result->output);
        read_ready(&watched[1], result->errors);
        if (result->output->len + result->errors->len > cap)
            return PROCESS_FLOODED;
        if (!ended && !milliseconds_until(process->deadline))
            return PROCESS_TIMED_OUT;
    }
    return WIFSIGNALED(child->status) ? PROCESS_SIGNALLED : PROCESS_EXITED;
}

typedef struct {
    int ends[2];
} Pipe;

static void pipe_close(Pipe *pipe)
{
    for (int end = 0; end < 2; end++)
        if (pipe->ends[end] >= 0)
            close(pipe->ends[end]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pipe, pipe_close)

ProcessResult *process_run(const Process *process, GError **error)
{
    g_auto(Pipe) output = {{-1, -1}};
    g_auto(Pipe) errors = {{-1, -1}};
    if (!not_cancelled(process->cancel, error) || !g_unix_open_pipe(output.ends, FD_CLOEXEC, error) ||
        !g_unix_open_pipe(errors.ends, FD_CLOEXEC, error))
        return NULL;
    g_autoptr(Child) child =
        start(process, output.ends[1], (process->merge_errors ? output : errors).ends[1], error);
    if (!child)
        return NULL;
    GPollFD watched[] = {{output.ends[0], G_IO_IN, 0},
                         {errors.ends[0], G_IO_IN, 0},
                         {child->ending, G_IO_IN, 0},
                         {g_cancellable_get_fd(process->cancel), G_IO_IN, 0}};
    ProcessResult *result = g_new0(ProcessResult, 1);
    result->output = g_string_new(NULL);
    result->errors = g_string_new(NULL);
    result->end = collect(process, child, watched, result);
    g_cancellable_release_fd(process->cancel);
    if (process->watch && child->pid)
        process->watch(child->pid, process->watch_data);
    kill_and_reap(child);
    result->code = WIFSIGNALED(child->status) ? WTERMSIG(child->status) : WEXITSTATUS(child->status);
    if (!not_cancelled(process->cancel, error))
        g_clear_pointer(&result, process_result_free);
    return result;
}

gboolean process_succeeded(const ProcessResult *result)
{
    return result->end == PROCESS_EXITED && result->code == 0;
}

void process_result_free(ProcessResult *result)
{
    g_string_free(result->output, TRUE);
    g_string_free(result->errors, TRUE);
    g_free(result);
}
