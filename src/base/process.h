/* Child processes. Each has a session of its own, so Ctrl-C reaches only Cadre; it is killed with its whole
 * process group, and dies when Cadre does, even by kill -9. Safe from any thread. */
#pragma once

#include <gio/gio.h>

/* What the kernel holds a child to. 0 means no limit. */
typedef struct {
    guint64 memory_bytes; /* private and writable, for each process */
    guint64 file_bytes;   /* for each file written */
} ProcessLimits;

/* All members are borrowed, and all but argv may be left zero. */
typedef struct {
    const char *const *argv;        /* argv[0] is looked for in Cadre's own PATH */
    const char *const *environment; /* NULL: Cadre's own */
    const char *folder;
    const char *input; /* NULL: an empty standard input */
    ProcessLimits limits;

    /* For process_run only. */
    gint64 deadline; /* in g_get_monotonic_time's terms */
    GCancellable *cancel;
    gsize output_cap;      /* bytes for both streams together; 0: 64 MiB */
    gboolean merge_errors; /* standard error goes to `output` too */

    /* Called ten times a second, and just before the child is killed. FALSE kills it. */
    gboolean (*watch)(GPid pid, gpointer data);
    gpointer watch_data;
} Process;

typedef enum {
    PROCESS_EXITED,    /* `code` is the exit status */
    PROCESS_SIGNALLED, /* `code` is the signal */
    PROCESS_TIMED_OUT,
    PROCESS_FLOODED, /* it printed more than output_cap */
} ProcessEnd;

/* Owns its strings, which hold raw bytes. */
typedef struct {
    ProcessEnd end;
    int code;
    GString *output, *errors;
} ProcessResult;

/* Runs a child to its end, whatever that is. NULL, with an error, only when it could not start
 * (G_SPAWN_ERROR) or was cancelled. The caller owns the result. */
ProcessResult *process_run(const Process *process, GError **error);
gboolean process_succeeded(const ProcessResult *result);
void process_result_free(ProcessResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProcessResult, process_result_free)

/* A long-lived child, for one thread at a time. It outlives the thread that started it. */
typedef struct Child Child;

/* Both of its output streams go to `output`, a descriptor that the caller still owns. */
Child *child_start(const Process *process, int output, GError **error);

/* The same for a child to talk to, whose standard input and output are both `socket`. */
Child *child_start_on(const Process *process, int socket, int errors, GError **error);

/* Waits at most `milliseconds`, which may be 0, for the child to end. Once it has, returns TRUE and sets
 * *status, if given, as waitpid does. */
gboolean child_ended(Child *child, int milliseconds, int *status);

/* Asks the child to end, kills its group after at most two seconds, and frees it. */
void child_stop(Child *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Child, child_stop)
