/* Files as text, and workbooks as tables. */
#include "documents_fixture.h"

#include <archive.h>
#include <archive_entry.h>

static const char *text_of(Fixture *f, const char *name, const char *content, gssize size)
{
    g_clear_error(&f->error);
    if (content)
        g_assert_true(files_write(path_of(f, name), content, size, NULL));
    return keep(f, document_text(&f->reading, path_of(f, name), name, &f->error));
}

static const char *text_in(Fixture *f, const char *encoding, const char *text)
{
    gsize size;
    const char *bytes = keep(f, g_convert(text, -1, encoding, "UTF-8", NULL, &size, NULL));
    return text_of(f, "a.txt", bytes, (gssize)size);
}

/* `parts` holds names and contents by turns. */
static void write_zip(Fixture *f, const char *name, const char *const *parts)
{
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_open_filename(zip, path_of(f, name));
    for (; *parts; parts += 2) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, parts[0]);
        archive_entry_set_mode(entry, AE_IFREG | 0644);
        archive_entry_set_size(entry, (gint64)strlen(parts[1]));
        archive_write_header(zip, entry);
        archive_write_data(zip, parts[1], strlen(parts[1]));
        archive_entry_free(entry);
    }
    archive_write_free(zip);
}

#define MAIN_PART                                                                                            \
    "_rels/.rels", "<R><Relationship Id='a' Type='x/officeDocument' Target='/d/main.xml'/></R>", "d/main.xml"

TEST(encodings)
{
    const char *chinese = "日期,地区,产品,金额\n2026-03-05,华东,绿茶,12\n2026-03-06,华北,大米,30\n";
    static const char *const encodings[] = {"UTF-8", "UTF-16", "UTF-16BE", "UTF-32", "GBK"};
    for (gsize i = 0; i < G_N_ELEMENTS(encodings); i++)
        g_assert_cmpstr(text_in(f, encodings[i], chinese), ==, chinese);
    const char *french = "Le café coûte 5 € à Paris, et les élèves sont déjà là.";
    g_assert_cmpstr(text_in(f, "CP1252", french), ==, french);
    g_assert_cmpstr(text_in(f, "UTF-8", "\uFEFFa\r\nb\rc"), ==, "a\nb\nc");
    static const char *const brief[] = {"按地区汇总销售额。", "日期,金额\n", "姓名,年龄\n张三,20\n李四,31\n",
                                        "把 sales.csv 做成图表"};
    for (gsize i = 0; i < G_N_ELEMENTS(brief); i++)
        g_assert_cmpstr(text_in(f, "GBK", brief[i]), ==, brief[i]);
    g_assert_null(text_in(f, "EUC-KR", "이름,나이\n철수,20\n"));
    g_assert_null(text_in(f, "BIG5", "name,city\nthe tea,台北\nthe rice,高雄\n"));
    g_assert_null(text_in(f, "CP1251", "ДАТА,ЦЕНА\n1,2\n"));
    g_assert_null(text_in(f, "GBK", "the name of the item,备注\nthe tea and the rice of the east,好\n"));
    assert_refused(f, "`encoding`");
    reset(f, "{\"encoding\": \"GBK\"}");
    g_assert_cmpstr(text_in(f, "GBK", "张三"), ==, "张三");
    g_assert_cmpstr(text_in(f, "UTF-8", "张三"), ==, "张三");
}

TEST(characters_and_line_ends_span_blocks)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 40000; i++)
        g_string_append(text, "我们a\r\n");
    g_string_append(text, keep(f, g_strnfill(300000, 'x')));
    const char *utf8 = text_in(f, "UTF-8", text->str), *gbk = text_in(f, "GBK", text->str);
    g_assert_null(text_of(f, "a.txt", keep(f, g_strconcat(text->str, "\xFF", NULL)), -1));
    assert_refused(f, "line 40001");
    g_string_replace(text, "\r", "", 0);
    g_assert_true(g_str_equal(utf8, text->str) && g_str_equal(gbk, text->str));
}

