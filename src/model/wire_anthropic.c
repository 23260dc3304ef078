/* Anthropic's Messages API: a system prompt apart, and turns made of blocks, none of which may be empty. */
#include "model/wire.h"

#include "base/text.h"

/* An id may have come from another model, before a fallback. */
static json_t *plain_id(const char *id)
{
    g_autofree char *copy = g_strdup(id);
    return json_string(g_strcanon(copy, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-", '_'));
}

static json_t *blocks_of(const json_t *message)
{
    const char *text = json_text(message, "content");
    if (json_text_is(message, "role", "tool"))
        return json_pack("[{ss so ss*}]", "type", "tool_result", "tool_use_id",
                         plain_id(json_text(message, "tool_call_id")), "content",
                         text_is_blank(text) ? NULL : text);
    json_t *blocks = json_array();
    json_each (part, json_object_get(message, "reasoning_details")) {
        json_t *block = json_copy(part);
        json_object_del(block, "index");
        json_array_append_new(blocks, block);
    }
    if (!text_is_blank(text))
        json_array_append_new(blocks, json_pack("{ss ss}", "type", "text", "text", text));
    json_each (picture, json_object_get(message, "pictures"))
        json_array_append_new(blocks, json_pack("{ss s{ss ss sO}}", "type", "image", "source", "type",
                                                "base64", "media_type", json_text(picture, "type"), "data",
                                                json_object_get(picture, "data")));
    json_each (call, json_object_get(message, "tool_calls"))
        json_array_append_new(
            blocks, json_pack("{ss so sO so}", "type", "tool_use", "id", plain_id(json_text(call, "id")),
                              "name", json_at(call, "function/name"), "input", wire_arguments(call)));
    return blocks;
}

static json_t *last_of(const json_t *array)
{
    return json_array_get(array, json_array_size(array) - 1);
}

static void add_message(json_t *request, const json_t *message)
{
    json_t *turns = json_object_get(request, "messages");
    const char *role = json_text_is(message, "role", "assistant") ? "assistant" : "user";
    g_autoptr(json_t) blocks = blocks_of(message);
    if (!json_array_size(blocks))
        return;
    if (json_text_is(message, "role", "system") && !json_object_get(request, "system"))
        json_object_set(request, "system", blocks);
    else if (json_text_is(last_of(turns), "role", role))
        json_array_extend(json_object_get(last_of(turns), "content"), blocks);
    else
        json_array_append_new(turns, json_pack("{ss sO}", "role", role, "content", blocks));
}

static void cache_up_to(const json_t *blocks)
{
    json_object_set_new(last_of(blocks), "cache_control", json_pack("{ss}", "type", "ephemeral"));
}

static json_t *write_request(const json_t *body)
{
    json_t *request = json_pack("{s[]}", "messages");
    wire_copy(request, body,
              (const char *[]){"model", "model", "max_tokens", "max_tokens", "stream", "stream",
                               "temperature", "temperature", "top_p", "top_p", "stop", "stop_sequences",
                               "thinking", "thinking", NULL});
    json_each (message, json_object_get(body, "messages"))
        add_message(request, message);
    json_t *tools = json_object_get(body, "tools") ? json_array() : NULL;
    json_each (tool, json_object_get(body, "tools")) {
        json_array_append_new(tools, json_object());
        wire_copy(last_of(tools), json_object_get(tool, "function"),
                  (const char *[]){"name", "name", "description", "description", "parameters", "input_schema",
                                   NULL});
    }
    json_object_set_new(request, "tools", tools);
    /* Storing a prompt costs extra, and only a turn with tools comes back to it. */
    if (tools) {
        cache_up_to(json_object_get(request, "system"));
        cache_up_to(json_object_get(last_of(json_object_get(request, "messages")), "content"));
    }
    return request;
}

static void append_member(json_t *delta, const char *key, const char *text)
{
    json_object_set_new(delta, key, json_sprintf("%s%s", json_text_or_empty(delta, key), text));
}

/* `block` is a whole one, the opening of one, or a piece of one. */
static void read_block(json_t *delta, const json_t *block, json_int_t index)
{
    append_member(delta, "content", json_text_or_empty(block, "text"));
    append_member(delta, "reasoning_content", json_text_or_empty(block, "thinking"));
    const json_t *input = json_object_get(block, "input");
    const json_t *arguments = json_object_size(input) ? input : json_object_get(block, "partial_json");
    if (json_text_is(block, "type", "tool_use") || arguments)
        json_array_append_new(json_object_get(delta, "tool_calls"),
                              json_pack("{sI ss* s{ss* sO*}}", "index", index, "id", json_text(block, "id"),
                                        "function", "name", json_text(block, "name"), "arguments",
                                        arguments));
    if (!json_text(block, "thinking") && !json_text(block, "signature") && !json_text(block, "data"))
        return;
    json_t *part = json_copy((json_t *)block);
    json_object_set_new(part, "index", json_integer(index));
    json_array_append_new(json_object_get(delta, "reasoning_details"), part);
}

static json_t *read_event(const json_t *event)
{
    const json_t *change = json_object_get(event, "delta");
    const json_t *opening = json_object_get(event, "content_block");
    json_t *delta = json_pack("{s[] s[]}", "tool_calls", "reasoning_details");
    read_block(delta, opening ? opening : change, json_int(event, "index"));
    json_each (block, json_object_get(event, "content"))
        read_block(delta, block, (json_int_t)block_index);
    const char *reason = json_text(change ? change : event, "stop_reason");
    if (g_strcmp0(reason, "max_tokens") == 0 || g_strcmp0(reason, "model_context_window_exceeded") == 0)
        reason = "length";
    return json_pack("{s[{so ss* sO*}] sO* sb sO*}", "choices", "delta", delta, "finish_reason", reason,
                     "usage", json_at(event, "message/usage"), "usage", json_object_get(event, "usage"),
                     "ended", json_text_is(event, "type", "message_stop"), "error",
                     json_object_get(event, "error"));
}

const Wire wire_anthropic = {
    .path = "/v1/messages",
    .key_header = "x-api-key",
    .header = "anthropic-version: 2023-06-01",
    .write = write_request,
    .read = read_event,
};
