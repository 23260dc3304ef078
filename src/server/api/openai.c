/* Each role as a model, for programs that speak OpenAI's chat API. */
#include "server/route.h"

#include "base/channel.h"
#include "base/text.h"
#include "board/chat/answering.h"
#include "config/roles.h"
#include "server/answer.h"
#include "server/events.h"

/* It owns `answering` and `head`. */
typedef struct {
    Site *site;
    int socket;
    Answering *answering;
    json_t *head; /* the members that each object of the answer has */
    gboolean wants_usage, has_begun;
} Completion;

static json_t *model_of(const char *role)
{
    return json_pack("{ss ss si ss}", "id", role, "object", "model", "created", 0, "owned_by", "cadre");
}

static json_t *models_for(const Exchange *exchange)
{
    json_t *models = json_array();
    g_autoptr(json_t) roles = permitted_roles(exchange);
    json_each (role, roles)
        json_array_append_new(models, model_of(json_text(role, "name")));
    return models;
}

static json_t *model_named(const Exchange *exchange, const char *name, GError **error)
{
    g_autoptr(json_t) models = models_for(exchange);
    json_each (model, models)
        if (role_names_equal(json_text(model, "id"), name))
            return json_incref(model);
    return refuse(error, MHD_HTTP_NOT_FOUND, _("There is no role %s to talk to. /v1/models lists them."),
                  name);
}

static json_t *list_models(Exchange *exchange, G_GNUC_UNUSED GError **error)
{
    return json_pack("{ss so}", "object", "list", "data", models_for(exchange));
}

static json_t *get_model(Exchange *exchange, GError **error)
{
    return model_named(exchange, json_text(exchange->path, "model"), error);
}

/* Ignoring any of these would give the client something other than what it is about to parse. */
static gboolean check_wishes(const json_t *body, GError **error)
{
    const char *format = json_text(json_object_get(body, "response_format"), "type");
    gboolean has_tools =
        json_array_size(json_object_get(body, "tools")) && !json_text_is(body, "tool_choice", "none");
    const char *wish = has_tools                                ? "tools"
                       : json_int(body, "n") > 1                ? "n"
                       : format && !g_str_equal(format, "text") ? "response_format"
                                                                : NULL;
    return !wish || fail(error, CADRE_ERROR_INPUT,
                         _("A role gives one answer in words, with its own tools. Leave out `%s`."), wish);
}

static char *text_of(const json_t *message, GError **error)
{
    const json_t *content = json_object_get(message, "content");
    g_autoptr(json_t) texts = json_array();
    json_append_text(texts, json_string_value(content));
    json_each (part, content) {
        if (!json_text_is(part, "type", "text"))
            return refuse(error, MHD_HTTP_BAD_REQUEST,
                          _("Only text can be sent this way. Attach files in the panel's chat."));
        json_append_text(texts, json_text(part, "text"));
    }
    return json_join(texts, "\n");
}

/* A role has its own system prompt, so the client's is taken as the user's words. Some chat templates refuse
 * two messages in a row from one side, so those are joined. */
static json_t *turns_of(const json_t *messages, GError **error)
{
    g_autoptr(json_t) turns = json_array();
    json_each (message, messages) {
        g_autofree char *text = text_of(message, error);
        if (!text)
            return NULL;
        const char *side = json_text_is(message, "role", "assistant") ? "assistant" : "user";
        json_t *last = json_array_get(turns, json_array_size(turns) - 1);
        if (text_is_blank(text))
            continue;
        if (json_text_is(last, "role", side))
            json_object_set_new(last, "content", json_sprintf("%s\n\n%s", json_text(last, "content"), text));
        else
            json_array_append_new(turns, json_pack("{ss ss}", "role", side, "content", text));
    }
    return json_text_is(json_array_get(turns, json_array_size(turns) - 1), "role", "user")
               ? g_steal_pointer(&turns)
               : refuse(error, MHD_HTTP_BAD_REQUEST,
                        _("The last message must be the user's, and not empty."));
}

static Answering *ask(const Exchange *exchange, const char *role, GError **error)
{
    g_autoptr(json_t) past = turns_of(json_object_get(exchange->body, "messages"), error);
    if (!past)
        return NULL;
    gsize last = json_array_size(past) - 1;
    g_autoptr(json_t) request =
        json_pack("{ss ss ss* ss sO}", "role", role, "label", "api", "account", thread_holder(exchange),
                  "text", json_text(json_array_get(past, last), "content"), "past", past);
    json_array_remove(past, last);
    return answering_begin(exchange->site->board, request, json_flag(exchange->body, "stream"), error);
}

static void completion_free(gpointer data)
{
    g_autofree Completion *completion = data;
    answering_free(completion->answering);
    json_decref(completion->head);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Completion, completion_free)

