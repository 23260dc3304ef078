#include "documents/xml.h"

#include "documents/source.h"

gboolean xml_is(const xmlNode *node, const char *names)
{
    return node && node->type == XML_ELEMENT_NODE && is_listed((const char *)node->name, names);
}

const xmlNode *xml_child(const xmlNode *node, const char *name)
{
    const xmlNode *child = node ? node->children : NULL;
    while (child && !xml_is(child, name))
        child = child->next;
    return child;
}

static const char *content(const xmlNode *text)
{
    return text && text->content ? (const char *)text->content : "";
}

const char *xml_attribute(const xmlNode *node, const char *name)
{
    const char *colon = strchr(name, ':');
    for (const xmlAttr *attribute = node ? node->properties : NULL; attribute; attribute = attribute->next)
        if (g_str_equal(attribute->name, colon ? colon + 1 : name) && (!colon || attribute->ns))
            return content(attribute->children);
    return "";
}

guint xml_number(const xmlNode *node, const char *name, guint otherwise)
{
    const char *text = xml_attribute(node, name);
    return *text ? (guint)MIN(g_ascii_strtoull(text, NULL, 10), G_MAXINT) : otherwise;
}

const char *xml_text(const xmlNode *node)
{
    return content(node ? node->children : NULL);
}

void xml_append_escaped(GString *out, const char *text)
{
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (c == '<' || c == '>' || c == '&' || c == '"')
            g_string_append(out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : "&quot;");
        else if ((c >= ' ' || c == '\n' || c == '\t') && c != 0xFFFE && c != 0xFFFF)
            g_string_append_unichar(out, c);
    }
}
