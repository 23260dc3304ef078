#include "forms_fixture.h"

#include "tools/forms/series.h"

static void put_files(Bench *bench, const json_t *names)
{
    g_autofree char *inbox = bench_path(bench, "inbox/sales.csv");
    g_assert_true(files_remove(inbox, NULL));
    g_autoptr(json_t) usual = json_pack("[s]", "orders.csv");
    json_each (name, names ? names : usual) {
        g_autofree char *from = g_test_build_filename(G_TEST_DIST, "forms", json_string_value(name), NULL);
        g_autofree char *base = g_path_get_basename(from);
        g_autofree char *to = g_build_filename(bench->root, "inbox", base, NULL);
        g_assert_true(files_copy(from, to, NULL));
    }
}

static char *all_written(const Bench *bench, const json_t *reports)
{
    GString *text = g_string_new(NULL);
    json_each (report, reports) {
        static const char *const parts[] = {"result", "evidence", "uncertainty", "failed"};
        for (guint i = 0; i < G_N_ELEMENTS(parts); i++)
            g_string_append_printf(text, "%s\n", json_text_or_empty(report, parts[i]));
        json_each (file, json_object_get(report, "files")) {
            g_autofree char *path = bench_path(bench, json_string_value(file));
            g_autofree char *content = NULL;
            g_assert_true(g_file_get_contents(path, &content, NULL, NULL));
            g_string_append_printf(text, "%s\n%s", json_string_value(file), content);
        }
    }
    return g_string_free(text, FALSE);
}

static void test_case(Bench *bench, gconstpointer data)
{
    const json_t *wanted = data;
    put_files(bench, json_object_get(wanted, "files"));
    g_autoptr(json_t) run = run_request(&bench->desk, json_text(wanted, "ask"), json_text(wanted, "change"),
                                        json_object_get(wanted, "answer"));
    g_autofree char *text = all_written(bench, json_object_get(run, "reports"));
    const char *status = json_text(wanted, "unfit") ? "unfit" : json_text(wanted, "status");
    if (!json_text_is(run, "status", status ? status : "done"))
        g_error("%s: %s\n%s", json_text(wanted, "ask"), json_text(run, "status"), text);
    g_autofree char *doubt =
        json_text(wanted, "unfit") ? g_strconcat("“", json_text(wanted, "unfit"), NULL) : g_strdup("");
    assert_has(text, doubt);
    json_each (part, json_object_get(wanted, "has"))
        assert_has(text, json_string_value(part));
    json_each (part, json_object_get(wanted, "lacks"))
        g_assert_null(strstr(text, json_string_value(part)));
}

/* Fills one form as a strong model would. Returns the report's status and words. */
static char *fill_as_model(Bench *bench, const char *form, const char *instruction, const char *output,
                           const char *answer)
{
    g_autoptr(json_t) inputs = json_pack("[s]", "inbox/orders.csv");
    g_autoptr(json_t) outputs = json_pack("[s]", output);
    g_autoptr(json_t) limits = json_pack("{si}", "characters", 80);
    g_autoptr(json_t) arguments = json5_parse(answer, NULL, NULL);
    FormJob job = {&bench->desk, instruction, inputs, outputs, limits, .small = FALSE};
    g_autoptr(json_t) reports = json_pack("[o]", fill_form(form, &job, arguments));
    g_autofree char *text = all_written(bench, reports);
    g_autofree char *plan = json_to_text(json_array_get(reports, 0));
    return g_strconcat(plan, "\n", text, NULL);
}

#define ASSERT_FILLS(part, ...)                                                                              \
    G_STMT_START                                                                                             \
    {                                                                                                        \
        g_autofree char *text = fill_as_model(bench, __VA_ARGS__);                                           \
        assert_has(text, part);                                                                              \
    }                                                                                                        \
    G_STMT_END

