#include "model/history.h"

#include "base/json5.h"
#include "base/phrases.h"
#include "model/markers.h"
#include "model/picture.h"

typedef struct {
    const json_t *messages;
    gboolean as_text;
    Language language;
    json_t *rendered;
    json_t *unanswered; /* the last reply's calls whose results are still to come, by id */
    json_t *pictures;   /* the paths of those that have come with messages and are still to be shown */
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
    json_object_set(reply, "replay", json_object_get(message, "replay"));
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

/* Only the user may show a picture, and nothing may come between a reply's results. */
static void show_pictures(History *history)
{
    if (!json_array_size(history->pictures))
        return;
    json_t *last = json_array_get(history->rendered, json_array_size(history->rendered) - 1);
    if (!json_text_is(last, "role", "user") || json_object_get(last, "pictures"))
        last = add_message(history, "user", phrase_lookup(history->language, "model.pictures"));
    json_object_set_new(last, "pictures", json_copy(history->pictures));
    json_array_clear(history->pictures);
}

json_t *history_render(const json_t *messages, const Reader *reader)
{
    g_autoptr(json_t) unanswered = json_object();
    g_autoptr(json_t) pictures = json_array();
    History history = {messages,         (reader->quirks & QUIRK_NO_TOOLS) != 0,
                       reader->language, json_array(),
                       unanswered,       pictures};
    json_each (message, messages) {
        if (json_text_is(message, "role", "assistant"))
            add_reply(&history, message, message_index);
        else if (json_text_is(message, "role", "tool"))
            add_result(&history, message);
        else if (json_text_is(message, "role", "system"))
            add_message(&history, "system", json_text_or_empty(message, "content"));
        else
            add_user_text(&history, json_text_or_empty(message, "content"));
        json_array_extend(pictures, json_object_get(message, "pictures"));
        if (!json_text_is(json_array_get(messages, message_index + 1), "role", "tool"))
            show_pictures(&history);
    }
    return history.rendered;
}

/* A picture that cannot be shown is owned up to, or the model would describe what it never saw. */
static void load_pictures(json_t *message, const Reader *reader)
{
    const json_t *paths = json_object_get(message, "pictures");
    g_autoptr(json_t) loaded = json_array();
    json_each (path, paths)
        if (!(reader->quirks & QUIRK_NO_PICTURES))
            json_array_append_new(loaded, picture_load(json_string_value(path), NULL));
    if (json_array_size(loaded) < json_array_size(paths))
        json_object_set_new(message, "content",
                            json_sprintf("%s\n\n%s", json_text(message, "content"),
                                         phrase_lookup(reader->language, "model.no_pictures")));
    json_object_del(message, "pictures");
    if (json_array_size(loaded))
        json_object_set(message, "pictures", loaded);
}

/* A signature means something only to the model that made it. */
static void replay_reasoning(json_t *message, const json_t *replay, const Reader *reader)
{
    g_autoptr(json_t) reasoning = json_incref(json_object_get(message, "reasoning_content"));
    json_object_del(message, "reasoning_content");
    if (reader->quirks & QUIRK_NO_REASONING)
        return;
    replay = json_text_is(replay, "model", reader->model) ? replay : NULL;
    json_object_set(message, "reasoning_details", json_object_get(replay, "parts"));
    if (json_text(replay, "opening"))
        json_object_set_new(
            message, "content",
            json_sprintf("%s%s", json_text(replay, "opening"), json_text(message, "content")));
    else
        json_object_set(message,
                        json_text(replay, "under") ? json_text(replay, "under") : "reasoning_content",
                        reasoning);
    if (reader->quirks & QUIRK_NEEDS_REASONING && json_object_get(message, "tool_calls"))
        json_set_text(message, "reasoning_content", reasoning ? json_string_value(reasoning) : " ");
}

void history_seal(json_t *rendered, const Reader *reader)
{
    json_each (message, rendered) {
        g_autoptr(json_t) replay = json_incref(json_object_get(message, "replay"));
        json_object_del(message, "replay");
        load_pictures(message, reader);
        markers_break(json_object_get(message, "content"), reader->markers);
        markers_break(json_object_get(message, "reasoning_content"), reader->markers);
        markers_break(json_object_get(message, "tool_calls"), reader->markers);
        replay_reasoning(message, replay, reader);
    }
}
