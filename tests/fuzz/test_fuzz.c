/* Each target on its seeds, and on the same few mutations of them in every run. */
#include "fuzz.h"

static gsize below(GRand *random, gsize end)
{
    return end ? g_rand_int(random) % end : 0;
}

/* Cuts a stretch, changes a byte, or puts in a piece of any seed. */
static void mutate(GString *input, const GPtrArray *seeds, GRand *random)
{
    gsize size;
    const char *other = g_bytes_get_data(seeds->pdata[below(random, seeds->len)], &size);
    gsize at = below(random, input->len), from = below(random, size), length = 1 + below(random, 12);
    switch (below(random, 3)) {
    case 0:
        g_string_erase(input, (gssize)at, (gssize)MIN(length, input->len - at));
        break;
    case 1:
        g_string_overwrite_len(input, at, &(char){(char)g_rand_int(random)}, 1);
        break;
    default:
        g_string_insert_len(input, (gssize)at, other + from, (gssize)MIN(length, size - from));
    }
}

static void test_target(Bench *bench, gconstpointer data)
{
    const Target *target = data;
    g_autoptr(GPtrArray) seeds = target_seeds(target, g_test_get_dir(G_TEST_DIST));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint round = 0; round < seeds->len + (guint)target->rounds; round++) {
        gsize size;
        const char *seed = g_bytes_get_data(seeds->pdata[round % seeds->len], &size);
        g_autoptr(GString) input = g_string_new_len(seed, (gssize)size);
        for (gsize changes = round < seeds->len ? 0 : 1 + below(random, 3); changes; changes--)
            mutate(input, seeds, random);
        target_run(target, bench, input->str, input->len);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_setenv("HOME", "/nonexistent", TRUE);
    for (const Target *target = targets; target->name; target++) {
        g_autofree char *name = g_strconcat("/fuzz/", target->name, NULL);
        g_test_add(name, Bench, target, bench_set_up, test_target, bench_tear_down);
    }
    return g_test_run();
}
