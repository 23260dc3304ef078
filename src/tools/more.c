#include "tools/more.h"

#include "tools/builtin.h"

enum {
    MOST_KEPT_BYTES = 1 << 20
};

/* A part ends with a line, unless that would leave it half empty. */
static GPtrArray *cut_into_parts(const char *text, const Desk *desk)
{
    GPtrArray *parts = g_ptr_array_new_with_free_func(g_free);
    while (*text) {
        gsize size = text_prefix_within(text, page_room(desk));
        const char *last_break = text[size] ? memrchr(text + size / 2, '\n', size - size / 2) : NULL;
        size = last_break ? (gsize)(last_break + 1 - text) : size;
        g_ptr_array_add(parts, g_strndup(text, size));
        text += size;
    }
    return parts;
}

static void show_part(ToolCall *call, const GPtrArray *parts, guint index)
{
    g_string_append_printf(call->text, "%s\n", g_strchomp(parts->pdata[index]));
    phrase_append(call->text, call->desk->language, "tools.more.part", "part", NUMBER_TEXT(index + 1),
                  "total", NUMBER_TEXT(parts->len), NULL);
}

void more_show(ToolCall *call, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)MIN(strlen(text), MOST_KEPT_BYTES));
    g_autofree char *whole = g_strconcat(
        g_strchomp(valid),
        strlen(text) > MOST_KEPT_BYTES ? phrase_lookup(call->desk->language, "tools.more.cut") : NULL, NULL);
    g_autoptr(GPtrArray) parts = cut_into_parts(whole, call->desk);
    if (parts->len < 2) {
        g_string_append(call->text, whole);
        return;
    }
    show_part(call, parts, 0);
    if (!call->data)
        call->data = json_object();
    json_set_text(call->data, "text", whole);
}

static json_t *latest_long_text(Port *port)
{
    g_autoptr(json_t) events = port->events(port);
    for (gsize i = json_array_size(events); i > 0; i--) {
        const json_t *event = json_array_get(events, i - 1);
        json_t *text = json_object_get(json_object_get(event, "data"), "text");
        if (json_text_is(event, "type", "result") && json_is_string(text))
            return json_incref(text);
    }
    return NULL;
}

static gboolean holds(const char *part, const char *words)
{
    g_autofree char *folded_part = g_utf8_casefold(part, -1);
    g_autofree char *folded_words = g_utf8_casefold(words, -1);
    return strstr(folded_part, folded_words) != NULL;
}

static ToolStatus run(ToolCall *call, GError **error)
{
    g_autoptr(json_t) text = latest_long_text(call->port);
    if (!text) {
        fail(error, CADRE_ERROR_FAILED, "No result so far has more parts.");
        return TOOL_FAILED;
    }
    g_autoptr(GPtrArray) parts = cut_into_parts(json_string_value(text), call->desk);
    const char *words = json_text_or_empty(call->arguments, "find");
    gint64 first = json_object_get(call->arguments, "part") ? json_int(call->arguments, "part") : 2;
    for (gint64 part = first; part <= parts->len; part++) {
        if (holds(parts->pdata[part - 1], words)) {
            show_part(call, parts, (guint)part - 1);
            return TOOL_DONE;
        }
    }
    call->empty = TRUE;
    phrase_append(call->text, call->desk->language, "tools.more.none", "part", NUMBER_TEXT(first), "total",
                  NUMBER_TEXT(parts->len), NULL);
    return TOOL_DONE;
}

const Tool more_tool = {
    .name = "more",
    .schema = ARGUMENTS(COUNT_ARGUMENT("part") "," TEXT_ARGUMENT("find"), ""),
    .effect = EFFECT_READS,
    .run = run,
};
