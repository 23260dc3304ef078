/* Every sheet of an xlsx workbook. A formula gives the result that was saved with it, or else its own text.
 */
#include "documents/book.h"
#include "documents/package.h"

typedef struct {
    Book *book;
    const Source *source;
    GPtrArray *sheets;
    Package *package;
    const char *main;
    guint rows; /* so far, in the sheet being read */
} Reader;

/* Excel writes a character that XML lacks, such as a carriage return, as _x000D_. */
static void append_unescaped(GString *out, const char *text)
{
    for (const char *at = text; *at;) {
        gboolean escape =
            at[0] == '_' && at[1] == 'x' && strspn(at + 2, "0123456789abcdefABCDEF") == 4 && at[6] == '_';
        gunichar c = escape ? g_ascii_strtoull(at + 2, NULL, 16) : 0;
        if (!escape)
            g_string_append_c(out, *at);
        else if (c && c != '\r' && g_unichar_validate(c))
            g_string_append_unichar(out, c);
        at += escape ? strlen("_x000D_") : 1;
    }
}

/* Plain text, or runs of it, without the phonetic guides. */
static char *rich_text(const xmlNode *node)
{
    GString *text = g_string_new(NULL);
    for (const xmlNode *child = node ? node->children : NULL; child; child = child->next)
        if (xml_is(child, "t r"))
            append_unescaped(text, xml_text(xml_child(child, "t") ?: child));
    return g_string_free(text, FALSE);
}

/* The copy has none of a GString's spare room. More strings than there may be cells are of no use. */
static gboolean take_string(const xmlNode *element, gpointer data, G_GNUC_UNUSED GError **error)
{
    Book *book = data;
    g_autofree char *text = rich_text(element);
    g_ptr_array_add(book->strings, g_strdup(text));
    return book->strings->len < MOST_HELD_CELLS;
}

static gboolean take_styles(const xmlNode *list, gpointer data, G_GNUC_UNUSED GError **error)
{
    Book *book = data;
    for (const xmlNode *child = list->children; child; child = child->next) {
        guint id = xml_is(child, "numFmt xf") ? xml_number(child, "numFmtId", 0) : 0;
        if (xml_is(child, "numFmt"))
            book_add_format(book, id, xml_attribute(child, "formatCode"));
        else if (xml_is(child, "xf"))
            g_array_append_val(book->styles, id);
    }
    return TRUE;
}

static Place place_of(const char *reference)
{
    guint column = 0;
    for (; g_ascii_isupper(*reference); reference++)
        column = MIN(column, MOST_COLUMNS) * 26 + *reference - 'A' + 1;
    return (Place){(guint)g_ascii_strtoull(reference, NULL, 10) - 1, column - 1};
}

static gboolean take_cell(Book *book, const xmlNode *cell, Place place, GError **error)
{
    const char *type = xml_attribute(cell, "t");
    const char *value = xml_text(xml_child(cell, "v"));
    const xmlNode *formula = xml_child(cell, "f");
    if (g_str_equal(type, "inlineStr") || (formula && !*value && !g_str_equal(type, "str"))) {
        g_autofree char *text =
            formula ? g_strconcat("=", xml_text(formula), NULL) : rich_text(xml_child(cell, "is"));
        return book_put_text(book, place, text, error);
    }
    if (*value && g_str_equal(type, "s"))
        return book_put_shared(book, place, g_ascii_strtoull(value, NULL, 10), error);
    if (*value && g_str_equal(type, "b"))
        return book_put_text(book, place, *value == '0' ? "false" : "true", error);
    char *end;
    double number = g_ascii_strtod(value, &end);
    gboolean long_digits = !value[strspn(value, "0123456789")] && strlen(value) > DBL_DIG;
    if (*value && !*end && !long_digits && (!*type || g_str_equal(type, "n")))
        return book_put_number(book, place, xml_number(cell, "s", 0), number, error);
    return book_put_text(book, place, value, error);
}

static gboolean take_row_or_merge(const xmlNode *element, gpointer data, GError **error)
{
    Reader *reader = data;
    if (xml_is(element, "mergeCell")) {
        const char *range = xml_attribute(element, "ref");
        const char *colon = strchr(range, ':');
        return !colon || book_merge(reader->book, place_of(range), place_of(colon + 1).row, error);
    }
    /* Rows and cells may leave out their places, and then follow on. */
    reader->rows = xml_number(element, "r", reader->rows + 1);
    Place place = {reader->rows - 1, 0};
    for (const xmlNode *cell = element->children; cell; cell = cell->next) {
        if (!xml_is(cell, "c"))
            continue;
        const char *reference = xml_attribute(cell, "r");
        place.column = *reference ? place_of(reference).column : place.column;
        if (!take_cell(reader->book, cell, place, error))
            return FALSE;
        place.column++;
    }
    return TRUE;
}

static gboolean take_sheet(const xmlNode *element, gpointer data, GError **error)
{
    Reader *reader = data;
    if (xml_is(element, "workbookPr")) {
        reader->book->from_1904 |= is_listed(xml_attribute(element, "date1904"), "1 true");
        return TRUE;
    }
    const char *part = package_target(reader->package, reader->main, xml_attribute(element, "r:id"));
    reader->book->sheet = sheet_add(reader->sheets, reader->source, xml_attribute(element, "name"), error);
    reader->rows = 0;
    return reader->book->sheet &&
           package_each(reader->package, part, "row mergeCell", take_row_or_merge, reader, error);
}

gboolean xlsx_sheets(const Source *source, GPtrArray *sheets, GError **error)
{
    g_autoptr(Package) package = package_open(source, error);
    if (!package)
        return FALSE;
    g_auto(Book) book = book_new();
    Reader reader = {&book, source, sheets, package, .main = package_target(package, "", "officeDocument")};
    const char *strings = package_target(package, reader.main, "sharedStrings");
    const char *styles = package_target(package, reader.main, "styles");
    /* Some writers name this part and leave it out. A cell that needs it still fails. */
    package_each(package, strings, "si", take_string, &book, NULL);
    if ((styles && !package_each(package, styles, "numFmts cellXfs", take_styles, &book, error)) ||
        !package_each(package, reader.main, "workbookPr sheet", take_sheet, &reader, error))
        return FALSE;
    if (!sheets->len)
        return source_damaged(source, error);
    book_tidy(sheets);
    return TRUE;
}
