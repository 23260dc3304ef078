/* Charts, and Markdown as HTML and docx. */
#include "documents/chart.h"
#include "documents/export.h"
#include "documents_fixture.h"

#include <libxml/parser.h>

static const char *chart(Fixture *f, ChartKind kind, const char *sql)
{
    g_clear_error(&f->error);
    g_autoptr(json_t) result = tables_query(f->tables, &(Query){.sql = sql}, 3, NULL);
    const char *svg = keep(f, chart_svg(kind, "A & B", result, &f->error));
    if (!svg)
        return f->error->message;
    xmlDoc *document = xmlReadMemory(svg, (int)strlen(svg), NULL, NULL, 0);
    g_assert_nonnull(document);
    xmlFreeDoc(document);
    return svg;
}

TEST(bars_are_in_proportion_about_zero)
{
    const char *svg = chart(f, CHART_BAR, "VALUES ('华东 <b>' || char(1), 3000), ('西', -1000)");
    assert_has(svg, ">华东 &lt;b&gt;<");
    assert_has(svg, ">-1,000<");
    g_auto(GStrv) parts =
        g_regex_split_simple("y=\"([0-9.]+)\" width=\"80\" height=\"([0-9.]+)\"", svg, 0, 0);
    g_assert_cmpint(g_strv_length(parts), ==, 7);
    double top = g_ascii_strtod(parts[1], NULL), height = g_ascii_strtod(parts[2], NULL);
    g_assert_cmpfloat_with_epsilon(top + height, g_ascii_strtod(parts[4], NULL), 0.2);
    g_assert_cmpfloat_with_epsilon(height / g_ascii_strtod(parts[5], NULL), 3, 0.01);
}

TEST(lines_and_pies)
{
    g_assert_true(g_regex_match_simple("d=\"M[^LM]+M[^LM]+\"",
                                       chart(f, CHART_LINE, "VALUES (1, 0), (2, NULL), (3, 0)"), 0, 0));
    assert_has(chart(f, CHART_PIE, "VALUES ('a', 3), ('b', 1)"), ">3 (75%)<");
    assert_has(chart(f, CHART_PIE, "VALUES ('a', 3), ('b', -1)"), "negative");
    assert_has(chart(f, CHART_BAR, "VALUES ('a', 'b')"), "not a number");
    assert_has(chart(f, CHART_BAR, "VALUES (1, 1), (2, 1), (3, 1), (4, 1)"), "at most");
    assert_has(chart(f, CHART_BAR, "SELECT 1, 2 WHERE 0"), "nothing");
}

static GBytes *resolve(const char *path, G_GNUC_UNUSED gpointer data)
{
    g_assert_null(strchr(path, ':'));
    return g_str_equal(path, "图 1.svg") ? g_bytes_new_static("<svg/>", 6) : NULL;
}

static const Export REPORT = {.markdown = "# 销售 report\n\n<script>x</script>\n\nA <b>b</b> "
                                          "[c](javascript:x) [d](https://example.com/?a&b)\n\n"
                                          "| k | n |\n|---|--:|\n| 东 | 1 |\n\n1. one\n   - two\n\n> "
                                          "said\n\n![chart](图%201.svg) ![far](http://example.com/a.png)\n",
                              .resolve = resolve};

TEST(html_is_self_contained)
{
    const char *page = keep(f, export_html(&REPORT, NULL));
    assert_has(page, "<title>销售 report</title>");
    assert_has(page, "id=\"销售-report\"");
    assert_has(page, "&lt;script&gt;x");
    assert_has(page, "A &lt;b&gt;b&lt;/b&gt; c <a href=\"https://example.com/?a&amp;b\">d</a>");
    assert_has(page, "<td align=\"right\">1</td>");
    assert_has(page, "<img src=\"data:image/svg+xml;base64,PHN2Zy8+\" alt=\"chart\" /> far</p>");
    g_assert_null(export_html(&(Export){.markdown = keep(f, g_strnfill(100, '>'))}, NULL));
}

TEST(docx_reads_back)
{
    g_autoptr(GBytes) docx = export_docx(&REPORT, NULL);
    files_write(path_of(f, "a.docx"), g_bytes_get_data(docx, NULL), (gssize)g_bytes_get_size(docx), NULL);
    g_assert_cmpstr(keep(f, document_text(&f->reading, path_of(f, "a.docx"), "a.docx", NULL)), ==,
                    "# 销售 report\n\n<script>x</script>\n\nA <b>b</b> c d\n\n| k | n |\n| --- | --- |\n| 东 "
                    "| 1 |\n\n- one\n\n  - two\n\nsaid\n\n![chart] far\n\n");
    g_assert_nonnull(memmem(g_bytes_get_data(docx, NULL), g_bytes_get_size(docx), "word/media/0.svg", 16));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(bars_are_in_proportion_about_zero);
    ADD_TEST(lines_and_pies);
    ADD_TEST(html_is_self_contained);
    ADD_TEST(docx_reads_back);
    return g_test_run();
}