TEST(bad_files_are_refused)
{
    static const char *const names[] = {"a.docx", "a.xlsx", "a.xls", "a.pptx", "a.png", "a.bin"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_assert_null(text_of(f, names[i], "\xD0\xCF\x11\xE0\0\0\0\0\1", 9));
        assert_refused(f, names[i]);
    }
    write_zip(f, "a.docx",
              (const char *[]){MAIN_PART, "<!DOCTYPE d [<!ENTITY e 'x'>]><d><p><t>&e;</t></p></d>", NULL});
    g_assert_false(document_check(&f->reading, path_of(f, "a.docx"), "a.docx", NULL));
    text_of(f, "a.csv", "a,b\n1\n", -1);
    g_assert_false(document_check(&f->reading, path_of(f, "a.csv"), "a.csv", &f->error));
    assert_refused(f, "line 2");
    g_assert_cmpint(truncate(path_of(f, "a.bin"), 200 << 20), ==, 0);
    g_assert_null(text_of(f, "a.bin", NULL, 0));
    assert_refused(f, "128 MiB");
}

TEST(a_zip_cannot_grow_past_its_limit)
{
    write_zip(f, "a.docx", (const char *[]){MAIN_PART, "<d/>", NULL});
    g_autofree char *zip = NULL;
    gsize size;
    g_file_get_contents(path_of(f, "a.docx"), &zip, &size, NULL);
    /* The top byte of the first entry's unpacked size, in the central directory. */
    ((char *)memmem(zip, size, "PK\1\2", 4))[27] = 0x70;
    memset(zip + 22, 0, 4);
    g_assert_null(text_of(f, "a.docx", zip, (gssize)size));
    assert_refused(f, "512 MiB");
}

TEST(html)
{
    const char *page = "<title>T</title><style>p{}</style><h2>标题</h2><p>a\n <b>b</b> "
                       "&amp;<br>c<script>x()</script><ul><li><p>one<li>two</ul>"
                       "<table><tr><th>区<th>n<tr><td rowspan=2>东<td>1<tr><td>2</table>";
    g_assert_cmpstr(text_of(f, "a.html", page, -1), ==,
                    "T\n\n## 标题\n\na b &\nc\n\n- one\n\n- two\n\n| 区 | n |\n| --- | --- |\n| 东 | 1 |\n| "
                    "东 | 2 |\n\n");
    add(f, "export.xls", page);
    g_assert_cmpstr(ask(f, "SELECT * FROM export"), ==, "['区','n'][['东',1],['东',2]]");
    g_autoptr(GString) deep = g_string_new(NULL);
    for (int i = 0; i < 400; i++)
        g_string_append(deep, "<div>");
    g_assert_null(text_of(f, "a.html", g_string_append(deep, "lost")->str, -1));
    assert_refused(f, "nested");
}

TEST(pictures_leave_their_description)
{
    g_assert_cmpstr(text_of(f, "a.html", "a <img src=x alt='Sales\nchart'> b <img src=y>", -1), ==,
                    "a ![Sales chart] b ![]\n\n");
    write_zip(f, "a.pptx",
              (const char *[]){MAIN_PART, "<d xmlns:r='r'><sldId id='1' r:id='a'/></d>",
                               "d/_rels/main.xml.rels",
                               "<R><Relationship Id='a' Type='x/slide' Target='1.xml'/></R>", "d/1.xml",
                               "<s><pic><nvPicPr><cNvPr descr='销量'/></nvPicPr></pic></s>", NULL});
    g_assert_cmpstr(text_of(f, "a.pptx", NULL, 0), ==, "## [1]\n\n![销量]\n\n");
}

