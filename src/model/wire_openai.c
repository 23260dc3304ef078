/* OpenAI's chat completions, which differ from the client's own form only in how pictures are held. */
#include "model/wire.h"

void wire_copy(json_t *to, const json_t *from, const char *const *names)
{
    for (; *names; names += 2)
        json_object_set(to, names[1], json_object_get(from, names[0]));
}

json_t *wire_arguments(const json_t *call)
{
    return json_loads(json_text(json_object_get(call, "function"), "arguments"), 0, NULL);
}

static json_t *write_message(json_t *message)
{
    json_t *copy = json_copy(message);
    if (json_object_del(copy, "pictures") != 0)
        return copy;
    json_t *parts = json_pack("[{ss sO}]", "type", "text", "text", json_object_get(message, "content"));
    json_each (picture, json_object_get(message, "pictures")) {
        json_t *url =
            json_sprintf("data:%s;base64,%s", json_text(picture, "type"), json_text(picture, "data"));
        json_array_append_new(parts, json_pack("{ss s{so}}", "type", "image_url", "image_url", "url", url));
    }
    json_object_set_new(copy, "content", parts);
    return copy;
}

static json_t *write_request(const json_t *body)
{
    json_t *request = json_copy((json_t *)body);
    json_t *messages = json_array();
    json_each (message, json_object_get(body, "messages"))
        json_array_append_new(messages, write_message(message));
    json_object_set_new(request, "messages", messages);
    return request;
}

static json_t *read_event(const json_t *event)
{
    return json_incref((json_t *)event);
}

const Wire wire_openai = {.path = "chat/completions", .write = write_request, .read = read_event};
