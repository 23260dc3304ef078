/* The body of a Word file, from the Markdown tree. */
#include "documents/docx.h"
#include "documents/xml.h"

#include <cmark-gfm-core-extensions.h>

#define EMU_PER_PIXEL 9525.0
#define WIDEST_PICTURE 600.0
#define TALLEST_PICTURE 860.0

typedef enum {
    BOLD = 1,
    ITALIC = 2,
    CODE = 4,
    LINK = 8,
} Look;

/* Where a block stands. */
typedef struct {
    gboolean quoted;
    int depth; /* of lists */
    int list;  /* the numbering that its next paragraph opens an item of, or 0 */
} Setting;

typedef struct {
    DocxParts parts;
    int lists;
} Writer;

static void append_run(GString *out, const char *text, guint look)
{
    g_string_append_printf(out, "<w:r><w:rPr>%s%s%s%s</w:rPr>",
                           look & CODE ? "<w:rFonts w:ascii='Consolas' w:hAnsi='Consolas'/>" : "",
                           look & BOLD ? "<w:b/>" : "", look & ITALIC ? "<w:i/>" : "",
                           look & LINK ? "<w:color w:val='2F6FB0'/><w:u w:val='single'/>" : "");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_string_append(out,
                        line > lines ? "<w:br/><w:t xml:space='preserve'>" : "<w:t xml:space='preserve'>");
        xml_append_escaped(out, *line);
        g_string_append(out, "</w:t>");
    }
    g_string_append(out, "</w:r>");
}

static void append_description(GString *out, cmark_node *image)
{
    g_autoptr(GPtrArray) nodes = prose_nodes(image);
    for (guint i = 0; i < nodes->len; i++)
        xml_append_escaped(out, cmark_node_get_literal(nodes->pdata[i]) ?: "");
}

static void append_picture(Writer *writer, cmark_node *image)
{
    const Picture *picture = cmark_node_get_user_data(image);
    g_autoptr(GString) description = g_string_new(NULL);
    append_description(description, image);
    guint index = 0;
    g_ptr_array_find((GPtrArray *)writer->parts.pictures, picture, &index);
    double scale =
        EMU_PER_PIXEL * MIN(1, MIN(WIDEST_PICTURE / picture->width, TALLEST_PICTURE / picture->height));
    g_autofree char *size =
        g_strdup_printf("cx='%.0f' cy='%.0f'", picture->width * scale, picture->height * scale);
    g_autofree char *vector = g_strdup_printf(
        "<a:extLst><a:ext uri='{96DAC541-7B7A-43D3-8B79-37D633B846F1}'><svg:svgBlip r:embed='picture%u' "
        "xmlns:svg='http://schemas.microsoft.com/office/drawing/2016/SVG/main'/></a:ext></a:extLst>",
        index);
    g_string_append_printf(
        writer->parts.body,
        "<w:r><w:drawing><wp:inline><wp:extent %s/><wp:docPr id='%u' name='Picture' descr=\"%s\"/><a:graphic>"
        "<a:graphicData uri='http://schemas.openxmlformats.org/drawingml/2006/picture'><pic:pic>"
        "<pic:nvPicPr><pic:cNvPr id='0' name='Picture'/><pic:cNvPicPr/></pic:nvPicPr>"
        "<pic:blipFill><a:blip "
        "r:embed='picture%u'>%s</a:blip><a:stretch><a:fillRect/></a:stretch></pic:blipFill>"
        "<pic:spPr><a:xfrm><a:off x='0' y='0'/><a:ext %s/></a:xfrm><a:prstGeom prst='rect'/></pic:spPr>"
        "</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>",
        size, index + 1, description->str, index, g_str_equal(picture->extension, "svg") ? vector : "", size);
}

static void append_inlines(Writer *writer, cmark_node *parent, guint look)
{
    GString *out = writer->parts.body;
    for (cmark_node *node = cmark_node_first_child(parent); node; node = cmark_node_next(node)) {
        cmark_node_type type = cmark_node_get_type(node);
        if (cmark_node_get_user_data(node)) {
            append_picture(writer, node);
        } else if (type == CMARK_NODE_LINK && is_web_link(cmark_node_get_url(node))) {
            g_string_append_printf(out, "<w:hyperlink r:id='link%u'>", writer->parts.links->len);
            g_ptr_array_add(writer->parts.links, (char *)cmark_node_get_url(node));
            append_inlines(writer, node, look | LINK);
            g_string_append(out, "</w:hyperlink>");
        } else if (type == CMARK_NODE_SOFTBREAK || type == CMARK_NODE_LINEBREAK) {
            append_run(out, type == CMARK_NODE_SOFTBREAK ? " " : "\n", look);
        } else if (cmark_node_get_literal(node)) {
            append_run(out, cmark_node_get_literal(node), look | (type == CMARK_NODE_CODE ? CODE : 0));
        } else {
            append_inlines(writer, node,
                           look | (type == CMARK_NODE_STRONG ? BOLD
                                   : type == CMARK_NODE_EMPH ? ITALIC
                                                             : 0));
        }
    }
}

