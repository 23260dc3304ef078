#include "desk_fixture.h"

#include <sys/stat.h>

TEST(test_registry)
{
    g_assert_null(tool_find("no_such_tool"));
    for (const char *const *name = tool_names(); *name; name++) {
        g_autofree char *english = tool_description(tool_find(*name), LANGUAGE_EN);
        g_autofree char *chinese = tool_description(tool_find(*name), LANGUAGE_ZH);
        g_assert_cmpstr(english, !=, chinese);
        g_assert_null(strchr(chinese, '{'));
    }
    for (guint i = 0; i < bench->config->roles->len; i++)
        for (char **name = ((Role *)bench->config->roles->pdata[i])->tools; *name; name++)
            g_assert_nonnull(tool_find(*name));
}

TEST(test_paths_with_one_reading)
{
    assert_has(DONE("read", "{path: './inbox//sales.csv '}"), "北京,20");
    assert_has(DONE("read", "{path: 'sales.csv'}"), "北京,20");
    assert_has(FAILED("read", "{path: 'inbox/sale.cvs'}"), "nearest file is inbox/sales.csv");
    assert_has(DONE("write", "{path: 'sales.csv', content: '新'}"), "outbox/sales.csv");
    assert_file(bench, "outbox/sales.csv", "新");
    assert_has(FAILED("read", "{path: 'sales.csv'}"), "could be inbox/sales.csv or outbox/sales.csv");
    put(bench, "from/earlier/deep/a.md", "a");
    g_assert_cmpstr(DONE("read", "{path: 'from/earlier/'}"), ==, "from/earlier/deep/a.md");
}

static void link_to(const Bench *bench, const char *relative, const char *target)
{
    g_autofree char *path = bench_path(bench, relative);
    g_assert_cmpint(symlink(target, path), ==, 0);
}

TEST(test_confinement)
{
    link_to(bench, "outbox/folder", "../logs");
    link_to(bench, "outbox/file.csv", "../logs/journal.jsonl");
    link_to(bench, "outbox/dangling.csv", "../logs/new.csv");
    g_autofree char *fifo = bench_path(bench, "outbox/fifo.csv");
    g_assert_cmpint(mkfifo(fifo, 0600), ==, 0);
    g_autofree char *absolute = bench_path(bench, "logs/journal.jsonl");
    g_autofree char *endless = g_strnfill(100000, 'a');
    const char *paths[] = {"logs/journal.jsonl",
                           "outbox/../logs/journal.jsonl",
                           "../logs/new.csv",
                           "outbox/folder/journal.jsonl",
                           "outbox/folder/new.csv",
                           "outbox/file.csv",
                           "outbox/dangling.csv",
                           "outbox/fifo.csv",
                           "fifo.csv",
                           "outboxes/a.csv",
                           absolute,
                           endless};
    for (gsize i = 0; i < G_N_ELEMENTS(paths); i++) {
        const char *path = paths[i];
        call_with(bench, "read", json_pack("{ss}", "path", path), TOOL_FAILED);
        call_with(bench, "grep", json_pack("{ssss}", "pattern", "u", "path", path), TOOL_FAILED);
        call_with(bench, "write", json_pack("{ssss}", "path", path, "content", "x"), TOOL_FAILED);
        call_with(bench, "edit", json_pack("{ssssss}", "path", path, "old", "u", "new", "x"), TOOL_FAILED);
        call_with(bench, "sql", json_pack("{ssss}", "query", "SELECT 1", "output", path), TOOL_FAILED);
        call_with(bench, "finish", json_pack("{sss[s]}", "result", "x", "files", path), TOOL_FAILED);
    }
    assert_has(FAILED("write", "{path: 'inbox/sales.csv', content: ''}"), "read-only");
    assert_has(FAILED("write", "{path: 'outbox', content: ''}"), "folder");
    g_assert_cmpstr(DONE("find", "{}"), ==, "inbox/sales.csv\n");
    g_assert_cmpstr(DONE("grep", "{pattern: 'unseen'}"), ==, "No line matches.");
    assert_has(FAILED("sql", "{query: 'SELECT * FROM file'}"), "no such table");
    assert_file(bench, "logs/journal.jsonl", "unseen\n");
    assert_file(bench, "logs/new.csv", NULL);
}

static gint64 number_after(const char *note, const char *key)
{
    const char *at = strstr(note, key);
    return at ? g_ascii_strtoll(at + strlen(key), NULL, 10) : 1;
}

