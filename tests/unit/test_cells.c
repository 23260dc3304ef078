/* How a column of cells is read, from its spellings to its profile. */
#include "documents/cell.h"
#include "documents_fixture.h"

/* The cells are parted by "|". Tabs part the columns, so that the format itself implies no decimal mark. */
static gboolean try_column(Fixture *f, const char *cells, const char *settings)
{
    reset(f, settings);
    g_auto(GStrv) parts = g_strsplit(cells, "|", -1);
    g_autofree char *rows = g_strjoinv("\nx\t", parts);
    return try_add(f, "t.tsv", keep(f, g_strconcat("k\tv\nx\t", rows, "\n", NULL)));
}

static const Column *read_column(Fixture *f, const char *cells, const char *settings, const char *expected)
{
    try_column(f, cells, settings);
    g_assert_no_error(f->error);
    g_autoptr(json_t) result = tables_query(f->tables, &(Query){.sql = "SELECT v FROM t"}, 100, NULL);
    g_autoptr(json_t) values = json_array();
    json_each (row, json_object_get(result, "rows"))
        json_array_extend(values, row);
    g_assert_cmpstr(shown(f, values), ==, expected);
    return ((const Table *)tables_list(f->tables)->pdata[0])->columns->pdata[1];
}

TEST(numbers)
{
    static const char *const cases[][2] = {
        {"1,234.50|-2|+3|.5|1e3", "[1234.5,-2.0,3.0,0.5,1000.0]"},
        {"1.234,5|2,25|1.000", "[1234.5,2.25,1000.0]"},
        {"1 234|1'234'567|12,34,567", "[1234,1234567,1234567]"},
        {"¥1,200|￥30|45元|RMB 7|1.1万|2亿元|-¥5|¥-6", "[1200,30,45,7,11000,200000000,-5,-6]"},
        {"(123)|45-|−6|($1,000)", "[-123,-45,-6,-1000]"},
        {"12.5%|7%|0.3", "[0.125,0.07,0.3]"},
        {"１２３|１，２００．５", "[123.0,1200.5]"},
        {"17850.0|12.00", "[17850,12]"},
        {"850|1,200", "[850,1200]"},
        {"0.125|1.234", "[0.125,1.234]"},
        {"1| |N/A|NULL|-|无|None|NA|2", "[1,null,null,null,null,null,null,null,2]"},
        {"1|2|3|4|5|(6|1,2,3|--7|万8", "[1,2,3,4,5,'(6','1,2,3','--7','万8']"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
        read_column(f, cases[i][0], NULL, cases[i][1]);
}

TEST(dates)
{
    static const char *const same[] = {"2026/3/5",
                                       "2026.3.5",
                                       "20260305",
                                       "46086",
                                       "2026年3月5日",
                                       "２０２６年０３月０５号",
                                       "5 Mar 2026",
                                       "March 5th, 2026",
                                       "05-Mar-26",
                                       "Thu, 5 March 2026",
                                       "2026-03-05T00:00:00Z"};
    for (gsize i = 0; i < G_N_ELEMENTS(same); i++)
        read_column(f, keep(f, g_strconcat("2026-01-31|", same[i], NULL)), NULL,
                    "['2026-01-31','2026-03-05']");
    read_column(f, "03/04/2026|03/25/2026", NULL, "['2026-03-04','2026-03-25']");
    read_column(f, "03.04.2026|25.03.2026", NULL, "['2026-04-03','2026-03-25']");
    read_column(f, "2026-03-01T00:30:00+08:00|3/25/2026 12:05 AM|2026年3月5日 下午3:04:05", NULL,
                "['2026-03-01 00:30:00','2026-03-25 00:05:00','2026-03-05 15:04:05']");
    read_column(f, "2026-03-01T00:30+08:00|2026-03-01T00:30Z", NULL,
                "['2026-02-28 16:30:00','2026-03-01 00:30:00']");
}

TEST(unparsed_cells_are_kept_and_counted)
{
    const Column *column = read_column(f, "10|待定|-3|¥4|abc", NULL, "[10,'待定',-3,4,'abc']");
    g_assert_cmpint(column->type, ==, COLUMN_INTEGER);
    g_assert_cmpstr(shown(f, column->bad_cells), ==, "[{'row':2,'text':'待定'},{'row':5,'text':'abc'}]");
    g_assert_true(column->unparsed == 2 && column->negatives == 1 && column->respelled == 1);
    g_assert_cmpstr(column->minimum, ==, "-3");
    column =
        read_column(f, "2026-02-30|2026-02-28|2026-13-01", NULL, "['2026-02-30','2026-02-28','2026-13-01']");
    g_assert_cmpint(column->unparsed, ==, 2);
    g_assert_cmpstr(column->maximum, ==, "2026-02-28");
}

TEST(text_stays_text)
{
    read_column(f, "007|12", NULL, "['007','12']");
    read_column(f, "110101199003070011|1", NULL, "['110101199003070011','1']");
    read_column(f, "+8613800138000", NULL, "['+8613800138000']");
    read_column(f, "85123A|71053|22752", NULL, "['85123A','71053','22752']");
    read_column(f, "EU|NA|None|Nan|n/a", NULL, "['EU','NA','None','Nan',null]");
    read_column(f, "15%|15", NULL, "['15%','15']");
    const Column *column = read_column(f, "536365|C536379|536366", NULL, "['536365','C536379','536366']");
    g_assert_cmpstr(shown(f, column->prefixes), ==, "{'C':1}");
    column = read_column(f, "east|East|\u3000East|Ｅａｓｔ|West", NULL,
                         "['east','East','East','Ｅａｓｔ','West']");
    g_assert_cmpstr(shown(f, column->values), ==, "{'East':2,'east':1,'Ｅａｓｔ':1,'West':1}");
    g_assert_cmpstr(shown(f, column->variants), ==, "{'east':'East','Ｅａｓｔ':'East'}");
}

TEST(currencies_are_not_added)
{
    const Column *column = read_column(f, "5 USD|6 EUR", NULL, "['5 USD','6 EUR']");
    g_assert_cmpstr(shown(f, column->units), ==, "['$','€']");
    assert_has(ask(f, "SELECT sum(v) FROM t"), "'5 USD' is not a number");
}

TEST(ambiguity_names_its_setting)
{
    g_assert_false(try_column(f, "2026-01-01|03/04/2026", NULL));
    assert_refused(f, "t.tsv, row 3: \"03/04/2026\"");
    assert_refused(f, "date_order");
    read_column(f, "03/04/2026", "{\"date_order\": \"dmy\"}", "['2026-04-03']");
    read_column(f, "03/04/2026", "{\"date_order\": \"mdy\"}", "['2026-03-04']");
    g_assert_false(try_column(f, "25/03/2026|03/25/2026|03/04/2026", NULL));
    g_assert_false(try_column(f, "1.234|5", NULL));
    assert_refused(f, "`decimal`");
    read_column(f, "1.234|5", "{\"decimal\": \",\"}", "[1234,5]");
    read_column(f, "1.234|5", "{\"decimal\": \".\"}", "[1.234,5.0]");
}

TEST(the_last_row_can_overturn_the_first)
{
    g_autoptr(GString) text = g_string_new("id;day;amount\n");
    for (int i = 0; i < 6000; i++)
        g_string_append(text, "1;03/04/2026;1.500\n");
    const Table *table = add(f, "t.csv", g_string_append(text, "007;03/25/2026;1.000.000\n")->str);
    g_assert_true(table->rows == 6001 && table->duplicates == 5999);
    g_assert_cmpstr(ask(f, "SELECT * FROM t WHERE rowid = 1"), ==,
                    "['id','day','amount'][['1','2026-03-04',1500]]");
}

static void test_the_short_cut_reads_numbers_alike(void)
{
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    int taken = 0;
    for (int i = 0; i < 100000; i++) {
        char text[20] = {0};
        for (int at = g_rand_int_range(chance, 0, sizeof text - 1); at >= 0; at--)
            text[at] = "00123456789..-"[g_rand_int_range(chance, 0, 14)];
        Number quick, full;
        if (!number_parse_plain((Cell){.text = text, .size = strlen(text)}, &quick))
            continue;
        taken++;
        g_assert_true(number_parse(text, CLUE_COMMA, &full));
        g_assert_cmpfloat(quick.value, ==, full.value);
        g_assert_cmpint(quick.clue, ==, full.clue);
        g_assert_cmpint(quick.digits, ==, full.digits);
        g_assert_false(full.id || full.respelled);
    }
    g_assert_cmpint(taken, >, 10000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(numbers);
    ADD_TEST(dates);
    ADD_TEST(unparsed_cells_are_kept_and_counted);
    ADD_TEST(text_stays_text);
    ADD_TEST(currencies_are_not_added);
    ADD_TEST(ambiguity_names_its_setting);
    ADD_TEST(the_last_row_can_overturn_the_first);
    g_test_add_func("/the_short_cut_reads_numbers_alike", test_the_short_cut_reads_numbers_alike);
    return g_test_run();
}
