/* A web page as Markdown, or its tables as sheets: many systems export such a page and call it .xls. */
#include "documents/formats.h"
#include "documents/lines.h"
#include "documents/markdown.h"
#include "documents/markup.h"

#define HIDDEN "script style template svg"
#define LINES "br li dt dd tr option"
#define PARAGRAPHS                                                                                           \
    "p div h1 h2 h3 h4 h5 h6 title ul ol dl pre blockquote table caption section article header footer nav " \
    "aside main figure figcaption hr"

typedef struct {
    const Source *source;
    GString *out;
    gboolean verbatim;
    gboolean in_cell; /* where an icon with no description would turn a number into text */
    GError *error;
} Page;

static void append_children(Page *page, const xmlNode *parent);

static xmlDoc *parse(const Source *source, GError **error)
{
    g_autofree char *text = lines_read_all(source, error);
    return text ? markup_parse_html(text, source->name, error) : NULL;
}

static void append_text(Page *page, const char *text)
{
    GString *out = page->out;
    for (; *text; text++)
        if (page->verbatim || !g_ascii_isspace(*text))
            g_string_append_c(out, *text);
        else if (out->len && !g_ascii_isspace(out->str[out->len - 1]))
            g_string_append_c(out, ' ');
}

/* Ends what is written with `count` line ends, unless it is only the start of a list's item. */
static void end_line(GString *out, gsize count)
{
    gsize end = out->len;
    if (end >= 2 && g_str_equal(out->str + end - 2, "- ") && (end == 2 || out->str[end - 3] == '\n'))
        return;
    while (end && g_ascii_isspace(out->str[end - 1]))
        end--;
    count = strstr(out->str + end, "\n\n") ? 2 : count;
    g_string_append_len(g_string_truncate(out, end), "\n\n", end ? (gssize)count : 0);
}

static gboolean take_cell(Worksheet *sheet, guint index, guint *column, const xmlNode *cell, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Page inner = {.source = sheet->source, .out = text, .in_cell = TRUE};
    append_children(&inner, cell);
    if (inner.error) {
        g_propagate_error(error, inner.error);
        return FALSE;
    }
    /* A label that spans rows has been put in each of them. */
    for (Row row = sheet_row(sheet, index); *column < row.count && row.cells[*column].size;)
        ++*column;
    Parsed parsed;
    cell_parse((Cell){.text = text->str, .size = text->len}, CLUE_NONE, &parsed);
    const char *repeated = (parsed.kind == KIND_NUMBER && *column) || !text->len ? " " : text->str;
    for (guint i = 0; i < CLAMP(xml_number(cell, "rowspan", 1), 1, G_MAXUINT16); i++)
        if (!sheet_put(sheet, index + i, *column, i ? repeated : text->str, FALSE, error))
            return FALSE;
    *column += CLAMP(xml_number(cell, "colspan", 1), 1, MOST_COLUMNS);
    return TRUE;
}

static gboolean take_rows(Worksheet *sheet, const xmlNode *parent, guint *rows, GError **error)
{
    guint index = *rows, column = 0;
    *rows += xml_is(parent, "tr caption");
    if (xml_is(parent, "caption"))
        return take_cell(sheet, index, &column, parent, error);
    for (const xmlNode *node = parent->children; node; node = node->next)
        if (xml_is(node, "td th") ? !take_cell(sheet, index, &column, node, error)
                                  : !take_rows(sheet, node, rows, error))
            return FALSE;
    return TRUE;
}

static gboolean holds_table(const xmlNode *parent)
{
    for (const xmlNode *node = parent->children; node; node = node->next)
        if (xml_is(node, "table") || holds_table(node))
            return TRUE;
    return FALSE;
}

/* One that holds another only lays out the page. */
static gboolean is_data_table(const xmlNode *node)
{
    return xml_is(node, "table") && !holds_table(node);
}

static void append_table(Page *page, const xmlNode *table)
{
    g_autoptr(GPtrArray) sheets = sheets_new();
    Worksheet *sheet = sheet_add(sheets, page->source, NULL, NULL);
    if (take_rows(sheet, table, &(guint){0}, &page->error))
        markdown_append_sheet(page->out, sheet);
}

static void append_element(Page *page, const xmlNode *node)
{
    gsize breaks = xml_is(node, PARAGRAPHS) ? 2 : xml_is(node, LINES);
    if (breaks)
        end_line(page->out, breaks);
    if (xml_is(node, "h1 h2 h3 h4 h5 h6"))
        g_string_append_printf(page->out, "%.*s ", node->name[1] - '0', "######");
    append_text(page, xml_is(node, "li") ? "- " : xml_is(node, "td th") ? " " : "");
    if (xml_is(node, "img") && (*xml_attribute(node, "alt") || !page->in_cell))
        markdown_append_picture(page->out, xml_attribute(node, "alt"));
    gboolean verbatim = page->verbatim;
    page->verbatim |= xml_is(node, "pre");
    if (is_data_table(node))
        append_table(page, node);
    else
        append_children(page, node);
    page->verbatim = verbatim;
    if (breaks)
        end_line(page->out, breaks);
}

static void append_children(Page *page, const xmlNode *parent)
{
    for (const xmlNode *node = parent->children;
         node && !page->error && text_fits(page->source, page->out, &page->error); node = node->next)
        if (node->type == XML_TEXT_NODE)
            append_text(page, (const char *)node->content);
        else if (node->type == XML_ELEMENT_NODE && !xml_is(node, HIDDEN))
            append_element(page, node);
}

char *html_text(const Source *source, GError **error)
{
    g_autoptr(xmlDoc) document = parse(source, error);
    if (!document)
        return NULL;
    Page page = {.source = source, .out = g_string_new(NULL)};
    append_children(&page, (xmlNode *)document);
    if (page.error)
        g_propagate_error(error, page.error);
    return g_string_free(page.out, page.error != NULL);
}

static gboolean find_tables(const Source *source, const xmlNode *parent, GPtrArray *sheets, GError **error)
{
    if (is_data_table(parent)) {
        g_autofree char *name = sheets->len ? g_strdup_printf("%u", sheets->len + 1) : NULL;
        Worksheet *sheet = sheet_add(sheets, source, name, error);
        return sheet && take_rows(sheet, parent, &(guint){0}, error);
    }
    for (const xmlNode *node = parent->children; node; node = node->next)
        if (node->type == XML_ELEMENT_NODE && !find_tables(source, node, sheets, error))
            return FALSE;
    return TRUE;
}

gboolean html_sheets(const Source *source, GPtrArray *sheets, GError **error)
{
    g_autoptr(xmlDoc) document = parse(source, error);
    return document && find_tables(source, (xmlNode *)document, sheets, error) &&
           ((sheets->len && ((Worksheet *)sheets->pdata[0])->cells->len) || source_damaged(source, error));
}
