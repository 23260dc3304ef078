#include "model/attempt.h"

#include "base/error.h"
#include "model/body.h"
#include "model/refusal.h"
#include "model/stream.h"

enum {
    FIRST_TOKEN_SECONDS = 300, /* time to load a model; reading the prompt comes on top */
    SLOWEST_READING = 4,       /* tokens a second */
    SILENCE_SECONDS = 180,
    SHORTEST_REPLY = 16,
    THINKING_TOKENS = 4096,
    SMALLEST_WINDOW = 1024,
};

typedef struct {
    Attempt *attempt;
    const json_t *body;
    Stream *stream;
    HttpResponse response;
    gint64 started_ms;
    gint64 advanced_ms; /* when the reply last grew; keep-alive lines do not count */
    gboolean has_stalled;
} Exchange;

static gint64 now_ms(void)
{
    return g_get_monotonic_time() / G_TIME_SPAN_MILLISECOND;
}

static gboolean on_bytes(G_GNUC_UNUSED long status, const char *bytes, gsize size, gpointer data,
                         GError **error)
{
    Exchange *exchange = data;
    const Chat *chat = exchange->attempt->chat;
    Stream *stream = exchange->stream;
    gsize before = stream->read + stream->written;
    /* Some servers keep the connection open after their last event. */
    if (!stream_feed(stream, bytes, size, error) || stream->has_ended)
        return FALSE;
    if (stream->read + stream->written == before)
        return TRUE;
    exchange->advanced_ms = now_ms();
    if (chat->progress)
        chat->progress(stream->read ? stream->read : exchange->attempt->prompt_tokens, stream->written,
                       chat->progress_data);
    stream_tell(stream, chat);
    return !stream->has_ended;
}

static gboolean check_time(gpointer data, GError **error)
{
    Exchange *exchange = data;
    const Attempt *attempt = exchange->attempt;
    gint64 limit_ms = attempt->chat->time_limit_ms;
    if (limit_ms && attempt->spent_ms + now_ms() - exchange->started_ms > limit_ms)
        return fail(error, CADRE_ERROR_TIMEOUT, _("The time limit ran out while the model was answering."));
    gboolean has_begun = exchange->stream->written > 0;
    const char *variable = has_begun ? "CADRE_SILENCE_TIMEOUT" : "CADRE_FIRST_TOKEN_TIMEOUT";
    double seconds = g_getenv(variable) ? g_ascii_strtod(g_getenv(variable), NULL) : 0;
    if (!(seconds > 0))
        seconds = has_begun
                      ? SILENCE_SECONDS
                      : FIRST_TOKEN_SECONDS + (double)exchange->attempt->prompt_tokens / SLOWEST_READING;
    exchange->has_stalled = (double)(now_ms() - exchange->advanced_ms) / 1000 > seconds;
    return !exchange->has_stalled ||
           fail(error, CADRE_ERROR_FAILED, _("It was silent for %.0f seconds; %s sets that limit."), seconds,
                variable);
}

static gboolean send_request(Exchange *exchange, GError **error)
{
    Attempt *attempt = exchange->attempt;
    g_autofree char *json = json_to_text(exchange->body);
    HttpRequest request = {
        .url = "chat/completions", .json = json, .receive = on_bytes, .watch = check_time, .data = exchange};
    g_autoptr(GError) cause = NULL;
    exchange->started_ms = exchange->advanced_ms = now_ms();
    gboolean answered = server_send(attempt->server, attempt->route, request, &exchange->response, &cause);
    attempt->spent_ms += now_ms() - exchange->started_ms;
    attempt->retry_after = exchange->response.retry_after;
    /* A whole reply stands, however the connection ended after it. */
    if (exchange->stream->is_over && !exchange->stream->refusal)
        return TRUE;
    if (answered)
        return stream_finish(exchange->stream, error);
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
}

static void judge_refusal(const Exchange *exchange, const char *refusal, GError **error)
{
    Attempt *attempt = exchange->attempt;
    long status = exchange->response.status;
    refusal_fail(error, attempt->server->settings->name, status, refusal);
    if (refusal_is_overflow(refusal))
        return;
    gboolean is_about_request =
        status == 400 || status == 422 ||
        (status != 429 && refusal_mentions(refusal, "response_format|json_schema|--jinja"));
    guint quirk = is_about_request ? body_blame(exchange->body, refusal) & ~attempt->facts.quirks : 0;
    if (quirk)
        attempt->remedy = REMEDY_RESHAPE;
    else if (!is_about_request)
        attempt->remedy = refusal_is_passing(status, refusal) ? REMEDY_RETRY : REMEDY_FALLBACK;
    attempt->facts.quirks |= quirk;
}

static void judge_failure(const Exchange *exchange, guint life, const GError *cause, GError **error)
{
    Attempt *attempt = exchange->attempt;
    const HttpResponse *response = &exchange->response;
    if (cause->code != CADRE_ERROR_FAILED) {
        g_propagate_error(error, g_error_copy(cause));
    } else if (exchange->stream->refusal || (response->status && !http_status_is_success(response->status))) {
        g_autofree char *refusal = exchange->stream->refusal ? json_to_text(exchange->stream->refusal)
                                                             : g_utf8_make_valid(response->body->str, -1);
        judge_refusal(exchange, refusal, error);
    } else {
        if (life)
            engine_discard(attempt->server->engine, life);
        /* Waiting out another stall is only worth it after a restart. */
        attempt->remedy = exchange->has_stalled && !life ? REMEDY_FALLBACK : REMEDY_RETRY;
        fail(error, CADRE_ERROR_FAILED, _("The model %s gave no whole reply. %s"),
             attempt->server->settings->name, cause->message);
    }
}

