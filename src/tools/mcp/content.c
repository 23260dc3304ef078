#include "tools/mcp/content.h"

#include "base/value.h"
#include "tools/outside.h"

static void save_file(GString *text, const ToolCall *call, const char *server, const char *base64,
                      const char *type)
{
    gsize size;
    guchar *data = g_base64_decode(base64, &size);
    g_autoptr(GBytes) bytes = g_bytes_new_take(data, size);
    const char *subtype = strchr(type, '/') ? strchr(type, '/') + 1 : "bin";
    g_autofree char *name = g_strdup_printf("%.8s.%.*s", call->key, (int)strcspn(subtype, "+; "), subtype);
    g_autoptr(GError) error = NULL;
    g_autofree char *path = outside_save(call->desk, server, name, bytes, &error);
    if (path)
        phrase_append(text, call->desk->language, "outside.saved", "path", path, NULL);
    else
        g_string_append(text, error->message);
}

static void append_block(GString *text, const ToolCall *call, const char *server, const json_t *block)
{
    const json_t *item = json_object_get(block, "resource") ?: block;
    const char *base64 = json_text(item, "data") ?: json_text(item, "blob");
    if (json_text(item, "text"))
        g_string_append(text, json_text(item, "text"));
    else if (base64)
        save_file(text, call, server, base64, json_text_or_empty(item, "mimeType"));
    else
        g_string_append_printf(text, "%s <%s>", json_text_or_empty(item, "name"),
                               json_text_or_empty(item, "uri"));
    g_string_append_c(text, '\n');
}

void content_show(ToolCall *call, const char *server, const json_t *result)
{
    g_autoptr(GString) text = g_string_new(NULL);
    json_each (block, json_object_get(result, "content"))
        append_block(text, call, server, block);
    json_t *structured = json_object_get(result, "structuredContent");
    /* A deeper one is still shown, as text. */
    if (structured && !value_nests_beyond(structured, MOST_NESTING))
        call->data = json_pack("{sO}", "structured", structured);
    g_autofree char *stand_in =
        structured ? json_to_text(structured) : phrase(call->desk->language, "outside.no_content", NULL);
    more_show(call, text_is_blank(text->str) ? stand_in : text->str);
}