/* Follows the notes at the end of each page, as a model would. */
static char *read_all_pages(Bench *bench)
{
    GString *whole = g_string_new(NULL);
    for (const char *note = ""; note;) {
        json_t *arguments =
            json_pack("{sssIsI}", "path", "long.txt", "line", (json_int_t)number_after(note, "line="),
                      "column", (json_int_t)number_after(note, "column="));
        const char *page = call_with(bench, "read", arguments, TOOL_DONE);
        note = strrchr(page, '[');
        g_string_append_len(whole, page, note ? note - page - (strstr(note, "column=") != NULL) : -1);
    }
    return g_string_free(whole, FALSE);
}

TEST(test_pages_add_up_to_the_file)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int line = 0; line < 200; line++) {
        for (int i = g_rand_int_range(random, 0, line % 20 ? 12 : 900); i > 0; i--)
            g_string_append(text, (const char *[]){"word ", "销", "7", "😀"}[g_rand_int_range(random, 0, 4)]);
        g_string_append_c(text, '\n');
    }
    put(bench, "inbox/long.txt", text->str);
    for (Language language = LANGUAGE_EN; language <= LANGUAGE_ZH; language++) {
        bench->desk.language = language;
        g_autofree char *whole = read_all_pages(bench);
        g_assert_cmpstr(whole, ==, text->str);
    }
    assert_has(FAILED("read", "{path: 'long.txt', line: 201}"), "last line is 200");
    assert_has(FAILED("read", "{path: 'sales.csv', column: 99}"), "only 11 characters");
    DONE("read", "{path: 'outbox'}");
    g_assert_true(bench->call.empty);
}

TEST(test_edit)
{
    put(bench, "outbox/a.txt", "\ufeffone\r\ntwo\r\naaa\r\n");
    assert_has(FAILED("edit", "{path: 'a.txt', old: 'aa', new: 'b'}"), "more than once");
    assert_has(FAILED("edit", "{path: 'a.txt', old: 'three', new: 'b'}"), "is not in");
    assert_has(FAILED("edit", "{path: 'a.txt', old: '', new: 'b'}"), "empty");
    assert_has(FAILED("edit", "{path: 'b.txt', old: 'a', new: 'b'}"), "does not exist");
    DONE("edit", "{path: 'a.txt', old: 'one\ntwo', new: '一\n二'}");
    DONE("edit", "{path: 'a.txt', old: '\naaa', new: '\nb'}");
    assert_file(bench, "outbox/a.txt", "\ufeff一\r\n二\r\nb\r\n");
}

TEST(test_find)
{
    for (int i = 0; i < 300; i++) {
        g_autofree char *name = g_strdup_printf("inbox/notes/%d.md", i);
        put(bench, name, "");
    }
    put(bench, "inbox/\xff.md", "");
    const char *patterns[] = {"*.CSV", "**/*.csv", "sales", "inbox/s*", "./inbox/sales.csv", "s?les.*"};
    for (gsize i = 0; i < G_N_ELEMENTS(patterns); i++)
        g_assert_cmpstr(call_with(bench, "find", json_pack("{ss}", "pattern", patterns[i]), TOOL_DONE), ==,
                        "inbox/sales.csv\n");
    assert_has(DONE("find", "{pattern: '*.md'}"), "more. Narrow");
    DONE("find", "{pattern: '*.pdf'}");
    g_assert_true(bench->call.empty);
}

TEST(test_grep)
{
    put(bench, "inbox/notes.txt", "price (USD)\r\n仓库周五盘点库存\r\nC++ [draft\r\n");
    g_assert_cmpstr(DONE("grep", "{pattern: '盘点'}"), ==, "inbox/notes.txt:2: 仓库周五盘点库存\n");
    g_assert_cmpstr(DONE("grep", "{pattern: '^oslo,\\\\d$', path: 'inbox'}"), ==,
                    "inbox/sales.csv:4: Oslo,5\n");
    assert_has(DONE("grep", "{pattern: 'price (USD)'}"), "notes.txt:1:");
    assert_has(DONE("grep", "{pattern: '[draft', path: '.'}"), "notes.txt:3:");
    g_assert_false(bench->call.empty);
    g_autofree char *unreadable = bench_path(bench, "inbox/a.bin");
    files_write(unreadable, "\x89PNG\0\0\0\1\2", 9, NULL);
    assert_has(DONE("grep", "{pattern: 'absent'}"), "Could not read: inbox/a.bin");
    g_assert_true(bench->call.empty);
}