TEST(word_and_slides)
{
    write_zip(f, "a.docx",
              (const char *[]){MAIN_PART,
                               "<d><p><pPr><pStyle val='2'/></pPr><r><t>Plan</t></r></p><p><r><t>We "
                               "</t></r><del><r><t>won't</t></r></del>"
                               "<ins><r><t>will</t><footnoteReference id='1'/></r></ins></p></d>",
                               "d/_rels/main.xml.rels",
                               "<R><Relationship Id='a' Type='x/styles' Target='s.xml'/><Relationship Id='b' "
                               "Type='x/footnotes' Target='n.xml'/></R>",
                               "d/s.xml", "<s><style styleId='2'><name val='heading 1'/></style></s>",
                               "d/n.xml", "<n><footnote id='1'><p><t>Maybe</t></p></footnote></n>", NULL});
    g_assert_cmpstr(text_of(f, "a.docx", NULL, 0), ==, "# Plan\n\nWe will[^f1]\n\n[^f1]: Maybe\n\n");
    write_zip(f, "a.pptx",
              (const char *[]){
                  MAIN_PART, "<d xmlns:r='r'><sldId id='1' r:id='b'/><sldId id='2' r:id='a'/></d>",
                  "d/_rels/main.xml.rels",
                  "<R><Relationship Id='a' Target='1.xml'/><Relationship Id='b' Target='../d/2.xml'/></R>",
                  "d/1.xml", "<s><p><t>Last</t></p></s>", "d/2.xml", "<s><p><t>First</t></p></s>",
                  "d/_rels/2.xml.rels", "<R><Relationship Id='a' Type='x/notesSlide' Target='n.xml'/></R>",
                  "d/n.xml", "<n><sp><p><t>Smile</t></p></sp></n>", NULL});
    g_assert_cmpstr(text_of(f, "a.pptx", NULL, 0), ==, "## [1]\n\nFirst\n\n> Smile\n\n## [2]\n\nLast\n\n");
}

TEST(pdf)
{
    const char *pdf = "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 "
                      "R]/Count 1>>endobj\n"
                      "3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 200]/Contents 4 0 R"
                      "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
                      "4 0 obj<</Length 78>>stream\nBT /F 12 Tf 9 99 Td (Sales rose in March, and they fell "
                      "again in April.) Tj ET\nendstream endobj\n"
                      "trailer<</Root 1 0 R>>\n";
    g_assert_cmpstr(text_of(f, "a.pdf", pdf, -1), ==,
                    "[p. 1]\nSales rose in March, and they fell again in April.\n\n");
    const char *path = keep(f, g_strdup(g_getenv("PATH")));
    g_setenv("PATH", f->folder, TRUE);
    assert_has(text_of(f, "a.pdf", NULL, 0), "Sales rose");
    g_assert_null(text_of(f, "a.doc", "x", -1));
    assert_refused(f, "apt install libreoffice");
    g_setenv("PATH", path, TRUE);
}

/* Both were saved by LibreOffice: a title, a merged header of two rows, a merged label, formats, formulas and
 * a total. */
TEST(workbooks)
{
    static const char *const names[] = {"book.xlsx", "book.xls"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        reset(f, NULL);
        files_copy(g_test_get_filename(G_TEST_DIST, "documents", names[i], NULL), path_of(f, names[i]), NULL);
        add(f, names[i], NULL);
        g_assert_cmpint(tables_list(f->tables)->len, ==, 2);
        g_assert_cmpstr(
            ask(f, "SELECT * FROM book_销售"), ==,
            "['地区','日期','销售 数量','销售 "
            "金额','编号','时间'][['华东','2026-03-05',2,3.0,'00042','08:30:00'],"
            "['华东','2026-03-06 08:26:00',3,4.5,'00007',null],['华北','2026-04-01',4,0.3,'00100',null]]");
        assert_has(ask(f, "SELECT length(text), substr(text, -2) FROM book_b"),
                   "[[3001,'x0'],[6001,'长1'],[3001,'x2']]");
        assert_has(text_of(f, names[i], NULL, 0), "| 合计 |  | 9 | 7.8 |");
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(encodings);
    ADD_TEST(characters_and_line_ends_span_blocks);
    ADD_TEST(bad_files_are_refused);
    ADD_TEST(a_zip_cannot_grow_past_its_limit);
    ADD_TEST(html);
    ADD_TEST(pictures_leave_their_description);
    ADD_TEST(word_and_slides);
    ADD_TEST(pdf);
    ADD_TEST(workbooks);
    return g_test_run();
}
