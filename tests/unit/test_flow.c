/* Schedules, masking and YAML output, each also against seeded random input. */
#include "base/cron.h"
#include "base/files.h"
#include "base/json5.h"
#include "config/yaml.h"
#include "journal/vault.h"

static gint64 seconds_of(const char *time)
{
    g_autoptr(GDateTime) parsed = g_date_time_new_from_iso8601(time, NULL);
    return g_date_time_to_unix(parsed);
}

static void test_cron_times(void)
{
    static const char *const cases[][4] = {
        {"0 9 * * mon-fri", "Asia/Shanghai", "2026-01-02T09:00:00+08", "2026-01-05T09:00:00+08"},
        {"*/20 8-9 * * *", "UTC", "2026-01-01T09:40:30Z", "2026-01-02T08:00:00Z"},
        {"5/30 * * * *", "UTC", "2026-01-01T09:05:00Z", "2026-01-01T09:35:00Z"},
        {"0 0 13 * 5", "UTC", "2026-01-09T00:00:00Z", "2026-01-13T00:00:00Z"},
        {"0 0 * * 7", "UTC", "2026-01-01T00:00:00Z", "2026-01-04T00:00:00Z"},
        {" 0 0  29 FEB * ", "UTC", "2026-01-01T00:00:00Z", "2028-02-29T00:00:00Z"},
        {"30 2 * * *", "America/New_York", "2026-03-08T00:00:00-05", "2026-03-08T03:00:00-04"},
        {"30 1 * * *", "America/New_York", "2026-11-01T01:30:00-04", "2026-11-02T01:30:00-05"},
        {"30 1 * * *", "America/New_York", "2026-11-01T01:10:00-05", "2026-11-02T01:30:00-05"},
        {"30 * * * *", "America/New_York", "2026-11-01T01:30:00-04", "2026-11-01T01:30:00-05"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        Cron cron;
        g_autoptr(GTimeZone) zone = g_time_zone_new_identifier(cases[i][1]);
        g_assert_true(cron_parse(&cron, cases[i][0], NULL));
        g_assert_cmpint(cron_next(&cron, zone, seconds_of(cases[i][2])), ==, seconds_of(cases[i][3]));
    }
}

static char *random_text(GRand *random, const char *const *pieces, int count, int most)
{
    GString *text = g_string_new(NULL);
    for (int i = g_rand_int_range(random, 1, most); i > 0; i--)
        g_string_append(text, pieces[g_rand_int_range(random, 0, count)]);
    return g_string_free(text, FALSE);
}

static void test_cron_mistakes(void)
{
    static const char *const bad[] = {
        "",           "* * * *",    "60 * * * *", "* * 0 * *",  "*/0 * * * *", "5-1 * * * *", "1,,2 * * * *",
        "0 0 30 2 *", "\v0 15 1 *", "-1 * * * *", "* * * * fry"};
    static const char *const pieces[] = {"*", "1", "7",   "59", "-",
                                         "/", ",", "sun", "月", "99999999999999999999"};
    Cron cron;
    for (gsize i = 0; i < G_N_ELEMENTS(bad); i++)
        g_assert_false(cron_parse(&cron, bad[i], NULL));
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    for (int i = 0; i < 1000; i++) {
        g_autofree char *field = random_text(random, pieces, G_N_ELEMENTS(pieces), 5);
        g_autofree char *text = g_strdup_printf(i % 2 ? "%s * * * *" : "0 0 * * %s", field);
        g_autoptr(GError) error = NULL;
        if (cron_parse(&cron, text, &error))
            g_assert_cmpint(cron_next(&cron, zone, 1000000), <=, 1000000 + 7 * 86400);
        else
            g_assert_nonnull(strstr(error->message, field));
    }
}

static void test_what_is_masked(void)
{
    static const char *const cases[][2] = {
        {"电话13812345678。", "电话***。"},
        {"+86 138-1234-5678, １３８１２３４５６７８", "***, ***"},
        {"010-62345678 or (415) 555-2671 or +44 20 7946 0958", "*** or *** or ***"},
        {"邮箱a.b+c@mail.example.cn谢谢", "邮箱***谢谢"},
        {"11010519491231002X 078-05-1120", "*** ***"},
        {"4111111111111111, 6222 0212 3456 7890 128, 3782 822463 10005", "***, ***, ***"},
        {"Ann met Anna", "*** met Anna"},
        {"4111111111111112 2026010212345671 SO13812345678 0.13812345678 1767225600000 2026-01-02 09:30:00",
         NULL},
    };
    g_autofree char *workspace = g_dir_make_tmp(NULL, NULL);
    g_autoptr(json_t) fields = json_pack("[s]", "name");
    g_autoptr(Vault) vault = vault_open(workspace, "task", fields, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) value = json_pack("{ss ss}", "text", cases[i][0], "name", "Ann");
        g_autoptr(json_t) masked = vault_mask(vault, value, NULL);
        g_autofree char *blanked = vault_blank(json_text(masked, "text"), NULL);
        g_assert_cmpstr(blanked, ==, cases[i][1] ?: cases[i][0]);
    }
    files_remove(workspace, NULL);
}