#define TABLE(filters, measure)                                                                              \
    "{unfit: '', computed: [{name: 'each', formula: ['amount', '/', 'qty']}], tables: [{filters: [" filters  \
    "], groups: [{column: 'product', period: 'none'}], measures: [" measure                                  \
    "], order: 'largest', top: 0, share: false, change: 'none'}]}"

TEST(test_model_totals)
{
    put_files(bench, NULL);
    ASSERT_FILLS("| Ink | 1,200.50 |\n| Pen | 100.00 |", "aggregate", "", "outbox/r.md",
                 TABLE("{action: 'keep', column: 'status', test: 'is', values: ['Paid']}",
                       "{function: 'max', column: 'each'}"));
    ASSERT_FILLS("No row has \"x' OR 1 --\"", "aggregate", "", "outbox/r.md",
                 TABLE("{action: 'drop', column: 'status', test: 'is', values: [\"x' OR 1 --\"]}",
                       "{function: 'count', column: ''}"));
    ASSERT_FILLS("is not a column that sum", "aggregate", "", "outbox/r.md",
                 TABLE("", "{function: 'sum', column: 'region'}"));
    ASSERT_FILLS("\"status\":\"unfit\"", "aggregate", "", "outbox/r.md",
                 "{unfit: 'a forecast', computed: [], tables: []}");
}

TEST(test_model_cleans)
{
    put_files(bench, NULL);
    ASSERT_FILLS(
        "status\nA7,2025-04-29,East,Pen,6,600,paid\nA6,2025-04-02,North,Pad,1,-25,refunded\nA5,2025-02-25,,"
        "Pen,4,40,paid\n"
        "A4,2025-02-14,West,Pad,1,100,paid\n",
        "clean", "", "outbox/c.csv",
        "{unfit: '', duplicates: 'exact', key: ['order_id'], keep: 'latest', filters: [], sort: [{column: "
        "'order_date', descending: true}], fills: [{column: 'amount', with: 'median', value: ''}]}");
}

TEST(test_model_describes)
{
    put_files(bench, NULL);
    const char *ask = "Summarise the data";
    ASSERT_FILLS("\"status\":\"done\"", "describe", ask, "outbox/s.md",
                 "{unfit: '', text: 'Sales were 3.9k, with no upward trend.'}");
    ASSERT_FILLS("4,100 is not", "describe", ask, "outbox/s.md", "{unfit: '', text: 'Sales were 4,100.'}");
    ASSERT_FILLS("no such trend", "describe", ask, "outbox/s.md",
                 "{unfit: '', text: 'Sales grew steadily.'}");
    ASSERT_FILLS("no such trend", "describe", ask, "outbox/s.md", "{unfit: '', text: '销售额呈下降趋势。'}");
    ASSERT_FILLS("too long", "describe", ask, "outbox/s.md",
                 "{unfit: '', text: 'Sales were spread over several months and regions, with one month well "
                 "above all the others.'}");
}

#define PLAN(outputs)                                                                                        \
    "{steps: [{id: 'a', role: 'executor', form: 'clean', requirements: [1], focus: '', for_each: 'none', "   \
    "inputs: [], outputs: "                                                                                  \
    "['c.csv'], after: []}, {id: 'b', role: 'writer', form: 'none', requirements: [2], focus: '', "          \
    "for_each: 'none', inputs: [], "                                                                         \
    "outputs: [" outputs "], after: ['a']}]}"

TEST(test_model_plans)
{
    put_files(bench, NULL);
    const char *ask = "Clean the data. Write a summary of 50 words to note.md. Be polite.";
    ASSERT_FILLS("\"brief\":\"Clean the data.\\nBe polite.\"", "outline", ask, "outbox/x", PLAN("'note.md'"));
    ASSERT_FILLS("\"inputs\":[\"inbox/orders.csv\",\"outbox/c.csv\"],\"outputs\":[\"outbox/"
                 "note.md\"],\"limits\":{\"words\":50}",
                 "outline", ask, "outbox/x", PLAN("'note.md'"));
    ASSERT_FILLS("names outbox/note.md", "outline", ask, "outbox/x", PLAN(""));
}