/* The model is too slow to be left writing for a client that has gone. */
static gboolean advance(const Completion *completion, GString *text, GError **error)
{
    if (g_cancellable_is_cancelled(completion->site->stopping) || socket_peer_has_left(completion->socket))
        return fail(error, CADRE_ERROR_CANCELLED, _("The server is stopping."));
    return answering_next(completion->answering, text, error);
}

static json_t *usage_of(const Completion *completion)
{
    const json_t *usage = answering_usage(completion->answering);
    json_int_t prompt = json_int(usage, "prompt"), generated = json_int(usage, "generated");
    return json_pack("{sI sI sI}", "prompt_tokens", prompt, "completion_tokens", generated, "total_tokens",
                     prompt + generated);
}

/* Takes over `members`. */
static json_t *with_head(const Completion *completion, json_t *members)
{
    json_t *object = json_copy(completion->head);
    json_object_update_new(object, members);
    return object;
}

static void send_chunk(const Completion *completion, GString *out, json_t *members)
{
    g_autoptr(json_t) chunk = with_head(completion, members);
    event_append(out, chunk);
}

static json_t *choice(const char *key, json_t *message, const char *finish)
{
    return json_pack("{s[{si so ss?}]}", "choices", "index", 0, key, message, "finish_reason", finish);
}

static void send_end(const Completion *completion, GString *out, const GError *error)
{
    if (error) {
        g_autoptr(json_t) complaint = error_document("/v1/", MHD_HTTP_INTERNAL_SERVER_ERROR, error->message);
        event_append(out, complaint);
        return;
    }
    send_chunk(completion, out, choice("delta", json_object(), "stop"));
    if (completion->wants_usage)
        send_chunk(completion, out, json_pack("{s[] so}", "choices", "usage", usage_of(completion)));
    g_string_append(out, "data: [DONE]\n\n");
}

static gboolean send_next(gpointer data, GString *out)
{
    Completion *completion = data;
    if (!completion->has_begun) {
        send_chunk(completion, out,
                   choice("delta", json_pack("{ss ss}", "role", "assistant", "content", ""), NULL));
        return completion->has_begun = TRUE;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) error = NULL;
    gint64 until = g_get_monotonic_time() + HEARTBEAT_SECONDS * G_TIME_SPAN_SECOND;
    gboolean goes_on = TRUE;
    while (goes_on && !text->len && g_get_monotonic_time() < until)
        goes_on = advance(completion, text, &error);
    if (text->len)
        send_chunk(completion, out, choice("delta", json_pack("{ss}", "content", text->str), NULL));
    else if (goes_on)
        g_string_append(out, EVENT_HEARTBEAT);
    if (!goes_on)
        send_end(completion, out, error);
    return goes_on;
}

static json_t *answer_whole(Exchange *exchange, const Completion *completion, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GError) failure = NULL;
    while (advance(completion, text, &failure))
        continue;
    if (failure) {
        /* The role may have acted already, and OpenAI's clients would otherwise ask twice more. */
        json_set_text(exchange->headers, "X-Should-Retry", "false");
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    json_t *members =
        choice("message", json_pack("{ss ss}", "role", "assistant", "content", text->str), "stop");
    json_object_set_new(members, "usage", usage_of(completion));
    return with_head(completion, members);
}

static json_t *complete(Exchange *exchange, GError **error)
{
    const json_t *body = exchange->body;
    g_autoptr(json_t) model = model_named(exchange, json_text(body, "model"), error);
    Answering *answering =
        model && check_wishes(body, error) ? ask(exchange, json_text(model, "id"), error) : NULL;
    if (!answering)
        return NULL;
    g_autoptr(Completion) completion = g_new(Completion, 1);
    *completion = (Completion){
        exchange->site,
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
        answering,
        json_pack("{ss+ ss sI ss}", "id", "chatcmpl-", answering_thread(answering), "object",
                  json_flag(body, "stream") ? "chat.completion.chunk" : "chat.completion", "created",
                  (json_int_t)(g_get_real_time() / G_USEC_PER_SEC), "model", json_text(model, "id")),
        .wants_usage = json_flag(json_object_get(body, "stream_options"), "include_usage")};
    return json_flag(body, "stream")
               ? answer_stream(exchange, send_next, g_steal_pointer(&completion), completion_free)
               : answer_whole(exchange, completion, error);
}

const Endpoint routes_openai[] = {
    {"GET", "/v1/models", TALKERS, .serve = list_models},
    {"GET", "/v1/models/{model}", TALKERS, .serve = get_model},
    {"POST", "/v1/chat/completions", TALKERS, .serve = complete},
    {0},
};