static void test_masking_round_trip(void)
{
    static const char *const pieces[] = {"13812345678", " ",  "，", "x@example.com", "李雷", "[", "]",
                                         "masked",      "\n", "7"};
    g_autofree char *workspace = g_dir_make_tmp(NULL, NULL);
    g_autoptr(json_t) fields = json_pack("[s]", "name");
    g_autoptr(Vault) vault = vault_open(workspace, "task", fields, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(json_t) value =
        json_pack("{s[sif] sI s[]}", "name", "李雷", 5, 2.5, "tel", (json_int_t)13812345678, "texts");
    for (int i = 0; i < 500; i++) {
        g_autofree char *text = random_text(random, pieces, G_N_ELEMENTS(pieces), 9);
        json_append_text(json_object_get(value, "texts"), text);
    }
    g_autoptr(json_t) masked = vault_mask(vault, value, NULL);
    g_autofree char *text = json_to_text(masked);
    g_assert_null(strstr(text, "李雷"));
    g_autoptr(Vault) reopened = vault_open(workspace, "task", fields, NULL);
    g_autoptr(json_t) restored = vault_restore(reopened, masked, NULL);
    g_assert_true(json_equal(restored, value));
    g_autoptr(Vault) other = vault_open(workspace, "other", fields, NULL);
    g_autoptr(json_t) kept = vault_restore(other, masked, NULL);
    g_assert_true(json_equal(kept, masked));
    g_autoptr(json_t) damaged = json_string(json_text(masked, "tel") + strlen("[masked:"));
    g_autofree char *found = vault_find_placeholder(vault, damaged);
    g_assert_cmpstr(found, ==, json_text(masked, "tel"));
    files_remove(workspace, NULL);
}

static void test_yaml_reads_back(void)
{
    static const char *const pieces[] = {"1", ".5", "true", "null", "~", ": ", " #", "\n", "\t",
                                         " ", "'",  "\"",   "-",    "{", "中", "*",  "\r"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(json_t) value =
        json5_parse("{a: [], b: {}, c: [1, 2.5, null, true, ''], d: [{e: []}]}", NULL, NULL);
    for (int i = 0; i < 500; i++) {
        g_autofree char *text = random_text(random, pieces, G_N_ELEMENTS(pieces), 5);
        json_set_text(value, text, text);
        json_append_text(json_object_get(value, "a"), text);
    }
    g_autofree char *yaml = yaml_dump(value);
    g_autoptr(json_t) read = yaml_load(yaml, json_true(), "dump", 1, NULL);
    g_assert_true(json_equal(read, value));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/cron/times", test_cron_times);
    g_test_add_func("/cron/mistakes", test_cron_mistakes);
    g_test_add_func("/vault/what-is-masked", test_what_is_masked);
    g_test_add_func("/vault/round-trip", test_masking_round_trip);
    g_test_add_func("/yaml/reads-back", test_yaml_reads_back);
    return g_test_run();
}
