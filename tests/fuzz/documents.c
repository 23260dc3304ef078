/* Files and pages that others wrote. Zip and OLE are libraries' work, so the input goes inside a sound one.
 */
#include "fuzz.h"

#include "documents/export.h"
#include "documents/query.h"
#include "documents/tables.h"
#include "tools/calendar/agenda.h"
#include "tools/web/page.h"

#include <archive.h>
#include <archive_entry.h>
#include <gsf/gsf.h>

#define LINK(id, type, target) "<Relationship Id='" id "' Type='x/" type "' Target='" target "'/>"

/* Each table can be queried by its name, and has the rows and columns that its profile counts. */
static void assert_tables_agree(Tables *tables)
{
    for (guint i = 0; i < tables_list(tables)->len; i++) {
        const Table *table = tables_list(tables)->pdata[i];
        g_autofree char *name = sql_identifier(table->name);
        g_autofree char *sql = g_strconcat("SELECT * FROM ", name, NULL);
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) result = tables_query(tables, &(Query){.sql = sql}, 20, &error);
        g_assert_no_error(error);
        assert_sound(result);
        g_assert_cmpint(json_int(result, "total"), ==, table->rows);
        g_assert_cmpuint(json_array_size(json_object_get(result, "columns")), ==, table->columns->len);
    }
}

static void read_as_tables(const Reading *reading, const char *path, const char *name)
{
    g_autoptr(Tables) tables = tables_new(reading);
    g_autoptr(GError) error = NULL;
    gboolean added = tables_add(tables, path, name, &error);
    assert_outcome(added, error);
    if (!added)
        g_assert_error(error, CADRE_ERROR, CADRE_ERROR_INPUT);
    assert_tables_agree(tables);
}

static void read_every_way(const Input *input, const char *path)
{
    const Reading *reading = &input->bench->desk.reading;
    g_autofree char *name = g_strconcat("a.", input->name, NULL);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = document_text(reading, path, name, &error);
    assert_outcome(text != NULL, error);
    assert_utf8(text);
    if (tables_can_read(name))
        read_as_tables(reading, path, name);
    g_autofree char *profile = document_profile(reading, path, name, LANGUAGE_EN, 300, NULL);
    assert_utf8(profile);
    files_remove(input->bench->cache, NULL);
}

void fuzz_file(const Input *input)
{
    g_autofree char *path = input_save(input, "document");
    read_every_way(input, path);
}

static void add_part(struct archive *zip, const char *name, const char *content)
{
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, (la_int64_t)strlen(content));
    archive_write_header(zip, entry);
    archive_write_data(zip, content, strlen(content));
    archive_entry_free(entry);
}

/* Form feeds part the input into: the main part, its sheet or slide, its styles, and its strings or notes. */
void fuzz_office(const Input *input)
{
    static const char *const names[] = {"main.xml", "page.xml", "styles.xml", "more.xml"};
    g_autofree char *path = bench_path(input->bench, "document");
    struct archive *zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_zip_set_compression_store(zip);
    archive_write_open_filename(zip, path);
    add_part(zip, "_rels/.rels", "<r>" LINK("a", "officeDocument", "main.xml") "</r>");
    add_part(zip, "_rels/main.xml.rels",
             "<r>" LINK("p", "page", "page.xml") LINK("s", "styles", "styles.xml")
                 LINK("t", "sharedStrings", "more.xml") LINK("f", "footnotes", "more.xml") "</r>");
    add_part(zip, "_rels/page.xml.rels", "<r>" LINK("n", "notesSlide", "more.xml") "</r>");
    g_auto(GStrv) parts = g_strsplit(input->text, "\f", G_N_ELEMENTS(names));
    for (guint i = 0; parts[i]; i++)
        add_part(zip, names[i], parts[i]);
    archive_write_free(zip);
    read_every_way(input, path);
}

void fuzz_xls(const Input *input)
{
    GsfOutput *memory = gsf_output_memory_new();
    GsfOutfile *container = gsf_outfile_msole_new(memory);
    GsfOutput *stream = gsf_outfile_new_child(container, "Workbook", FALSE);
    gsf_output_write(stream, input->size, (const guint8 *)input->text);
    gsf_output_close(stream);
    gsf_output_close(GSF_OUTPUT(container));
    const char *bytes = (const char *)gsf_output_memory_get_bytes(GSF_OUTPUT_MEMORY(memory));
    fuzz_file(&(Input){bytes, (gsize)gsf_output_size(memory), input->bench, input->name});
    g_object_unref(stream);
    g_object_unref(container);
    g_object_unref(memory);
}

void fuzz_page(const Input *input)
{
    g_autoptr(GString) bytes = g_string_new_len(input->text, (gssize)input->size);
    g_autoptr(GError) error = NULL;
    g_autofree char *text =
        page_text(&input->bench->desk, bytes, "text/html", "https://example.org/a/", &error);
    assert_outcome(text != NULL, error);
    assert_utf8(text);
}

/* Any picture's bytes are its own address. */
static GBytes *resolve(const char *path, G_GNUC_UNUSED gpointer unused)
{
    return g_bytes_new(path, strlen(path));
}

/* The page runs nothing, and the Word file opens. */
void fuzz_markdown(const Input *input)
{
    Export export = {input->text, resolve, NULL};
    g_autofree char *page = export_html(&export, NULL);
    g_autoptr(GBytes) word = export_docx(&export, NULL);
    if (!page)
        return;
    assert_utf8(page);
    g_assert_false(g_regex_match_simple("<script|<a href=\"javascript:", page, G_REGEX_CASELESS, 0));
    Input file = {g_bytes_get_data(word, NULL), g_bytes_get_size(word), .bench = input->bench};
    g_autofree char *path = input_save(&file, "document");
    g_autoptr(GError) error = NULL;
    document_check(&input->bench->desk.reading, path, "a.docx", &error);
    g_assert_no_error(error);
}

void fuzz_calendar(const Input *input)
{
    g_free(input_save(input, "inbox/a.ics"));
    g_auto(Calendar) calendar = {0};
    g_autoptr(GDateTime) from = g_date_time_new_utc(2026, 3, 1, 0, 0, 0);
    g_autoptr(GDateTime) until = g_date_time_add_days(from, 7);
    g_autoptr(json_t) found = json_array();
    g_autoptr(GError) error = NULL;
    gboolean read = calendar_open(&calendar, &input->bench->desk, "inbox/a.ics", ACCESS_READ, &error) &&
                    agenda_collect(found, &calendar, from, until, LANGUAGE_EN, &error);
    assert_outcome(read, error);
    assert_sound(found);
}
