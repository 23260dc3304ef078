/* Word and PowerPoint files as Markdown: headings, lists, tables, footnotes and speaker's notes. Tracked
 * changes are read as accepted. The two formats name paragraphs, runs and tables alike. */
#include "documents/formats.h"
#include "documents/markdown.h"
#include "documents/package.h"

enum {
    DEEPEST_HEADING = 6
};

typedef struct {
    const Source *source;
    Package *package;
    const char *main;
    GString *out;
    GHashTable *levels; /* a heading style's id to its level */
    int slides;
} Reader;

/* Word describes a drawing in docPr, and PowerPoint in cNvPr. */
static void append_picture(GString *out, const xmlNode *properties)
{
    const char *description = xml_attribute(properties, "descr");
    markdown_append_picture(out, *description ? description : xml_attribute(properties, "title"));
}

static gboolean is_picture(const xmlNode *drawing)
{
    return xml_child(xml_child(xml_child(drawing, "graphic"), "graphicData"), "pic chart") != NULL;
}

static void append_words(GString *out, const xmlNode *parent)
{
    for (const xmlNode *node = parent->children; node; node = node->next) {
        if (xml_is(node, "t"))
            g_string_append(out, xml_text(node));
        else if (xml_is(node, "br cr tab noBreakHyphen"))
            g_string_append_c(out, xml_is(node, "tab") ? '\t' : xml_is(node, "br cr") ? '\n' : '-');
        else if (xml_is(node, "footnoteReference endnoteReference"))
            g_string_append_printf(out, "[^%c%s]", *node->name, xml_attribute(node, "id"));
        else if (xml_is(node, "inline anchor") && is_picture(node))
            append_picture(out, xml_child(node, "docPr"));
        else if (node->type == XML_ELEMENT_NODE && !xml_is(node, "pPr del moveFrom Fallback rt"))
            append_words(out, node);
        if (xml_is(node, "p"))
            g_string_append_c(out, '\n');
    }
}

static guint outline_level(const xmlNode *properties)
{
    guint level = xml_number(xml_child(properties, "outlineLvl"), "val", DEEPEST_HEADING);
    return level < DEEPEST_HEADING ? level + 1 : 0;
}

/* A style's id is in the user's language, but its name is always English. */
static gboolean take_style(const xmlNode *style, gpointer reader, G_GNUC_UNUSED GError **error)
{
    const char *name = xml_attribute(xml_child(style, "name"), "val");
    guint level = outline_level(xml_child(style, "pPr"));
    if (g_ascii_strncasecmp(name, "heading ", 8) == 0)
        level = CLAMP(g_ascii_digit_value(name[8]), 1, DEEPEST_HEADING);
    g_hash_table_insert(((Reader *)reader)->levels, g_strdup(xml_attribute(style, "styleId")),
                        GUINT_TO_POINTER(level ?: g_str_equal(name, "Title")));
    return TRUE;
}

static void append_paragraph(Reader *reader, const xmlNode *paragraph)
{
    g_autoptr(GString) words = g_string_new(NULL);
    append_words(words, paragraph);
    if (text_is_blank(words->str))
        return;
    const xmlNode *properties = xml_child(paragraph, "pPr"), *list = xml_child(properties, "numPr");
    const char *style = xml_attribute(xml_child(properties, "pStyle"), "val");
    int level =
        (int)(outline_level(properties) ?: GPOINTER_TO_UINT(g_hash_table_lookup(reader->levels, style)));
    if (level)
        g_string_append_printf(reader->out, "%.*s ", level, "######");
    else if (xml_number(xml_child(list, "numId"), "val", 0) || is_listed(style, "ListBullet ListNumber"))
        g_string_append_printf(reader->out, "%*s- ",
                               2 * (int)MIN(xml_number(xml_child(list, "ilvl"), "val", 0), 8), "");
    g_string_append_printf(reader->out, "%s\n\n", g_strstrip(words->str));
}

