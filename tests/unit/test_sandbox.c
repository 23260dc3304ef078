/* Paths and limits must hold with bubblewrap and without, so /sandbox/direct runs those tests again in a
 * process that cannot find it. */
#include "desk_fixture.h"
#include "tools/sandbox.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

static const char *python(Bench *bench, const char *code, ToolStatus expected)
{
    return call_with(bench, "run_python", json_pack("{ss}", "code", code), expected);
}

static const char *shell(Bench *bench, const char *command, ToolStatus expected)
{
    return call_with(bench, "exec", json_pack("{ss}", "command", command), expected);
}

static gboolean skipped_without_sandbox(void)
{
    g_autoptr(GError) why = NULL;
    if (!sandbox_available(&why))
        g_test_skip(why->message);
    return why != NULL;
}

TEST(test_paths)
{
    put(bench, "from/earlier/a.txt", "早");
    g_assert_cmpstr(python(bench,
                           "open('outbox/销.txt', 'w').write(open('from/earlier/a.txt').read())\n"
                           "print(open('inbox/sales.csv').readlines()[2], end='')",
                           TOOL_DONE),
                    ==, "北京,20\n");
    assert_file(bench, "outbox/销.txt", "早");
    shell(bench, "echo x >> inbox/sales.csv; rm -f from/earlier/a.txt; true", TOOL_DONE);
    assert_file(bench, "inbox/sales.csv", "city,amount\nOslo,10\n北京,20\nOslo,5\n");
    assert_file(bench, "from/earlier/a.txt", "早");
    g_autoptr(GDir) cache = g_dir_open(bench->cache, 0, NULL);
    g_assert_null(g_dir_read_name(cache));
}

TEST(test_output)
{
    const char *text = python(bench, "print('first')\nprint('数' * 9999)\n1 / 0", TOOL_FAILED);
    g_assert_true(g_str_has_prefix(text, "first\n"));
    assert_has(text, "characters left out");
    assert_has(text, "1 / 0\n");
    assert_has(text, "Exit status 1.");
    g_assert_cmpstr(shell(bench, "printf 'a\\0\\xff'", TOOL_DONE), ==, "a��");
    assert_has(shell(bench, "cat; sleep 1000 &", TOOL_DONE), "printed nothing");
    g_assert_null(strstr(shell(bench, "env", TOOL_DONE), "CADRE_TEST_KEY"));
}

TEST(test_limits)
{
    bench->config->sandbox.memory_mb = 64;
    bench->config->sandbox.output_mb = 1;
    assert_has(python(bench, "b'x' * (100 << 20)", TOOL_FAILED), "memory limit");
    assert_has(python(bench,
                      "import os, signal\nos.fork(); os.fork()\nheld = b'x' * (30 << 20)\nsignal.pause()",
                      TOOL_FAILED),
               "memory limit");
    assert_has(shell(bench, "yes", TOOL_FAILED), "printed output");
    assert_has(python(bench, "open('outbox/big', 'w').write('x' * (2 << 20))", TOOL_FAILED), "files written");
    assert_has(shell(bench, "truncate -s 600K $TMPDIR/{a,b}; sleep 1000", TOOL_FAILED), "files written");
    bench->config->sandbox.memory_mb = 1024;
    assert_has(shell(bench, "cd $TMPDIR; seq 10001 | xargs touch", TOOL_FAILED), "new files");
    assert_has(python(bench,
                      "import threading as t\nt.stack_size(1 << 18)\n"
                      "for _ in range(140): t.Thread(target=t.Event().wait).start()",
                      TOOL_FAILED),
               "processes and threads");
    bench->call.deadline = g_get_monotonic_time() + 50 * G_TIME_SPAN_MILLISECOND;
    assert_has(shell(bench, "sleep 1000", TOOL_FAILED), "time limit");
}

static void test_direct(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    const char *argv[] = {self, "-p", "/script", NULL};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PATH", "/nowhere", TRUE);
    g_autoptr(ProcessResult) result = process_run(
        &(Process){.argv = argv, .environment = (const char *const *)environment, .merge_errors = TRUE},
        NULL);
    assert_has(result->output->str, "Install the bubblewrap package");
    assert_has(result->output->str, "ok 3 /script/limits");
    g_assert_true(process_succeeded(result));
}

TEST(test_sees_only_the_mounts)
{
    if (skipped_without_sandbox())
        return;
    g_assert_cmpstr(shell(bench, "echo *; echo ../tmp/*", TOOL_DONE), ==,
                    "from inbox outbox\n../tmp/script.sh\n");
    g_autofree char *look =
        g_strdup_printf("ls -d '%s' /home /root /run /var /etc/passwd 2>/dev/null", bench->root);
    g_assert_cmpstr(shell(bench, look, TOOL_FAILED), ==, "Exit status 2.");
    g_assert_cmpstr(shell(bench, "grep CapEff /proc/self/status", TOOL_DONE), ==,
                    "CapEff:\t0000000000000000\n");
    assert_has(python(bench, "open('lost.csv', 'w')", TOOL_FAILED), "only under outbox/");
    g_assert_cmpstr(
        shell(bench, "for d in / /usr /dev /etc inbox; do test ! -w $d || echo $d; done; echo ok", TOOL_DONE),
        ==, "ok\n");
    g_free(bench->config->workspace);
    bench->config->workspace = g_strdup("/usr/share");
    g_assert_cmpstr(shell(bench, "echo /usr/share/*", TOOL_DONE), ==, "/usr/share/*\n");
}

