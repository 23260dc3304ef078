/* Files as tables: their layouts, the cache, queries and saving. */
#include "documents_fixture.h"

#include "tools/declared/mapping.h"

#define CLEAN "['item','qty','price'][['tea',2,1.5],['rice',3,20.25]]"

TEST(layouts_give_the_same_table)
{
    static const char *const cases[][2] = {
        {"t.csv", "item,qty,price\ntea,2,1.5\nrice,3,20.25"},
        {"t.CSV", "\uFEFFitem , qty,\"price\"\r\n\r\ntea, 2,1.5\r,,\r\nrice,3,20.25,\r\n"},
        {"t.csv", "sep=;\nitem;qty;price\ntea;2;1,5\nrice;3;20,25\n"},
        {"t.csv",
         "Sales, spring\nExported:,2026-03-05\n\nitem,qty,price\ntea,2,1.5\nrice,3,20.25\nTotal,5,21.75\nBy "
         "Li\n"},
        {"t.csv", "销售表,,\nitem,qty,price\ntea,2,1.5\n小计,2,\nitem,qty,price\nrice,3,20.25\n合计：,5,"
                  "\n制表人：李,,\n"},
        {"t.csv", "```csv\nitem,qty,price\n,kg,$\ntea,2,1.5\nrice,3,20.25\n```\n"},
        {"t.tsv", "item\tqty\tprice\ntea\t2\t1.5\nrice\t3\t20.25\n"},
        {"t.json",
         "{\"ok\": true, \"data\": {\"rows\": [{\"item\": \"tea\", \"qty\": \"2\", \"price\": 1.5}, // one\n"
         "{\"price\": \"20.25\", \"item\": \" rice\", \"qty\": 3},]}}"},
        {"t.json", "{\"columns\": [\"item\", \"qty\", \"price\"], \"data\": [[\"tea\", 2, 1.5], [\"rice\", "
                   "3, 20.25]]}"},
        {"t.jsonl", "// "
                    "Stock\n{\"item\":\"tea\",\"qty\":2,\"price\":1.5}\n\n{\"item\":\"rice\",\"qty\":3,"
                    "\"price\":20.25}"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        reset(f, NULL);
        add(f, cases[i][0], cases[i][1]);
        g_assert_cmpstr(ask(f, "SELECT * FROM t"), ==, CLEAN);
    }
}

TEST(headers)
{
    add(f, "a.csv", "region,sales,,cost\n,Q1,Q2,\neast,1,2,3\n");
    g_assert_cmpstr(ask(f, "SELECT * FROM a"), ==, "['region','sales Q1','sales Q2','cost'][['east',1,2,3]]");
    add(f, "b.csv", ",x,X,rowid\n0,a,b,7\n");
    g_assert_cmpstr(ask(f, "SELECT * FROM b"), ==, "['column_1','x','X_2','rowid_2'][[0,'a','b',7]]");
    add(f, "c.csv", "1,2\n3,4\n");
    g_assert_cmpstr(ask(f, "SELECT * FROM c"), ==, "['column_1','column_2'][[1,2],[3,4]]");
    g_assert_cmpint(add(f, "d.csv", "firm,sales\nShell,1\nTotal,2\nBP,3\nTotal,4\n")->rows, ==, 4);
    const Table *table = add(f, "e.csv", "Report\nfirm,sales\nShell,1\nTotal,1\n");
    g_assert_cmpstr(shown(f, table->asides), ==,
                    "[{'line':1,'text':'Report'},{'line':4,'text':'Total | 1'}]");
}

TEST(broken_files_name_their_line)
{
    static const char *const cases[][3] = {
        {"t.csv", "a,b\n1,2\n3,1,200\n", "t.csv, line 3"},
        {"t.csv", "a\n1,5\n2,5\n", "t.csv, line 2"},
        {"t.csv", "a,b\n1,2\n3,\"x\n4,5\n", "line 3: a quotation mark"},
        {"t.json", "[\n{\"a\": 1},\n{\"a\" 2}]", "t.json, line 3"},
        {"t.json", "[{\"a\": 1, \"a\": 2}]", "duplicate"},
        {"t.jsonl", "{\"a\": 1}\n{\"a\": ", "t.jsonl, line 2"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_assert_false(try_add(f, cases[i][0], cases[i][1]));
        assert_refused(f, cases[i][2]);
    }
    g_assert_false(try_add(f, "t.json", keep(f, g_strnfill(100, '['))));
    assert_refused(f, "limit of 64 levels");
}

TEST(the_delimiter_setting)
{
    reset(f, "{\"delimiter\": \";\"}");
    add(f, "a.csv", "n\n1,5\n2,5\n");
    add(f, "b.csv", "x,y\n1,2\n");
    g_assert_cmpstr(ask(f, "SELECT sum(n) s, y FROM a, b"), ==, "['s','y'][[4.0,2]]");
}

TEST(nested_json)
{
    add(f, "o.json",
        "[{\"id\": 12345678901234567890, \"to\": {\"city\": \"Xi\"}, \"kg\": 1.234, \"items\": [{\"n\": 1}, "
        "{\"n\": 2}]},"
        " {\"id\": 2, \"kg\": NaN, \"items\": [{\"n\": 3}]}]");
    g_assert_cmpstr(
        ask(f, "SELECT id, \"to.city\", kg, sum(n) n FROM o JOIN o_items ON parent_row = o.rowid GROUP BY 1"),
        ==, "['id','to.city','kg','n'][['12345678901234567890','Xi',1.234,3],['2',null,null,3]]");
    assert_has(ask(f, "SELECT count(*) FROM o, json_each(items)"), "[[3]]");
    add(f, "k.json", "{\"a\": {\"n\": 1}, \"b\": {\"n\": 2}}");
    g_assert_cmpstr(ask(f, "SELECT * FROM k"), ==, "['key','n'][['a',1],['b',2]]");
    reset(f, NULL);
    g_assert_null(add(f, "settings.json", "{\"name\": \"x\", \"sizes\": [1, 2]}"));
}

TEST(many_files_with_one_stem)
{
    add(f, "t.json", "[{\"n\": 100}]");
    g_autoptr(GString) sql = g_string_new("SELECT (SELECT n FROM t)");
    for (int i = 1; i <= 25; i++) {
        const Table *table = add(f, keep(f, g_strdup_printf(i % 5 ? "f%d.csv" : "%d/T.csv", i)),
                                 keep(f, g_strdup_printf("n\n0\n%d\n", i)));
        g_string_append_printf(sql, " + (SELECT n FROM %s WHERE rowid = 2)", table->name);
    }
    assert_has(ask(f, sql->str), "[[425]]");
}

static gpointer count_rows(gpointer data)
{
    const Fixture *f = data;
    g_autofree char *path = g_build_filename(f->folder, "t.csv", NULL);
    g_autoptr(Tables) tables = tables_new(&f->reading);
    g_assert_true(tables_add(tables, path, "t.csv", NULL));
    return tables_query(tables, &(Query){.sql = "SELECT sum(n) FROM t"}, 1, NULL);
}

TEST(the_cache_is_only_a_cache)
{
    files_write(path_of(f, "t.csv"), "n\n1\n2\n", -1, NULL);
    GThread *threads[] = {g_thread_new(NULL, count_rows, f), g_thread_new(NULL, count_rows, f)};
    for (int i = 0; i < 2; i++) {
        g_autoptr(json_t) result = g_thread_join(threads[i]);
        assert_has(shown(f, result), "[[3]]");
    }
    g_autoptr(GPtrArray) cached = files_list(f->reading.cache);
    g_assert_cmpint(cached->len, ==, 1);
    g_assert_cmpint(truncate(keep(f, g_build_filename(f->reading.cache, cached->pdata[0], NULL)), 40000), ==,
                    0);
    add(f, "t.csv", NULL);
    files_remove(f->reading.cache, NULL);
    add(f, "t.csv", "n\n5\n");
    assert_has(ask(f, "SELECT sum(t.n), max(t_2.n) FROM t, t_2"), "[[3,5]]");
}

TEST(simple_and_quoted_lines_mix)
{
    add(f, "t.csv",
        "a,b,c\r\n\"x,1\",\"\",p\"q\r\n\"two\r\nw,h,y\r\nlines\",'=1,\"\"\"\"\r\n, b ,\r\n\"e\",f,\"g\"");
    g_assert_cmpstr(ask(f, "SELECT * FROM t"), ==,
                    "['a','b','c'][['x,1',null,'p\\'q'],['two\\nw,h,y\\nlines','=1','\\''],[null,'b',null],['"
                    "e','f','g']]");
}

TEST(totals_are_not_rows_and_rows_are_not_headers)
{
    static const char *const cases[][2] = {
        {"k,item,n\n华东,a,1\n华东,b,2\n华东 汇总,,3\n华北,a,4\n华北小计,,4\n合　　计（元）：,,7\n", "[[3]]"},
        {"k,n\nN,1\nN,2\nN Total,3\nTotal,3\nAverage,1.5\n", "[[2]]"},
        {"k,unit,n\na,kg,1\nb,kg,2\n合计,kg,3\n", "[[2]]"},
        {"k,n\nColgate,1\nColgate Total,2\nAverage,3\n", "[[3]]"},
        {"k,n\n现金,1\n资产合计,1\n", "[[2]]"},
        {"tea,2,1.5\nrice,3,2.5\n", "[[2]]"},
        {"2026-03-05,tea\n2026-03-06,rice\n", "[[2]]"},
        {"shop,1,2,3\nNorth,5,2,7\n", "[[1]]"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        reset(f, NULL);
        add(f, "t.csv", cases[i][0]);
        assert_has(ask(f, "SELECT count(*) FROM t"), cases[i][1]);
    }
}

TEST(labels_keep_their_digits)
{
    add(f, "t.csv",
        "月份,id,day\n2026.10,=\"007\",2026年3月5日 星期四\n2026.1,\"=\"\"012\"\"\",2026-03-06\n");
    assert_has(ask(f, "SELECT * FROM t"), "[['2026.10','007','2026-03-05'],['2026.1','012','2026-03-06']]");
}

TEST(queries_only_read)
{
    add(f, "t.csv", "n\n1\n");
    static const char *const refused[] = {"DELETE FROM t",
                                          "CREATE TABLE u(a)",
                                          "PRAGMA journal_mode",
                                          "ATTACH ':memory:' AS x",
                                          "VACUUM",
                                          "SELECT 1; SELECT 2",
                                          "",
                                          "SELECT sum(\"m\") FROM t",
                                          "SELECT length(zeroblob(1e9))"};
    for (gsize i = 0; i < G_N_ELEMENTS(refused); i++) {
        ask(f, refused[i]);
        g_assert_error(f->error, CADRE_ERROR, CADRE_ERROR_FAILED);
    }
    g_assert_cmpstr(ask(f, "SELECT n FROM t; -- done"), ==, "['n'][[1]]");
    g_autoptr(json_t) parameters = json_pack("[i]", 5);
    Query query = {.sql =
                       "WITH c(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM c WHERE i != ?1) SELECT i FROM c",
                   .parameters = parameters};
    g_autoptr(json_t) result = tables_query(f->tables, &query, 2, NULL);
    g_assert_cmpstr(shown(f, result), ==, "{'columns':['i'],'rows':[[1],[2]],'total':5}");
    json_array_set_new(parameters, 0, json_integer(0));
    query.deadline = 1;
    g_assert_null(tables_query(f->tables, &query, 2, &f->error));
    g_assert_error(f->error, CADRE_ERROR, CADRE_ERROR_TIMEOUT);
}

TEST(statistics)
{
    add(f, "t.csv", "x,y\n1,8\n2,6\n3,4\n6,-2\n,5\n");
    assert_has(ask(f, "SELECT median(x), quantile(x, 0.25), variance(x), round(stddev(x), 4), corr(x, y), "
                      "sum(x), avg(x) FROM t"),
               "[[2.5,1.75,4.66666666666667,2.1602,-1.0,12,3.0]]");
    assert_has(
        ask(f, "SELECT sum(x) OVER w, median(y) OVER w FROM t WINDOW w AS (ORDER BY rowid ROWS 1 PRECEDING)"),
        "[[1,8.0],[3,7.0],[5,5.0],[9,1.0],[6,1.5]]");
    assert_has(ask(f, "SELECT sum(x), total(x), median(x), stddev(x) FROM t WHERE 0"),
               "[[null,0.0,null,null]]");
    assert_has(ask(f, "SELECT '华东区' REGEXP '^华.区$', 'a' REGEXP 'b', 0.1 + 0.2, 100.1 - 100"),
               "[[1,0,0.3,0.1]]");
}

TEST(saved_files_round_trip)
{
    add(f, "t.json",
        "[{\"name\": \"=1+1\", \"n\": 1.234, \"id\": \"007\", \"day\": \"2026/3/5\"},"
        " {\"name\": \"华东, \\\"a\\\"\\nb\", \"n\": -2.125, \"id\": null, \"day\": null}, {\"name\": "
        "\"'@x\", \"n\": null}]");
    const char *expected = ask(f, "SELECT * FROM t");
    static const char *const names[] = {"a.csv", "b.tsv", "c.json", "d.jsonl", "e.xlsx"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_assert_cmpint(
            tables_save(f->tables, &(Query){.sql = "SELECT * FROM t"}, path_of(f, names[i]), NULL), ==, 3);
        const Table *table = add(f, names[i], NULL);
        g_assert_cmpstr(ask(f, keep(f, g_strconcat("SELECT * FROM ", table->name, NULL))), ==, expected);
    }
    g_autofree char *csv = NULL;
    g_file_get_contents(path_of(f, "a.csv"), &csv, NULL, NULL);
    assert_has(csv, "\uFEFFname,n,id,day\n'=1+1,1.234,007,2026-03-05\n");
    g_assert_cmpint(tables_save(f->tables, &(Query){.sql = "SELECT nope"}, path_of(f, "a.csv"), NULL), ==,
                    -1);
    g_assert_true(document_check(&f->reading, path_of(f, "a.csv"), "a.csv", NULL));
}

TEST(markdown_cells_stay_text)
{
    g_autoptr(json_t) result =
        json_pack("{s[ss] s[[sn]]}", "columns", "unit_price", "b", "rows", "a|*b*\n<i>");
    g_assert_cmpstr(keep(f, rows_to_markdown(result)), ==,
                    "| unit_price | b |\n| --- | --- |\n| a\\|\\*b\\* \\<i> |  |\n");
}

TEST(profile)
{
    add(f, "s.csv", "region,amount\nEast,5\nEast,5.0\neast,abc\n,-7\n");
    g_assert_cmpstr(
        keep(f, document_profile(&f->reading, path_of(f, "s.csv"), "s.csv", LANGUAGE_EN, 400, NULL)), ==,
        "s.csv: table \"s\", 4 rows, 2 columns; 1 duplicate rows\n"
        "- \"region\" text, 2 distinct: \"East\"×2, \"east\"; 1 variant spellings, separate values in SQL "
        "until you merge them: \"east\"≠\"East\"; 1 "
        "blank\n"
        "- \"amount\" integer, -7 to 5; 1 negative; 1 unreadable, kept as text: \"abc\"");
    const char *brief =
        keep(f, document_profile(&f->reading, path_of(f, "s.csv"), "s.csv", LANGUAGE_ZH, 40, NULL));
    assert_has(brief, "amount");
    g_assert_cmpint(text_tokens(brief), <=, 40);
}

TEST(results_become_sheets)
{
    Query queries[] = {{.sql = "SELECT 1 AS a"},
                       {.sql = "SELECT 2 AS b"},
                       {.sql = "SELECT 3 AS c"},
                       {.sql = "SELECT 4 AS d"}};
    const char *titles[] = {"'东/West: the first quarter of the year",
                            "东 west  THE first quarter of the year", "?", "'a'"};
    g_assert_true(tables_save_sheets(f->tables, queries, titles, 4, path_of(f, "s.xlsx"), NULL));
    add(f, "s.xlsx", NULL);
    assert_has(ask(f, "SELECT * FROM \"s_东 West  the first quarter of th\", \"s_东 west  THE first quarter "
                      "of 2\", s_Sheet, s_a"),
               "[[1,2,3,4]]");
    queries[1].sql = "SELECT nope";
    g_assert_false(tables_save_sheets(f->tables, queries, titles, 4, path_of(f, "bad.xlsx"), NULL));
    g_assert_false(g_file_test(path_of(f, "bad.xlsx"), G_FILE_TEST_EXISTS));
}

TEST(a_result_names_the_unreadable_cells_it_read)
{
    add(f, "t.csv", "qty,price,fee,other\n1,2,$1,1\n2,ask,€2,2\n3,4,$1,what\n");
    Query query = {"SELECT qty * price + fee AS x FROM t", .output = path_of(f, "out.csv")};
    g_autoptr(json_t) result = tables_query(f->tables, &query, 1, NULL);
    g_assert_cmpstr(shown(f, json_object_get(result, "unreadable")), ==,
                    "{'price':{'count':1,'example':'ask'},'fee':{'count':3,'example':'$1'}}");
    g_assert_cmpint(json_array_size(json_object_get(result, "rows")), ==, 1);
    g_assert_cmpint(add(f, "out.csv", NULL)->rows, ==, 3);
}

static const char *mapped(Fixture *f, const char *sheet)
{
    g_assert_true(files_write(path_of(f, "fields.csv"), sheet, -1, NULL));
    g_autoptr(json_t) mapping = mapping_read(&f->reading, path_of(f, "fields.csv"), NULL, &f->error);
    return mapping ? shown(f, mapping) : NULL;
}

TEST(mappings)
{
    g_assert_cmpstr(mapped(f, "Acme,Field,Object\nbill_no,id,order\n"), ==, "{'order':{'id':'bill_no'}}");
    g_assert_cmpstr(mapped(f, "ours,Acme\nid,bill_no\n"), ==, "{'':{'id':'bill_no'}}");
    g_assert_null(mapped(f, "object,field,Acme\norder,id,bill_no\nＯrder.,count,qty\n"));
    assert_refused(f, "“order” and “Ｏrder.” look like one object");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(layouts_give_the_same_table);
    ADD_TEST(headers);
    ADD_TEST(broken_files_name_their_line);
    ADD_TEST(the_delimiter_setting);
    ADD_TEST(nested_json);
    ADD_TEST(many_files_with_one_stem);
    ADD_TEST(the_cache_is_only_a_cache);
    ADD_TEST(simple_and_quoted_lines_mix);
    ADD_TEST(totals_are_not_rows_and_rows_are_not_headers);
    ADD_TEST(labels_keep_their_digits);
    ADD_TEST(queries_only_read);
    ADD_TEST(statistics);
    ADD_TEST(saved_files_round_trip);
    ADD_TEST(markdown_cells_stay_text);
    ADD_TEST(profile);
    ADD_TEST(results_become_sheets);
    ADD_TEST(a_result_names_the_unreadable_cells_it_read);
    ADD_TEST(mappings);
    return g_test_run();
}