/* Rows and cells may be wrapped in content controls, so they are looked for at any depth. */
static gboolean take_cells(Worksheet *sheet, const xmlNode *parent, GError **error)
{
    for (const xmlNode *node = parent->children; node; node = node->next) {
        if (xml_is(node, "tr"))
            sheet_start_row(sheet, 0);
        if (!xml_is(node, "tc") || !sheet->rows->len) {
            if (node->type == XML_ELEMENT_NODE && !take_cells(sheet, node, error))
                return FALSE;
            continue;
        }
        g_autoptr(GString) words = g_string_new(NULL);
        append_words(words, node);
        guint column = sheet_row(sheet, sheet->rows->len - 1).count;
        guint span = xml_number(xml_child(xml_child(node, "tcPr"), "gridSpan"), "val", 1);
        if (!sheet_set(sheet, column, words->str, FALSE, error) ||
            (span > 1 && !sheet_set(sheet, column + span - 1, "", FALSE, error)))
            return FALSE;
    }
    return TRUE;
}

static gboolean take_block(const xmlNode *block, gpointer data, GError **error)
{
    Reader *reader = data;
    if (xml_is(block, "p")) {
        append_paragraph(reader, block);
    } else if (xml_is(block, "pic chart")) {
        append_picture(reader->out, xml_child(xml_child(block, "nvPicPr"), "cNvPr"));
        g_string_append(reader->out, "\n\n");
    } else if (xml_is(block, "tbl")) {
        g_autoptr(GPtrArray) sheets = sheets_new();
        Worksheet *sheet = sheet_add(sheets, reader->source, NULL, error);
        if (!take_cells(sheet, block, error))
            return FALSE;
        markdown_append_sheet(reader->out, sheet);
        g_string_append_c(reader->out, '\n');
    }
    return text_fits(reader->source, reader->out, error);
}

static gboolean take_note(const xmlNode *note, gpointer data, GError **error)
{
    Reader *reader = data;
    g_autoptr(GString) words = g_string_new(NULL);
    append_words(words, note);
    if (!text_is_blank(words->str))
        g_string_append_printf(reader->out, "[^%c%s]: %s\n\n", *note->name, xml_attribute(note, "id"),
                               g_strstrip(words->str));
    return text_fits(reader->source, reader->out, error);
}

/* Visits a part that the file may lack. */
static gboolean each_in(Reader *reader, const char *from, const char *type, const char *names,
                        ElementFunc visit, GError **error)
{
    const char *part = package_target(reader->package, from, type);
    return !part || package_each(reader->package, part, names, visit, reader, error);
}

/* A page of notes also has shapes for its number, date, header and footer. */
static gboolean take_speakers_note(const xmlNode *shape, gpointer data, GError **error)
{
    Reader *reader = data;
    const xmlNode *place = xml_child(xml_child(xml_child(shape, "nvSpPr"), "nvPr"), "ph");
    g_autoptr(GString) words = g_string_new(NULL);
    append_words(words, shape);
    if (!is_listed(xml_attribute(place, "type"), "sldNum hdr ftr dt") && !text_is_blank(words->str))
        g_string_append_printf(reader->out, "> %s\n\n", g_strstrip(words->str));
    return text_fits(reader->source, reader->out, error);
}

static gboolean take_slide(const xmlNode *element, gpointer data, GError **error)
{
    Reader *reader = data;
    const char *id = xml_attribute(element, "r:id");
    if (!*id)
        return TRUE;
    const char *part = package_target(reader->package, reader->main, id);
    g_string_append_printf(reader->out, "## [%d]\n\n", ++reader->slides);
    return package_each(reader->package, part, "p tbl pic chart Fallback", take_block, reader, error) &&
           each_in(reader, part, "notesSlide", "sp", take_speakers_note, error);
}

static gboolean read_slides(Reader *reader, GError **error)
{
    return package_each(reader->package, reader->main, "sldId", take_slide, reader, error);
}

static gboolean read_word(Reader *reader, GError **error)
{
    return each_in(reader, reader->main, "styles", "style", take_style, error) &&
           package_each(reader->package, reader->main, "p tbl", take_block, reader, error) &&
           each_in(reader, reader->main, "footnotes", "footnote", take_note, error) &&
           each_in(reader, reader->main, "endnotes", "endnote", take_note, error);
}

static char *office_text(const Source *source, gboolean (*read_parts)(Reader *, GError **), GError **error)
{
    g_autoptr(Package) package = package_open(source, error);
    if (!package)
        return NULL;
    g_autoptr(GHashTable) levels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reader reader = {source, package, package_target(package, "", "officeDocument"), g_string_new(NULL),
                     .levels = levels};
    return g_string_free(reader.out, !read_parts(&reader, error));
}

char *word_text(const Source *source, GError **error)
{
    return office_text(source, read_word, error);
}

char *slides_text(const Source *source, GError **error)
{
    return office_text(source, read_slides, error);
}