static json_t *read_usage(const Exchange *exchange)
{
    const json_t *usage = exchange->stream->usage;
    gint64 prompt = json_int(usage, "prompt_tokens");
    gint64 generated = json_int(usage, "completion_tokens");
    gint64 cached = MAX(json_int(json_object_get(usage, "prompt_tokens_details"), "cached_tokens"),
                        json_int(usage, "prompt_cache_hit_tokens"));
    return json_pack("{sI sI sI}", "prompt",
                     (json_int_t)(prompt > 0 ? prompt : (gint64)exchange->attempt->prompt_tokens), "cached",
                     (json_int_t)MAX(cached, 0), "generated",
                     (json_int_t)(generated > 0 ? generated : (gint64)exchange->stream->written));
}

/* Some servers drop what does not fit and answer anyway. No tokenizer packs two words into a token. */
static gboolean check_whole_prompt_read(const Exchange *exchange, const json_t *usage, GError **error)
{
    gint64 words = 0;
    json_each (message, json_object_get(exchange->body, "messages"))
        words += text_words(json_text(message, "content"));
    gint64 read = json_int(usage, "prompt");
    return read < SMALLEST_WINDOW || read + json_int(usage, "cached") >= words / 2 ||
           fail(error, CADRE_ERROR_INPUT,
                _("The model %s read only %d tokens of a longer prompt. Enlarge the server's window "
                  "(OLLAMA_CONTEXT_LENGTH for Ollama), or state it as context_length in config.toml."),
                exchange->attempt->server->settings->name, (int)read);
}

static gboolean check_answered(Attempt *attempt, const json_t *reply, GError **error)
{
    if (!json_flag(reply, "cut") || !json_text(reply, "reasoning") ||
        !text_is_blank(json_text(reply, "content")) || json_array_size(json_object_get(reply, "calls")))
        return TRUE;
    attempt->remedy = attempt->facts.quirks & QUIRK_THINKS ? REMEDY_NONE : REMEDY_RESHAPE;
    attempt->facts.quirks |= QUIRK_THINKS;
    return fail(error, CADRE_ERROR_FAILED,
                _("The model %s spent all its tokens on thinking. Turn thinking off on its server."),
                attempt->server->settings->name);
}

static json_t *exchange_reply(Exchange *exchange, GError **error)
{
    Attempt *attempt = exchange->attempt;
    Server *server = attempt->server;
    guint life = server->engine ? engine_ensure(server->engine, attempt->route->cancel, error) : 0;
    if (server->engine && !life)
        return NULL;
    g_autoptr(GError) cause = NULL;
    if (!send_request(exchange, &cause)) {
        judge_failure(exchange, life, cause, error);
        return NULL;
    }
    g_autoptr(json_t) reply = stream_reply(exchange->stream, attempt->chat);
    json_t *usage = read_usage(exchange);
    json_object_set_new(reply, "usage", usage);
    json_set_text(reply, "model", server->settings->name);
    json_object_set_new(reply, "ms", json_integer(attempt->spent_ms));
    gboolean is_sound =
        check_whole_prompt_read(exchange, usage, error) && check_answered(attempt, reply, error);
    return is_sound ? g_steal_pointer(&reply) : NULL;
}

/* The reply's limit, shortened to what the window leaves; 0 if that is too little. */
static gsize room_for_reply(const Attempt *attempt, gsize prompt_tokens, GError **error)
{
    gsize window = attempt->facts.traits.window;
    gsize wanted = attempt->chat->max_tokens ? attempt->chat->max_tokens : window;
    gboolean thinks = attempt->facts.quirks & QUIRK_THINKS || json_flag(attempt->sampling, "thinking");
    gsize allowed = attempt->facts.traits.max_tokens ? attempt->facts.traits.max_tokens : window;
    if (prompt_tokens + MIN(wanted, SHORTEST_REPLY) <= window)
        return MIN(MIN(wanted + (thinks ? THINKING_TOKENS : 0), allowed), window - prompt_tokens);
    fail(error, CADRE_ERROR_OVERFLOW, _("A prompt of %zu tokens does not fit the model's window of %zu."),
         prompt_tokens, window);
    return 0;
}

json_t *attempt_chat(Attempt *attempt, GError **error)
{
    Server *server = attempt->server;
    gboolean is_retry = attempt->remedy == REMEDY_RETRY;
    attempt->remedy = REMEDY_NONE;
    g_autoptr(json_t) body = body_build(attempt);
    /* A server that has just failed may be unable to count. */
    if (!is_retry)
        attempt->prompt_tokens = server_count(server, attempt->route, &attempt->facts, body);
    gsize prompt_tokens = attempt->prompt_tokens;
    gsize max_tokens = room_for_reply(attempt, prompt_tokens, error);
    if (!max_tokens)
        return NULL;
    body_limit(body, &attempt->facts, max_tokens);
    g_autoptr(Seat) seat =
        queue_enter(server->queue, prompt_tokens + max_tokens, attempt->route->cancel, error);
    if (!seat)
        return NULL;
    g_autoptr(Stream) stream = stream_new();
    Exchange exchange = {.attempt = attempt, .body = body, .stream = stream};
    json_t *reply = exchange_reply(&exchange, error);
    http_response_clear(&exchange.response);
    return reply;
}
