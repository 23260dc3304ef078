#include "tools/web/page.h"

#include "base/error.h"
#include "base/files.h"
#include "base/phrases.h"
#include "documents/encoding.h"
#include "documents/markup.h"

#include <libxml/HTMLtree.h>

enum {
    HEAD_BYTES = 2048, /* in which a page names its encoding */
    MOST_LINKS = 200,
    LABEL_TOKENS = 20,
};

static const struct {
    const char *type, *extension;
} formats[] = {
    {"html", "html"},
    {"pdf", "pdf"},
    {"wordprocessingml", "docx"},
    {"presentationml", "pptx"},
    {"spreadsheetml", "xlsx"},
    {"ms-excel", "xls"},
    {"msword", "doc"},
};

static const char *extension_for(const char *type, const GString *bytes)
{
    g_autofree char *lower = g_ascii_strdown(type ?: "", -1);
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
        if (strstr(lower, formats[i].type))
            return formats[i].extension;
    if (g_str_has_prefix(bytes->str, "%PDF-"))
        return "pdf";
    return !type && g_regex_match_simple("^\\s*<(!doctype )?html", bytes->str, G_REGEX_CASELESS | G_REGEX_RAW,
                                         0)
               ? "html"
               : "txt";
}

/* The readers take files. */
static char *read_as(const Desk *desk, const char *bytes, gsize size, const char *extension, GError **error)
{
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *path =
        g_strdup_printf("%s/.cadre/fetched/%s.%s", desk->config->workspace, unique, extension);
    g_autofree char *name = g_strconcat("page.", extension, NULL);
    char *text = files_write(path, bytes, (gssize)size, error)
                     ? document_text(&(Reading){NULL, desk->reading.cache}, path, name, error)
                     : NULL;
    unlink(path);
    return text;
}

static char *charset_in(const char *text, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* As in a browser, these two labels stand for the encodings that extend them. */
static const char *wider_charset(const char *name)
{
    if (g_regex_match_simple("^(gb2312|gbk|x-gbk)$", name, G_REGEX_CASELESS, 0))
        return "GB18030";
    return g_regex_match_simple("^(iso-8859-1|latin1|us-ascii)$", name, G_REGEX_CASELESS, 0) ? "windows-1252"
                                                                                             : name;
}

static char *decode(const Desk *desk, const GString *bytes, const char *type, GError **error)
{
    g_autofree char *head = g_strndup(bytes->str, HEAD_BYTES);
    g_autofree char *charset =
        charset_in(type ?: "", "charset=\"?([\\w.:-]+)")
            ?: charset_in(head, "<(?:meta[^>]+charset|\\?xml[^>]+encoding)\\s*=\\s*[\"']?([\\w.:-]+)");
    gboolean is_utf8 = g_utf8_validate_len(bytes->str, bytes->len, NULL) && !g_str_is_ascii(bytes->str);
    gsize room = 3 * bytes->len + 1;
    g_autofree char *text = g_malloc0(room);
    UErrorCode status = U_ZERO_ERROR;
    if (charset && !is_utf8)
        ucnv_convert("UTF-8", wider_charset(charset), text, (int)room - 1, bytes->str, (int)bytes->len,
                     &status);
    return charset && !is_utf8 && U_SUCCESS(status) ? g_steal_pointer(&text)
                                                    : read_as(desk, bytes->str, bytes->len, "txt", error);
}

static char *words_of(const xmlNode *node)
{
    xmlChar *content = xmlNodeGetContent(node);
    g_autoptr(GRegex) spaces = g_regex_new("\\s+", G_REGEX_OPTIMIZE, 0, NULL);
    char *words = g_regex_replace_literal(spaces, content ? (const char *)content : "", -1, 0, " ", 0, NULL);
    xmlFree(content);
    return words ? g_strstrip(words) : g_strdup("");
}

static void add_link(json_t *links, const xmlNode *anchor, const char *base)
{
    const char *target = xml_attribute(anchor, "href");
    g_autofree char *url =
        g_uri_resolve_relative(base, target, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED, NULL);
    g_autofree char *words = words_of(anchor);
    g_autofree char *label = text_clip(words, LABEL_TOKENS);
    if (url && g_str_has_prefix(url, "http") && *target && *target != '#' && *label &&
        !json_object_get(links, url))
        json_set_text(links, url, label);
}

static gboolean is_furniture(const xmlNode *node)
{
    return xml_is(node, "nav footer noscript select button iframe") || xmlHasProp(node, BAD_CAST "hidden") ||
           g_strv_contains((const char *[]){"navigation", "contentinfo", NULL}, xml_attribute(node, "role"));
}

static void tidy(xmlNode *parent, const char *base, json_t *links)
{
    for (xmlNode *node = parent->children, *next; node; node = next) {
        next = node->next;
        if (node->type != XML_ELEMENT_NODE)
            continue;
        if (xml_is(node, "a") && json_object_size(links) < MOST_LINKS)
            add_link(links, node, base);
        tidy(node, base, links);
        if (is_furniture(node)) {
            xmlUnlinkNode(node);
            xmlFreeNode(node);
        }
    }
}

static char *without_furniture(const char *html, const char *base, json_t *links, GError **error)
{
    g_autoptr(xmlDoc) document = markup_parse_html(html, "page.html", error);
    if (!document)
        return NULL;
    tidy((xmlNode *)document, base, links);
    htmlSetMetaEncoding(document, BAD_CAST "UTF-8");
    xmlChar *dump = NULL;
    int size = 0;
    htmlDocDumpMemoryFormat(document, &dump, &size, FALSE);
    char *text = g_strndup(dump ? (const char *)dump : "", (gsize)size);
    xmlFree(dump);
    return text;
}

static char *html_with_links(const Desk *desk, const char *html, const char *url, GError **error)
{
    g_autoptr(json_t) links = json_object();
    g_autofree char *bare = without_furniture(html, url, links, error);
    g_autofree char *text = bare ? read_as(desk, bare, strlen(bare), "html", error) : NULL;
    if (!text)
        return NULL;
    GString *out = g_string_new(g_strchomp(text));
    if (json_object_size(links))
        g_string_append_printf(out, "\n\n%s\n", phrase_lookup(desk->language, "outside.links"));
    const char *target;
    json_t *label;
    json_object_foreach (links, target, label)
        g_string_append_printf(out, "- %s: %s\n", json_string_value(label), target);
    return g_string_free(out, FALSE);
}

char *page_text(const Desk *desk, const GString *bytes, const char *type, const char *url, GError **error)
{
    const char *extension = extension_for(type, bytes);
    gboolean is_html = g_str_equal(extension, "html");
    if (!is_html && !g_str_equal(extension, "txt"))
        return read_as(desk, bytes->str, bytes->len, extension, error);
    g_autofree char *text = decode(desk, bytes, type, error);
    return text && is_html ? html_with_links(desk, text, url, error) : g_steal_pointer(&text);
}

char *page_strip_tags(const char *html)
{
    g_autofree char *whole = g_strconcat("<p>", html, NULL);
    g_autoptr(xmlDoc) document = markup_parse_html(whole, "", NULL);
    return words_of(xmlDocGetRootElement(document));
}
