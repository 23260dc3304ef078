#include "base/error.h"
#include "base/files.h"
#include "base/process.h"

#include <glib-unix.h>
#include <sys/wait.h>

#define SHELL(script) ((const char *const[]){"/bin/sh", "-c", script, NULL})

static ProcessResult *run(const Process *process)
{
    g_autoptr(GError) error = NULL;
    ProcessResult *result = process_run(process, &error);
    g_assert_no_error(error);
    return result;
}

static void test_streams_and_status(void)
{
    g_autoptr(ProcessResult) result = run(&(Process){.argv = SHELL("cat; pwd; echo $A$HOME >&2; exit 3"),
                                                     .environment = (const char *[]){"A=1", NULL},
                                                     .folder = "/usr",
                                                     .input = "in "});
    g_assert_cmpstr(result->output->str, ==, "in /usr\n");
    g_assert_cmpstr(result->errors->str, ==, "1\n");
    g_assert_cmpint(result->end, ==, PROCESS_EXITED);
    g_assert_cmpint(result->code, ==, 3);
}

static void test_missing_program(void)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(process_run(&(Process){.argv = (const char *[]){"cadre-no-such-program", NULL}}, &error));
    g_assert_error(error, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT);
}

static void test_limits(void)
{
    g_autoptr(ProcessResult) slow =
        run(&(Process){.argv = SHELL("sleep 1000"), .deadline = g_get_monotonic_time() + 1000});
    g_assert_cmpint(slow->end, ==, PROCESS_TIMED_OUT);
    g_autoptr(ProcessResult) loud = run(&(Process){.argv = SHELL("yes"), .output_cap = 1000});
    g_assert_cmpint(loud->end, ==, PROCESS_FLOODED);
    g_assert_cmpuint(loud->output->len, <, 100000);
}

static void test_a_background_job_is_not_awaited(void)
{
    g_autoptr(ProcessResult) result = run(&(Process){.argv = SHELL("sleep 1000 & echo started")});
    g_assert_true(process_succeeded(result));
    g_assert_cmpstr(result->output->str, ==, "started\n");
}

static gboolean cancel_on_signal(gpointer cancel)
{
    g_cancellable_cancel(cancel);
    return G_SOURCE_CONTINUE;
}

static gpointer dispatch_until_cancelled(gpointer cancel)
{
    while (!g_cancellable_is_cancelled(cancel))
        g_main_context_iteration(NULL, TRUE);
    return NULL;
}

static void test_cancel_while_running(void)
{
    g_autoptr(GCancellable) cancel = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    guint source = g_unix_signal_add(SIGUSR1, cancel_on_signal, cancel);
    GThread *thread = g_thread_new("signals", dispatch_until_cancelled, cancel);
    g_assert_null(
        process_run(&(Process){.argv = SHELL("kill -USR1 $PPID; sleep 1000"), .cancel = cancel}, &error));
    g_assert_error(error, CADRE_ERROR, CADRE_ERROR_CANCELLED);
    g_thread_join(thread);
    g_source_remove(source);
}

static gpointer start_sleeper(gpointer output)
{
    return child_start(&(Process){.argv = SHELL("sleep 1000 & echo up; wait")}, *(int *)output, NULL);
}

static void test_child_outlives_its_thread_and_stops_with_its_group(void)
{
    int ends[2];
    g_assert_true(g_unix_open_pipe(ends, FD_CLOEXEC, NULL));
    g_auto(Fd) output = ends[0];
    Child *child = g_thread_join(g_thread_new("starter", start_sleeper, &ends[1]));
    close(ends[1]);
    char said[8];
    g_assert_cmpint(read(output, said, sizeof said), ==, 3);
    g_assert_false(child_ended(child, 20, NULL));
    child_stop(child);
    /* The pipe ends only when the grandchild has gone too. */
    g_assert_cmpint(read(output, said, sizeof said), ==, 0);
}

static void test_child_dies_with_its_parent(void)
{
    if (g_test_subprocess()) {
        g_autoptr(Child) child =
            child_start(&(Process){.argv = SHELL("exec sleep 1000")}, STDOUT_FILENO, NULL);
        if (child)
            (void)raise(SIGKILL);
        return;
    }
    /* This returns once every holder of the output has gone. */
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_failed();
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/process/streams-and-status", test_streams_and_status);
    g_test_add_func("/process/missing-program", test_missing_program);
    g_test_add_func("/process/limits", test_limits);
    g_test_add_func("/process/background-job", test_a_background_job_is_not_awaited);
    g_test_add_func("/process/cancel", test_cancel_while_running);
    g_test_add_func("/child/stop", test_child_outlives_its_thread_and_stops_with_its_group);
    g_test_add_func("/child/parent-death", test_child_dies_with_its_parent);
    return g_test_run();
}
