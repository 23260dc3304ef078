#include "base/phrases.h"
#include "base/secrets.h"

static void test_language(void)
{
    g_assert_cmpint(text_language("按月汇总 unit_price"), ==, LANGUAGE_ZH);
    g_assert_cmpint(text_language("Total the rows of 销售.csv by month"), ==, LANGUAGE_EN);
    g_assert_cmpint(text_language("売上を月ごとに集計してください"), ==, LANGUAGE_EN);
}

static void test_lengths(void)
{
    g_assert_cmpint(text_characters(" 三个 字\n"), ==, 4);
    g_assert_cmpint(text_words("It's 1,200.50 - 增长"), ==, 4);
    g_autofree char *clipped = text_clip("销售数据", 5);
    g_assert_cmpstr(clipped, ==, "销售…");
}

static void test_nearest(void)
{
    g_assert_cmpstr(text_nearest("Wirte", (const char *[]){"read", "write", "edit", NULL}), ==, "write");
}

static void test_phrase_values_stay_text(void)
{
    g_autofree char *filled = phrase(LANGUAGE_EN, "turn.brief", "text", "{other}", "other", "x", NULL);
    g_assert_nonnull(strstr(filled, "{other}"));
}

static void test_secrets_are_masked_at_any_depth(void)
{
    secrets_add("KEY", "sk-0123456789");
    secrets_add("PLACEHOLDER", "none");
    g_autoptr(json_t) event = json_pack("{s[{ss}]}", "calls", "text", "none: sk-0123456789");
    g_autoptr(json_t) masked = secrets_mask(event);
    g_autofree char *text = json_to_text(masked);
    g_assert_cmpstr(text, ==, "{\"calls\":[{\"text\":\"none: [secret:KEY]\"}]}");
}

static void test_a_secret_cut_in_two_is_masked(void)
{
    secrets_add("LONG", "sk-abcdefghijklmnopqrstuvwxyz012345");
    g_autoptr(json_t) pages = json_pack("[ss]", "key: sk-abcdefghijklmn…", "opqrstuvwxyz012345 and on");
    g_autoptr(json_t) masked = secrets_mask(pages);
    g_autofree char *text = json_join(masked, "|");
    g_assert_cmpstr(text, ==, "key: [secret:LONG]…|[secret:LONG] and on");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/text/language", test_language);
    g_test_add_func("/text/lengths", test_lengths);
    g_test_add_func("/text/nearest", test_nearest);
    g_test_add_func("/phrases/values-stay-text", test_phrase_values_stay_text);
    g_test_add_func("/secrets/masked", test_secrets_are_masked_at_any_depth);
    g_test_add_func("/secrets/cut", test_a_secret_cut_in_two_is_masked);
    return g_test_run();
}
