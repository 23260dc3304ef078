#include "documents/prose.h"

#include "documents/markup.h"
#include "documents/source.h"

#include <cmark-gfm-core-extensions.h>

static void picture_free(gpointer picture)
{
    g_bytes_unref(((Picture *)picture)->bytes);
    g_free(picture);
}

void prose_clear(Prose *prose)
{
    cmark_node_free(prose->root);
    cmark_parser_free(prose->parser);
    g_ptr_array_unref(prose->pictures);
}

GPtrArray *prose_nodes(cmark_node *root)
{
    GPtrArray *nodes = g_ptr_array_new();
    cmark_iter *walk = cmark_iter_new(root);
    for (cmark_event_type event; (event = cmark_iter_next(walk)) != CMARK_EVENT_DONE;)
        if (event == CMARK_EVENT_ENTER)
            g_ptr_array_add(nodes, cmark_iter_get_node(walk));
    cmark_iter_free(walk);
    return nodes;
}

gboolean is_web_link(const char *url)
{
    return is_listed(g_uri_peek_scheme(url) ?: "", "http https mailto");
}

static double big_endian(const guint8 *bytes, int count)
{
    double value = 0;
    for (int i = 0; i < count; i++)
        value = value * 256 + bytes[i];
    return value;
}

/* The size is in the first start-of-frame segment, C0 to C2. */
static Picture measure_jpeg(const guint8 *data, gsize size)
{
    for (gsize at = 2; at + 9 <= size && data[at] == 0xFF; at += 2 + (gsize)big_endian(data + at + 2, 2))
        if (data[at + 1] >= 0xC0 && data[at + 1] <= 0xC2)
            return (Picture){NULL, "image/jpeg", "jpeg", big_endian(data + at + 7, 2),
                             big_endian(data + at + 5, 2)};
    return (Picture){0};
}

static Picture measure_svg(const guint8 *data, gsize size)
{
    xmlInitParser();
    MarkupFeed feed = {.at = (const char *)data, .end = (const char *)data + size};
    g_autoptr(xmlTextReader) reader = markup_read_xml(&feed);
    while (xmlTextReaderRead(reader) == 1 && xmlTextReaderNodeType(reader) != XML_READER_TYPE_ELEMENT)
        continue;
    const xmlNode *root = xmlTextReaderCurrentNode(reader);
    if (!xml_is(root, "svg"))
        return (Picture){0};
    return (Picture){NULL, "image/svg+xml", "svg", xml_number(root, "width", 0) ?: 640,
                     xml_number(root, "height", 0) ?: 480};
}

static Picture measure(GBytes *bytes)
{
    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);
    if (size >= 24 && memcmp(data, "\x89PNG", 4) == 0)
        return (Picture){NULL, "image/png", "png", big_endian(data + 16, 4), big_endian(data + 20, 4)};
    return size >= 2 && data[0] == 0xFF && data[1] == 0xD8 ? measure_jpeg(data, size)
                                                           : measure_svg(data, size);
}

static gboolean resolve_picture(Prose *prose, const Export *export, cmark_node *image, GError **error)
{
    const char *url = cmark_node_get_url(image);
    g_autofree char *path = g_uri_unescape_string(url, NULL) ?: g_strdup(url);
    g_autoptr(GBytes) bytes = export->resolve && *path != '/' && !g_uri_peek_scheme(url)
                                  ? export->resolve(path, export->data)
                                  : NULL;
    if (!bytes)
        return TRUE;
    prose->picture_bytes += g_bytes_get_size(bytes);
    if (prose->picture_bytes > (gsize)MOST_HELD_MIB * MEBIBYTE)
        return fail(error, CADRE_ERROR_FAILED, _("The document's pictures are over the limit of %d MiB."),
                    MOST_HELD_MIB);
    Picture picture = measure(bytes);
    if (picture.width > 0 && picture.height > 0) {
        picture.bytes = g_steal_pointer(&bytes);
        g_ptr_array_add(prose->pictures, g_memdup2(&picture, sizeof picture));
        cmark_node_set_user_data(image, prose->pictures->pdata[prose->pictures->len - 1]);
    }
    return TRUE;
}

/* <br> alone keeps its meaning: it is the only line break that a table's cell can hold. */
static void replace_html(cmark_node *node)
{
    const char *html = cmark_node_get_literal(node);
    gboolean block = cmark_node_get_type(node) == CMARK_NODE_HTML_BLOCK;
    gboolean line_break = is_listed(html, "<br> <br/>") || g_str_equal(html, "<br />");
    cmark_node *text = cmark_node_new(block        ? CMARK_NODE_CODE_BLOCK
                                      : line_break ? CMARK_NODE_LINEBREAK
                                                   : CMARK_NODE_TEXT);
    cmark_node_set_literal(text, html);
    /* A cell refuses a line break, but takes a wrapper with one in it. */
    cmark_node *placed = text;
    if (line_break && !block)
        cmark_node_append_child(placed = cmark_node_new(CMARK_NODE_EMPH), text);
    cmark_node_free(cmark_node_replace(node, placed) ? node : placed);
}

static gboolean is_too_deep(cmark_node *node)
{
    int depth = 0;
    while (depth <= MOST_NESTING && (node = cmark_node_parent(node)))
        depth++;
    return depth > MOST_NESTING;
}

static gpointer register_extensions(G_GNUC_UNUSED gpointer data)
{
    cmark_gfm_core_extensions_ensure_registered();
    return NULL;
}

gboolean prose_parse(Prose *prose, const Export *export, GError **error)
{
    static GOnce registered = G_ONCE_INIT;
    g_once(&registered, register_extensions, NULL);
    *prose = (Prose){.parser = cmark_parser_new(CMARK_OPT_VALIDATE_UTF8),
                     .pictures = g_ptr_array_new_with_free_func(picture_free)};
    cmark_parser_attach_syntax_extension(prose->parser, cmark_find_syntax_extension("table"));
    cmark_parser_feed(prose->parser, export->markdown, strlen(export->markdown));
    prose->root = cmark_parser_finish(prose->parser);
    g_autoptr(GPtrArray) nodes = prose_nodes(prose->root);
    for (guint i = 0; i < nodes->len; i++) {
        cmark_node_type type = cmark_node_get_type(nodes->pdata[i]);
        if (is_too_deep(nodes->pdata[i]))
            return fail(error, CADRE_ERROR_FAILED,
                        _("The document is nested deeper than the limit of %d levels."), MOST_NESTING);
        if (type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE)
            replace_html(nodes->pdata[i]);
        else if (type == CMARK_NODE_IMAGE && !resolve_picture(prose, export, nodes->pdata[i], error))
            return FALSE;
    }
    return TRUE;
}