TEST(test_grep_on_a_huge_line)
{
    g_autofree char *filler = g_strnfill(204798, 'a');
    g_autofree char *line = g_strconcat(filler, "needle", filler, NULL);
    put(bench, "inbox/one.txt", line);
    const char *hit = DONE("grep", "{pattern: 'needle'}");
    assert_has(hit, "inbox/one.txt:1:204759: …a");
    g_assert_true(strstr(hit, "needle") == g_strrstr(hit, "needle"));
    assert_has(DONE("grep", "{pattern: 'aa'}"), "More lines match");
    assert_has(FAILED("grep", "{pattern: '(a+)+\\\\d'}"), "too costly");
    bench->call.deadline = 1;
    assert_has(FAILED("grep", "{pattern: 'b'}"), "out of time");
}

TEST(test_sql)
{
    put(bench, "inbox/amount.json", "[{broken");
    put(bench, "from/earlier/城市 表.csv", "city,land\nOslo,NO\n");
    assert_has(DONE("sql", "{query: 'SELECT sum(amount) FROM Sales'}"), "| 35 |\n[Rows: 1]");
    assert_has(DONE("sql", "{query: 'SELECT land, sum(amount) n FROM sales JOIN \"城市 表\" USING (city)',"
                           " output: 'sales_land.jsonl'}"),
               "Saved to outbox/sales_land.jsonl");
    assert_file(bench, "outbox/sales_land.jsonl", "{\"land\":\"NO\",\"n\":15}\n");
    assert_has(DONE("sql", "{query: 'SELECT n FROM sales_land'}"), "| 15 |");
    assert_has(FAILED("sql", "{query: 'SELECT price FROM sales'}"), "\"sales\"(\"city\", \"amount\")");
    assert_has(FAILED("sql", "{query: 'SELECT * FROM sale'}"), "\"sales\"(\"city\", \"amount\")");
    assert_has(FAILED("sql", "{query: 'SELECT * FROM amount'}"), "inbox/amount.json");
    assert_has(FAILED("sql", "{query: 'DELETE FROM sales'}"), "SELECT");
    assert_has(DONE("sql", "{query: 'SELECT * FROM sales a, sales b, sales c, sales d'}"), "of 81 rows]");
    DONE("sql", "{query: 'SELECT * FROM sales WHERE amount < 0'}");
    g_assert_true(bench->call.empty);
}

TEST(test_sql_namesakes)
{
    put(bench, "outbox/sales.csv", "amount\n1\n");
    assert_has(DONE("sql", "{query: 'SELECT * FROM sales'}"), "For outbox/sales.csv, use sales_2");
    assert_has(DONE("sql", "{query: 'SELECT sum(amount) FROM sales_2'}"), "| 1 |");
}

TEST(test_finish)
{
    assert_has(FAILED("finish", "{result: 'Saved.', files: ['outbox/a.md']}"), "does not exist");
    assert_has(FAILED("finish", "{result: ' '}"), "empty");
    g_assert_null(bench->call.report);
    put(bench, "outbox/a.md", "a");
    DONE("finish", "{result: 'Saved.', files: ['a.md', 'outbox/a.md'], next: '', evidence: 'e'}");
    g_autofree char *done = json_to_text(bench->call.report);
    g_assert_cmpstr(
        done, ==,
        "{\"status\":\"done\",\"result\":\"Saved.\",\"files\":[\"outbox/a.md\"],\"evidence\":\"e\"}");
    DONE("finish", "{result: 'No data.', status: 'failed'}");
    g_assert_cmpstr(json_text(bench->call.report, "status"), ==, "failed");
    g_assert_cmpstr(json_text(bench->call.report, "failed"), ==, "No data.");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    BENCH_TEST("/tools/registry", test_registry);
    BENCH_TEST("/tools/paths", test_paths_with_one_reading);
    BENCH_TEST("/tools/confinement", test_confinement);
    BENCH_TEST("/tools/read", test_pages_add_up_to_the_file);
    BENCH_TEST("/tools/edit", test_edit);
    BENCH_TEST("/tools/find", test_find);
    BENCH_TEST("/tools/grep", test_grep);
    BENCH_TEST("/tools/grep-huge-line", test_grep_on_a_huge_line);
    BENCH_TEST("/tools/sql", test_sql);
    BENCH_TEST("/tools/sql-namesakes", test_sql_namesakes);
    BENCH_TEST("/tools/finish", test_finish);
    return g_test_run();
}
