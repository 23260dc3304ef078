#include "base/error.h"
#include "base/json5.h"
#include "random_json.h"

static void test_accepted(void)
{
    static const char *const cases[][2] = {
        {"\ufeff{a: 1, 'b': [+2, .5, 5., 0x1F, -1e2,], 列: None,} // end",
         "{\"a\":1,\"b\":[2,0.5,5.0,31,-100.0],\"列\":null}"},
        {"/* note */ [True, False, null]", "[true,false,null]"},
        {"'two\nlines \\\njoined, it\\'s \"so\"'", "\"two\\nlines joined, it's \\\"so\\\"\""},
        {"\"\\ud83d\\ude00\\x41\\u9500\"", "\"😀A销\""},
        {"\"\\d+\\.\"", "\"\\\\d+\\\\.\""},
        {"9223372036854775807", "9223372036854775807"},
        {"9223372036854775808", "9.22337203685478e18"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) value = json5_parse(cases[i][0], NULL, NULL);
        g_autofree char *text = json_to_text(value);
        g_assert_cmpstr(text, ==, cases[i][1]);
    }
}

static void test_refused(void)
{
    g_autofree char *deep = g_strnfill(1000000, '[');
    const char *cases[] = {"",       "{a: 'cut", "{a: 1",     "[1 2]", "[,]",       "{a}",       "007",
                           "1e999",  "NaN",      "-Infinity", "1 2",   "'\\u0000'", "'\\ud83d'", "'\\u12'",
                           "'\xff'", "/* open",  "{a: 1}}",   "0x",    deep};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(json5_parse(cases[i], NULL, &error));
        g_assert_error(error, CADRE_ERROR, CADRE_ERROR_INPUT);
    }
}

static void test_stops_after_the_value(void)
{
    const char *end;
    g_autoptr(json_t) value = json5_parse(" {a: '}'} and more", &end, NULL);
    g_assert_cmpstr(json_text(value, "a"), ==, "}");
    g_assert_cmpstr(end, ==, " and more");
}

static void test_fuzz(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int i = 0; i < 5000; i++) {
        g_autoptr(json_t) value = json_pack("[o]", random_json(random, 3));
        g_autofree char *text = json_dumps(value, i % 2 ? JSON_ENSURE_ASCII : JSON_INDENT(1));
        g_autoptr(json_t) same = json5_parse(text, NULL, NULL);
        g_assert_true(json_equal(value, same));

        g_autofree char *cut = g_strndup(text, g_rand_int_range(random, 0, (int)strlen(text)));
        g_assert_null(json5_parse(cut, NULL, NULL));

        static const char noise[] = "\"'\\/*,:[]{}0x.eu-\n\xe4";
        text[g_rand_int_range(random, 0, (int)strlen(text))] =
            noise[g_rand_int_range(random, 0, sizeof noise - 1)];
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) lenient = json5_parse(text, NULL, &error);
        g_autoptr(json_t) strict = json_loads(text, 0, NULL);
        g_assert_true(strict ? json_equal(strict, lenient) : !lenient != !error);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/json5/accepted", test_accepted);
    g_test_add_func("/json5/refused", test_refused);
    g_test_add_func("/json5/end", test_stops_after_the_value);
    g_test_add_func("/json5/fuzz", test_fuzz);
    return g_test_run();
}
