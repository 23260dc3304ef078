#include "memory/chunks.h"
#include "memory/grams.h"

static char *random_text(GRand *chance)
{
    static const char *const pieces[] = {"word ", "汉字",      "。", "x",   "\n",
                                         "\n\n",  "# Title\n", "- ", " \t", "é"};
    GString *text = g_string_new(NULL);
    for (int runs = g_rand_int_range(chance, 0, 40); runs > 0; runs--) {
        const char *piece = pieces[g_rand_int_range(chance, 0, G_N_ELEMENTS(pieces))];
        for (int times = 1 << g_rand_int_range(chance, 0, 12) >> g_rand_int_range(chance, 0, 8); times >= 0;
             times--)
            g_string_append(text, piece);
    }
    return g_string_free(text, FALSE);
}

static void assert_chunks_cover(const char *text, Cutting cutting)
{
    g_autoptr(GArray) chunks = chunks_of(text, cutting);
    const char *at = text;
    gint64 line = 1;
    for (guint i = 0; i < chunks->len; i++) {
        const Chunk *chunk = &g_array_index(chunks, Chunk, i);
        g_assert_true(chunk->text >= at);
        for (; at < chunk->text; line += *at++ == '\n')
            g_assert_true(g_ascii_isspace(*at));
        g_assert_cmpint(chunk->line, ==, line);
        g_assert_cmpuint(chunk->length, <=, 1700);
        g_assert_true(g_utf8_validate_len(chunk->text, chunk->length, NULL));
        g_assert_true(g_utf8_validate_len(chunk->title, chunk->title_length, NULL));
        for (; at < chunk->text + chunk->length; at++)
            line += *at == '\n';
    }
    g_assert_cmpuint(strspn(at, " \t\n"), ==, strlen(at));
}

static void test_chunks_hold_every_word_once(void)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(5);
    for (int round = 0; round < 500; round++) {
        g_autofree char *text = random_text(chance);
        assert_chunks_cover(text, round % 2 ? CUT_DOCUMENT : CUT_TABLE);
    }
}

static void test_grams(void)
{
    static const char *const cases[][2] = {
        {"It's \"OR\"*", "it s or "},
        {"用GPU训练，快", "用 gpu 训 训练 练 快 "},
        {"报\n销", "报 报销 销 "},
        {"ＡＢ１ ﬁle ⼈", "ab1 file 人 "},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *grams = grams_of(cases[i][0]);
        g_assert_cmpstr(grams, ==, cases[i][1]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/chunks/cover", test_chunks_hold_every_word_once);
    g_test_add_func("/chunks/grams", test_grams);
    return g_test_run();
}
