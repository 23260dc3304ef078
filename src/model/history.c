#include "model/history.h"

#include "base/json5.h"
#include "base/phrases.h"

typedef struct {
    const json_t *messages;
    gboolean as_text;
    Language language;
    json_t *rendered;
    json_t *unanswered; /* the last reply's calls whose results are still to come, by id */
} History;

static json_t *add_message(History *history, const char *role, const char *content)
{
    json_t *message = json_pack("{ss ss}", "role", role, "content", content);
    json_array_append_new(history->rendered, message);
    return message;
}

/* Some templates insist that the user and the assistant take turns. */
static void add_user_text(History *history, const char *text)
{
    json_t *last = json_array_get(history->rendered, json_array_size(history->rendered) - 1);
    if (history->as_text && json_text_is(last, "role", "user"))
        json_object_set_new(last, "content", json_sprintf("%s\n\n%s", json_text(last, "content"), text));
    else
        add_message(history, "user", text);
}

static gboolean has_result(const History *history, gsize reply_index, const char *id)
{
    const json_t *message;
    while (json_text_is(message = json_array_get(history->messages, ++reply_index), "role", "tool"))
        if (json_text_is(message, "id", id))
            return TRUE;
    return FALSE;
}

/* Servers fail on arguments that do not parse. The call's result has told the model what was wrong. */
static json_t *valid_arguments(const json_t *call)
{
    g_autoptr(json_t) parsed = json5_parse(json_text_or_empty(call, "arguments"), NULL, NULL);
    return json_is_object(parsed) ? g_steal_pointer(&parsed) : json_object();
}

static void add_call(const History *history, json_t *reply, const json_t *call)
{
    const char *name = json_text_or_empty(call, "name");
    g_autoptr(json_t) arguments = valid_arguments(call);
    g_autoptr(json_t) whole = json_pack("{ss sO}", "name", name, "arguments", arguments);
    g_autofree char *text = json_to_text(history->as_text ? whole : arguments);
    if (history->as_text) {
        const char *before = json_text(reply, "content");
        json_object_set_new(reply, "content", json_sprintf("%s%s%s", before, *before ? "\n" : "", text));
        return;
    }
    if (!json_object_get(reply, "tool_calls"))
        json_object_set_new(reply, "tool_calls", json_array());
    json_array_append_new(json_object_get(reply, "tool_calls"),
                          json_pack("{ss ss s{ss ss}}", "id", json_text_or_empty(call, "id"), "type",
                                    "function", "function", "name", name, "arguments", text));
}

static void add_reply(History *history, const json_t *message, gsize index)
{
    json_t *reply = add_message(history, "assistant", json_text_or_empty(message, "content"));
    json_set_text(reply, "reasoning_content", json_text(message, "reasoning"));
    json_each (call, json_object_get(message, "calls")) {
        const char *id = json_text_or_empty(call, "id");
        if (!has_result(history, index, id))
            continue;
        add_call(history, reply, call);
        json_object_set(history->unanswered, id, call);
    }
}

static void add_result(History *history, const json_t *message)
{
    const char *id = json_text_or_empty(message, "id");
    const char *content = json_text_or_empty(message, "content");
    if (json_object_del(history->unanswered, id) == 0 && !history->as_text) {
        json_set_text(add_message(history, "tool", content), "tool_call_id", id);
        return;
    }
    g_autofree char *text = phrase(history->language, "model.result", "result", content, NULL);
    add_user_text(history, text);
}

json_t *history_render(const json_t *messages, gboolean as_text, Language language)
{
    g_autoptr(json_t) unanswered = json_object();
    History history = {messages, as_text, language, json_array(), unanswered};
    json_each (message, messages) {
        if (json_text_is(message, "role", "assistant"))
            add_reply(&history, message, message_index);
        else if (json_text_is(message, "role", "tool"))
            add_result(&history, message);
        else if (json_text_is(message, "role", "system"))
            add_message(&history, "system", json_text_or_empty(message, "content"));
        else
            add_user_text(&history, json_text_or_empty(message, "content"));
    }
    return history.rendered;
}