/* A last month of three days is marked, and stays out of the trend and the change. */
TEST(test_partial_period)
{
    g_autoptr(GString) rows = g_string_new("date,amount\n");
    for (int month = 1; month <= 6; month++)
        for (int day = 1; day <= (month < 6 ? 28 : 3); day++)
            g_string_append_printf(rows, "2025-%02d-%02d,%d\n", month, day, month);
    put(bench, "inbox/sales.csv", rows->str);
    g_autoptr(json_t) run = run_request(&bench->desk, "Write a summary", NULL, NULL);
    assert_file(
        bench, "outbox/summary.md",
        "Total amount came to 438 across 143 records. May 2025 was highest (140) and Jun 2025 lowest (18, "
        "incomplete). "
        "The trend is upward. May 2025 was 25.0% above Apr 2025. Suggested chart: a line chart by month.\n");
    g_assert_true(json_text_is(run, "status", "done"));
}

static void test_trend(void)
{
    g_assert_cmpint(trend_of((double[]){1, 2, 3, 4}, 4), ==, TREND_UNTESTED);
    g_assert_cmpint(trend_of((double[]){9, 7, 8, 5, 4, 3, 1}, 7), ==, TREND_FALLING);
    g_assert_cmpint(trend_of((double[]){38.6, 41.7, 41, 49.8, 49.7, 52.7}, 6), ==, TREND_RISING);
    g_assert_cmpint(trend_of((double[]){0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1}, 7), ==, TREND_NONE);
    g_assert_cmpint(trend_of((double[]){1, 5, 2, 4, 3, 9}, 6), ==, TREND_NONE);
}

/* Requests shuffled from the cases' words end in a report, whatever they come to mean. */
static void test_shuffled(Bench *bench, gconstpointer cases)
{
    put_files(bench, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int i = 0; i < (g_test_thorough() ? 5000 : 150); i++) {
        g_autoptr(GString) request = g_string_new(NULL);
        for (int parts = g_rand_int_range(random, 1, 5); parts > 0; parts--) {
            const char *ask =
                json_text(json_array_get(cases, g_rand_int(random) % json_array_size(cases)), "ask");
            g_auto(GStrv) words = g_strsplit(ask, " ", -1);
            char **word = words + g_rand_int(random) % g_strv_length(words);
            for (int count = g_rand_int_range(random, 1, 5); count > 0 && *word; count--)
                g_string_append_printf(request, "%s ", *word++);
        }
        g_autoptr(json_t) run = run_request(&bench->desk, request->str, NULL, NULL);
        if (json_text_is(run, "status", "refused"))
            g_error("%s", request->str);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autofree char *source = NULL;
    g_autofree char *path = g_test_build_filename(G_TEST_DIST, "forms", "cases.json5", NULL);
    g_assert_true(g_file_get_contents(path, &source, NULL, NULL));
    g_autoptr(json_t) cases = json5_parse(source, NULL, NULL);
    json_each (wanted, cases) {
        g_autofree char *name = g_strdup_printf("/forms/case/%zu", wanted_index);
        g_test_add(name, Bench, wanted, bench_set_up, test_case, bench_tear_down);
    }
    BENCH_TEST("/forms/model/totals", test_model_totals);
    BENCH_TEST("/forms/model/cleans", test_model_cleans);
    BENCH_TEST("/forms/model/describes", test_model_describes);
    BENCH_TEST("/forms/model/plans", test_model_plans);
    BENCH_TEST("/forms/partial-period", test_partial_period);
    g_test_add_func("/forms/trend", test_trend);
    g_test_add("/forms/shuffled", Bench, cases, bench_set_up, test_shuffled, bench_tear_down);
    return g_test_run();
}