TEST(test_no_network)
{
    if (skipped_without_sandbox())
        return;
    g_autoptr(GSocket) listener = g_socket_new(G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
    g_autoptr(GSocketAddress) loopback = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    g_assert_true(g_socket_bind(listener, loopback, FALSE, NULL) && g_socket_listen(listener, NULL));
    g_autoptr(GSocketAddress) bound = g_socket_get_local_address(listener, NULL);
    g_autofree char *code = g_strdup_printf("import socket\nsocket.socket().connect(('127.0.0.1', %d))",
                                            g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound)));
    assert_has(python(bench, code, TOOL_FAILED), "ConnectionRefusedError");
    g_assert_cmpint(g_socket_condition_check(listener, G_IO_IN), ==, 0);
}

TEST(test_nothing_outlives_a_run)
{
    if (skipped_without_sandbox())
        return;
    bench->config->sandbox.output_mb = 1;
    const char *take_lock = "exec 9> outbox/lock; flock 9; setsid sleep 1000 &";
    g_autofree char *until_killed = g_strconcat(take_lock, "yes", NULL);
    g_autofree char *path = bench_path(bench, "outbox/lock");
    for (int killed = 0; killed < 2; killed++) {
        shell(bench, killed ? until_killed : take_lock, killed ? TOOL_FAILED : TOOL_DONE);
        g_auto(Fd) lock = open(path, O_RDONLY | O_CLOEXEC);
        g_assert_cmpint(flock(lock, LOCK_EX | LOCK_NB), ==, 0);
    }
}

/* This program, run as `test_sandbox --hold FOLDER`, keeps FOLDER/alive open from inside a sandbox. */
static void hold(const char *folder)
{
    Bench bench = {0};
    bench_set_up(&bench, NULL);
    mounts_add(bench.mounts, "held", folder, TRUE);
    shell(&bench, "exec > held/alive; echo up; sleep 1000", TOOL_DONE);
}

TEST(test_dies_with_cadre)
{
    if (skipped_without_sandbox())
        return;
    g_autofree char *fifo = bench_path(bench, "alive");
    g_assert_cmpint(mkfifo(fifo, 0600), ==, 0);
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
    g_subprocess_launcher_setenv(launcher, "TMPDIR", bench->root, TRUE);
    g_autoptr(GSubprocess) cadre =
        g_subprocess_launcher_spawn(launcher, NULL, self, "--hold", bench->root, NULL);
    g_auto(Fd) alive = open(fifo, O_RDONLY | O_CLOEXEC);
    char said[8];
    g_assert_cmpint(read(alive, said, sizeof said), ==, 3);
    g_subprocess_force_exit(cadre);
    g_assert_cmpint(read(alive, said, sizeof said), ==, 0);
    g_subprocess_wait(cadre, NULL, NULL);
}

TEST(test_libraries)
{
    g_autofree char *description = tool_description(tool_find("run_python"), LANGUAGE_EN);
    if (!strstr(description, "pandas") || !strstr(description, "matplotlib")) {
        g_test_skip("pandas and matplotlib are not installed");
        return;
    }
    g_assert_cmpstr(python(bench,
                           "import pandas, numpy\nsales = pandas.read_csv('inbox/sales.csv')\n"
                           "sales.amount.plot().figure.savefig('outbox/a.png')\n"
                           "print(sales.amount.sum(), (numpy.eye(300) @ numpy.eye(300)).sum(),"
                           " open('outbox/a.png', 'rb').read(4))",
                           TOOL_DONE),
                    ==, "35 300.0 b'\\x89PNG'\n");
}

int main(int argc, char **argv)
{
    if (argc == 3 && g_str_equal(argv[1], "--hold"))
        hold(argv[2]);
    g_test_init(&argc, &argv, NULL);
    g_setenv("CADRE_TEST_KEY", "unseen", TRUE);
    g_autoptr(GError) why = NULL;
    if (!sandbox_available(&why))
        g_test_message("%s", why->message);
    BENCH_TEST("/script/paths", test_paths);
    BENCH_TEST("/script/output", test_output);
    BENCH_TEST("/script/limits", test_limits);
    g_test_add_func("/sandbox/direct", test_direct);
    BENCH_TEST("/sandbox/sees-only-the-mounts", test_sees_only_the_mounts);
    BENCH_TEST("/sandbox/no-network", test_no_network);
    BENCH_TEST("/sandbox/nothing-outlives-a-run", test_nothing_outlives_a_run);
    BENCH_TEST("/sandbox/dies-with-cadre", test_dies_with_cadre);
    BENCH_TEST("/sandbox/libraries", test_libraries);
    return g_test_run();
}
