/* Ollama's own API. Its imitation of OpenAI's cannot set the window, and drops what does not fit unsaid. */
#include "model/wire.h"

static json_t *write_calls(const json_t *calls, json_t *names)
{
    json_t *written = calls ? json_array() : NULL;
    json_each (call, calls) {
        json_t *name = json_object_get(json_object_get(call, "function"), "name");
        json_object_set(names, json_text(call, "id"), name);
        json_array_append_new(written, json_pack("{ss s{sO so}}", "id", json_text(call, "id"), "function",
                                                 "name", name, "arguments", wire_arguments(call)));
    }
    return written;
}

/* `names` maps the ids of the calls so far to their tools. */
static json_t *write_message(const json_t *message, json_t *names)
{
    json_t *images = json_object_get(message, "pictures") ? json_array() : NULL;
    json_each (picture, json_object_get(message, "pictures"))
        json_array_append(images, json_object_get(picture, "data"));
    json_t *written = json_pack("{so* so* sO*}", "images", images, "tool_calls",
                                write_calls(json_object_get(message, "tool_calls"), names), "tool_name",
                                json_object_get(names, json_text_or_empty(message, "tool_call_id")));
    wire_copy(written, message,
              (const char *[]){"role", "role", "content", "content", "reasoning_content", "thinking",
                               "tool_call_id", "tool_call_id", NULL});
    return written;
}

static json_t *write_request(const json_t *body)
{
    g_autoptr(json_t) names = json_object();
    json_t *messages = json_array();
    json_each (message, json_object_get(body, "messages"))
        json_array_append_new(messages, write_message(message, names));
    json_t *options = json_object();
    wire_copy(options, body,
              (const char *[]){"num_ctx", "num_ctx", "max_tokens", "num_predict", "temperature",
                               "temperature", "top_p", "top_p", "stop", "stop", NULL});
    json_t *request =
        json_pack("{so so sb sb sO*}", "messages", messages, "options", options, "truncate", FALSE, "shift",
                  FALSE, "format", json_at(body, "response_format/json_schema/schema"));
    wire_copy(
        request, body,
        (const char *[]){"model", "model", "stream", "stream", "tools", "tools", "think", "think", NULL});
    return request;
}

static json_t *read_event(const json_t *event)
{
    json_t *delta = json_object();
    wire_copy(delta, json_object_get(event, "message"),
              (const char *[]){"content", "content", "thinking", "reasoning_content", "tool_calls",
                               "tool_calls", NULL});
    json_t *usage = json_object();
    wire_copy(
        usage, event,
        (const char *[]){"prompt_eval_count", "prompt_tokens", "eval_count", "completion_tokens", NULL});
    gboolean is_done = json_flag(event, "done");
    const char *reason = json_text(event, "done_reason") ? json_text(event, "done_reason") : "stop";
    return json_pack("{s[{so ss*}] so sb sO*}", "choices", "delta", delta, "finish_reason",
                     is_done ? reason : NULL, "usage", usage, "ended", is_done, "error",
                     json_object_get(event, "error"));
}

const Wire wire_ollama = {
    .path = "/api/chat", .sends_lines = TRUE, .write = write_request, .read = read_event};
