#include "tools/mcp/headers.h"

#define MARK "x-mcp-header"

static void add_header(json_t *headers, const char *prefix, const char *name, const json_t *value)
{
    g_autofree char *text = json_is_string(value) ? g_strdup(json_string_value(value)) : json_to_text(value);
    gboolean is_plain = g_regex_match_simple("^(?!=\\?base64\\?.*\\?=$)[!-~]([ -~]*[!-~])?$", text,
                                             G_REGEX_DOLLAR_ENDONLY, 0);
    g_autofree char *encoded = g_base64_encode((const guchar *)text, strlen(text));
    json_array_append_new(headers, is_plain ? json_sprintf("%s%s: %s", prefix, name, text)
                                            : json_sprintf("%s%s: =?base64?%s?=", prefix, name, encoded));
}

static void mirror_arguments(json_t *headers, const json_t *schema, const json_t *value)
{
    if (json_text(schema, MARK) && value && !json_is_null(value))
        add_header(headers, "Mcp-Param-", json_text(schema, MARK), value);
    const char *name;
    json_t *property;
    json_object_foreach (json_object_get(schema, "properties"), name, property)
        mirror_arguments(headers, property, json_object_get(value, name));
}

void headers_mirror(json_t *headers, const json_t *request, const json_t *schema)
{
    const json_t *params = json_object_get(request, "params");
    if (json_text(request, "method"))
        add_header(headers, "Mcp-", "Method", json_object_get(request, "method"));
    if (json_text(params, "name"))
        add_header(headers, "Mcp-", "Name", json_object_get(params, "name"));
    mirror_arguments(headers, schema, json_object_get(params, "arguments"));
}

static gboolean is_good_mark(const json_t *schema, GHashTable *seen)
{
    const char *name = json_text_or_empty(schema, MARK);
    return g_regex_match_simple("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$", name, G_REGEX_DOLLAR_ENDONLY, 0) &&
           g_strv_contains((const char *[]){"string", "integer", "boolean", NULL},
                           json_text_or_empty(schema, "type")) &&
           g_hash_table_add(seen, g_ascii_strdown(name, -1));
}

/* `seen` is NULL once the way from the root has led through anything but "properties". */
static gboolean has_good_marks(const json_t *schema, GHashTable *seen)
{
    if (json_text(schema, MARK) && !(seen && is_good_mark(schema, seen)))
        return FALSE;
    const char *name;
    json_t *member;
    json_object_foreach (json_object_get(schema, "properties"), name, member)
        if (!has_good_marks(member, seen))
            return FALSE;
    json_object_foreach ((json_t *)schema, name, member)
        if (!g_str_equal(name, "properties") && !has_good_marks(member, NULL))
            return FALSE;
    json_each (item, schema)
        if (!has_good_marks(item, NULL))
            return FALSE;
    return TRUE;
}

gboolean headers_are_valid(const json_t *schema)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return has_good_marks(schema, seen);
}