static void append_paragraph(Writer *writer, cmark_node *node, Setting setting)
{
    GString *out = writer->parts.body;
    g_string_append(out, "<w:p><w:pPr>");
    if (cmark_node_get_heading_level(node))
        g_string_append_printf(out, "<w:pStyle w:val='Heading%d'/>", cmark_node_get_heading_level(node));
    else if (setting.quoted)
        g_string_append(out, "<w:pStyle w:val='Quote'/>");
    if (setting.list)
        g_string_append_printf(out, "<w:numPr><w:ilvl w:val='%d'/><w:numId w:val='%d'/></w:numPr>",
                               setting.depth - 1, setting.list);
    if (cmark_node_get_type(node) == CMARK_NODE_THEMATIC_BREAK)
        g_string_append(out, "<w:pBdr><w:bottom w:val='single' w:sz='6' w:color='CCCCDD'/></w:pBdr>");
    if (setting.depth && !setting.list)
        g_string_append_printf(out, "<w:ind w:left='%d'/>", DOCX_INDENT * setting.depth);
    g_string_append(out, "</w:pPr>");
    g_autofree char *code = g_strdup(cmark_node_get_literal(node));
    if (code)
        append_run(out, g_strchomp(code), CODE);
    append_inlines(writer, node, 0);
    g_string_append(out, "</w:p>");
}

static void append_table(Writer *writer, cmark_node *table)
{
    GString *out = writer->parts.body;
    int columns = cmark_gfm_extensions_get_table_columns(table);
    const uint8_t *alignments = cmark_gfm_extensions_get_table_alignments(table);
    g_string_append(out, "<w:tbl><w:tblPr><w:tblStyle w:val='TableGrid'/><w:tblW w:w='5000' "
                         "w:type='pct'/></w:tblPr><w:tblGrid>");
    for (int i = 0; i < columns; i++)
        g_string_append_printf(out, "<w:gridCol w:w='%d'/>", DOCX_TEXT_WIDTH / columns);
    g_string_append(out, "</w:tblGrid>");
    for (cmark_node *row = cmark_node_first_child(table); row; row = cmark_node_next(row)) {
        gboolean header = cmark_gfm_extensions_get_table_row_is_header(row);
        g_string_append(out, header ? "<w:tr><w:trPr><w:tblHeader/></w:trPr>" : "<w:tr>");
        const uint8_t *alignment = alignments;
        for (cmark_node *cell = cmark_node_first_child(row); cell;
             cell = cmark_node_next(cell), alignment++) {
            g_string_append_printf(out, "<w:tc><w:p><w:pPr><w:jc w:val='%s'/></w:pPr>",
                                   *alignment == 'r'   ? "right"
                                   : *alignment == 'c' ? "center"
                                                       : "left");
            append_inlines(writer, cell, header ? BOLD : 0);
            g_string_append(out, "</w:p></w:tc>");
        }
        g_string_append(out, "</w:tr>");
    }
    /* Word joins two tables that touch. */
    g_string_append(out, "</w:tbl><w:p/>");
}

/* Each list has a numbering of its own, so that it starts anew. */
static Setting start_list(Writer *writer, cmark_node *list, Setting outer)
{
    Setting inner = {outer.quoted, MIN(outer.depth + 1, DOCX_LIST_LEVELS), ++writer->lists};
    g_string_append_printf(writer->parts.lists,
                           "<w:num w:numId='%d'><w:abstractNumId w:val='%d'/><w:lvlOverride "
                           "w:ilvl='%d'><w:startOverride w:val='%d'/></w:lvlOverride></w:num>",
                           inner.list, cmark_node_get_list_type(list) == CMARK_ORDERED_LIST, inner.depth - 1,
                           cmark_node_get_list_start(list));
    return inner;
}

static void append_blocks(Writer *writer, cmark_node *parent, Setting setting)
{
    for (cmark_node *node = cmark_node_first_child(parent); node; node = cmark_node_next(node)) {
        cmark_node_type type = cmark_node_get_type(node);
        if (type == CMARK_NODE_LIST)
            append_blocks(writer, node, start_list(writer, node, setting));
        else if (type == CMARK_NODE_ITEM || type == CMARK_NODE_BLOCK_QUOTE)
            append_blocks(writer, node,
                          (Setting){setting.quoted || type != CMARK_NODE_ITEM, setting.depth, setting.list});
        else if (g_str_equal(cmark_node_get_type_string(node), "table"))
            append_table(writer, node);
        else
            append_paragraph(writer, node, setting);
        setting.list = type == CMARK_NODE_ITEM ? setting.list : 0;
    }
}

GBytes *export_docx(const Export *export, GError **error)
{
    g_auto(Prose) prose;
    if (!prose_parse(&prose, export, error))
        return NULL;
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) lists = g_string_new(NULL);
    g_autoptr(GPtrArray) links = g_ptr_array_new();
    Writer writer = {.parts = {body, lists, links, prose.pictures}};
    append_blocks(&writer, prose.root, (Setting){0});
    return docx_pack(&writer.parts, error);
}
