#include "base/phrases.h"
#include "tools/forms/words.h"

static void test_keys(void)
{
    static const char *const cases[][2] = {
        {"unit_prices", "unit price"},
        {"Ｕnit-Prices", "unit price"},
        {"倉庫_categories", "仓 库 category"},
        {"times", "times"},
        {"sales.csv", "sales.csv"},
        {"__", ""},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *key = words_key(cases[i][0]);
        g_assert_cmpstr(key, ==, cases[i][1]);
    }
}

/* A leading space changes no key, but sends the text through the pattern. */
static void check_plain_keys(const char *section)
{
    g_auto(GStrv) items = g_strsplit_set(section, " \n", -1);
    g_assert_cmpint(g_strv_length(items), >, 100);
    for (char **item = items; *item; item++) {
        g_autofree char *spaced = g_strconcat(" ", *item, NULL);
        g_autofree char *key = words_key(*item);
        g_autofree char *matched = words_key(spaced);
        g_assert_cmpstr(key, ==, matched);
    }
}

static void test_plain_keys_agree_with_the_pattern(void)
{
    for (Language language = LANGUAGE_EN; language <= LANGUAGE_ZH; language++) {
        check_plain_keys(phrase_lookup(language, "words.cues"));
        check_plain_keys(phrase_lookup(language, "words.concepts"));
    }
    check_plain_keys(phrase_lookup(LANGUAGE_ZH, "words.traditional"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/words/keys", test_keys);
    g_test_add_func("/words/plain-keys", test_plain_keys_agree_with_the_pattern);
    return g_test_run();
}
