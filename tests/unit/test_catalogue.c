#include "model/catalogue.h"

#define GIB(number) ((guint64)((number)*1024) << 20)

static void test_recommendations(void)
{
    static const struct {
        double memory, gpu_memory;
        const char *name;
    } machines[] = {
        {1.9, 0, "smollm2-1.7b"}, {3.8, 0, "qwen3-1.7b"},      {7.6, 0, "qwen3-4b"},
        {31, 0, "qwen3-4b"},      {62, 0, "qwen3-30b-a3b"},    {15, 7.9, "qwen3-8b"},
        {15, 11.9, "qwen3-14b"},  {31, 23.9, "qwen3-30b-a3b"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(machines); i++) {
        const CatalogueEntry *best =
            catalogue_recommend(GIB(machines[i].memory), GIB(machines[i].gpu_memory));
        g_assert_cmpstr(best->name, ==, machines[i].name);
    }
}

static void test_nothing_follows_the_last_resort(void)
{
    const CatalogueEntry *next = catalogue_next(catalogue_find("Qwen3-1.7B", NULL), GIB(16), 0);
    g_assert_cmpstr(next->name, ==, "smollm3-3b");
    const CatalogueEntry *last = catalogue_next(next, GIB(16), 0);
    g_assert_cmpstr(last->name, ==, "smollm2-1.7b");
    g_assert_null(catalogue_next(last, GIB(16), 0));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/catalogue/recommendations", test_recommendations);
    g_test_add_func("/catalogue/last_resort", test_nothing_follows_the_last_resort);
    return g_test_run();
}
