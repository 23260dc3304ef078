/* Runs the target that CADRE_FUZZ_TARGET names under libFuzzer. Without one, lists the targets.
 *
 * The seeds are first written to the folder CADRE_FUZZ_CORPUS, if that is set. */
#include "fuzz.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const guint8 *bytes, size_t size);

static const Target *chosen;
static Bench workspace;

static void write_seeds(const char *corpus)
{
    g_autoptr(GPtrArray) seeds = target_seeds(chosen, SEEDS_FOLDER);
    for (guint i = 0; i < seeds->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/seed-%u", corpus, i);
        gsize size;
        const char *bytes = g_bytes_get_data(seeds->pdata[i], &size);
        g_assert_true(files_write(path, bytes, (gssize)size, NULL));
    }
}

static void tear_down(void)
{
    bench_tear_down(&workspace, NULL);
}

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *argc, G_GNUC_UNUSED char ***argv)
{
    for (chosen = targets; chosen->name && g_strcmp0(chosen->name, g_getenv("CADRE_FUZZ_TARGET"));)
        chosen++;
    if (!chosen->name) {
        for (const Target *target = targets; target->name; target++)
            puts(target->name);
        exit(g_getenv("CADRE_FUZZ_TARGET") != NULL);
    }
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_setenv("HOME", "/nonexistent", TRUE);
    if (g_getenv("CADRE_FUZZ_CORPUS"))
        write_seeds(g_getenv("CADRE_FUZZ_CORPUS"));
    bench_set_up(&workspace, NULL);
    /* GLib ends a fatal message with a breakpoint, which libFuzzer would not take for a crash. */
    signal(SIGTRAP, (void (*)(int))abort);
    return atexit(tear_down);
}

int LLVMFuzzerTestOneInput(const guint8 *bytes, size_t size)
{
    target_run(chosen, &workspace, bytes, size);
    return 0;
}
