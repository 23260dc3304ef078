/* One page with its style and pictures inside it. Its policy forbids scripts and every request. */
#include "documents/prose.h"
#include "documents/xml.h"

#include <cmark-gfm-extension_api.h>

static const char HEAD[] =
    "<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; style-src "
    "'unsafe-inline'\">\n"
    "<style>\n"
    "body { max-width: 50rem; margin: 2rem auto; padding: 0 1rem; font: 16px/1.65 system-ui, sans-serif; "
    "color: #222 }\n"
    "table { border-collapse: collapse; display: block; overflow-x: auto }\n"
    "th, td { border: 1px solid #ccd; padding: .3em .7em }\n"
    "th, pre { background: #f3f5f7 }\n"
    "pre { padding: .7em; white-space: pre-wrap }\n"
    "blockquote { margin-left: 0; padding-left: 1em; border-left: 4px solid #ccd; color: #555 }\n"
    "img { max-width: 100% }\n"
    "</style>\n";

static char *plain_text(cmark_node *parent)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GPtrArray) nodes = prose_nodes(parent);
    for (guint i = 0; i < nodes->len; i++)
        g_string_append(text, cmark_node_get_literal(nodes->pdata[i]) ?: "");
    return g_string_free(text, FALSE);
}

/* GitHub's rule, which is what a table of contents is written for. */
static char *anchor_for(const char *heading)
{
    GString *anchor = g_string_new(NULL);
    for (const char *at = heading; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (g_unichar_isalnum(c) || c == '-' || c == '_' || c == ' ')
            g_string_append_unichar(anchor, c == ' ' ? '-' : g_unichar_tolower(c));
    }
    return g_string_free(anchor, FALSE);
}

/* A custom node's text is written as it is. */
static cmark_node *markup_node(const char *html)
{
    cmark_node *node = cmark_node_new(CMARK_NODE_CUSTOM_INLINE);
    cmark_node_set_on_enter(node, html);
    return node;
}

static void add_anchor(cmark_node *heading, const char *text)
{
    g_autofree char *anchor = anchor_for(text);
    g_autofree char *html = g_strdup_printf("<a id=\"%s\"></a>", anchor);
    cmark_node_prepend_child(heading, markup_node(html));
}

static void unwrap(cmark_node *node)
{
    for (cmark_node *child; (child = cmark_node_first_child(node)) && cmark_node_insert_before(node, child);)
        continue;
    cmark_node_free(node);
}

static void inline_picture(cmark_node *image, const Picture *picture)
{
    g_autofree char *encoded =
        g_base64_encode(g_bytes_get_data(picture->bytes, NULL), g_bytes_get_size(picture->bytes));
    g_autofree char *url = g_strdup_printf("data:%s;base64,%s", picture->type, encoded);
    cmark_node_set_url(image, url);
}

static void prepare_node(cmark_node *node, char **title)
{
    cmark_node_type type = cmark_node_get_type(node);
    const char *url = cmark_node_get_url(node);
    if (type == CMARK_NODE_HEADING) {
        g_free(*title);
        *title = plain_text(node);
        add_anchor(node, *title);
    } else if (cmark_node_get_user_data(node)) {
        inline_picture(node, cmark_node_get_user_data(node));
    } else if (type == CMARK_NODE_IMAGE || (type == CMARK_NODE_LINK && *url != '#' && !is_web_link(url))) {
        unwrap(node);
    }
}

char *export_html(const Export *export, GError **error)
{
    g_auto(Prose) prose;
    if (!prose_parse(&prose, export, error))
        return NULL;
    g_autofree char *title = g_strdup("");
    g_autoptr(GPtrArray) nodes = prose_nodes(prose.root);
    /* Backwards, so that children go before their parents and the first heading is left as the title. */
    for (guint i = nodes->len; i--;)
        prepare_node(nodes->pdata[i], &title);
    /* Raw HTML and other addresses are gone by now, and the safe mode would drop an SVG. */
    g_autofree char *body =
        cmark_render_html(prose.root, CMARK_OPT_UNSAFE, cmark_parser_get_syntax_extensions(prose.parser));
    GString *page = g_string_new(NULL);
    g_string_printf(page, "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n%s<title>",
                    language_code(text_language(export->markdown)), HEAD);
    xml_append_escaped(page, title);
    g_string_append_printf(page, "</title>\n</head>\n<body>\n%s</body>\n</html>\n", body);
    return g_string_free(page, FALSE);
}
