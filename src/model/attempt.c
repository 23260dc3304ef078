#include "model/attempt.h"

#include "base/error.h"
#include "model/body.h"
#include "model/prefixes.h"
#include "model/refusal.h"
#include "model/stream.h"
#include "model/usage.h"
#include "model/window.h"

enum {
    FIRST_TOKEN_SECONDS = 300, /* time to load a model; reading the prompt comes on top */
    SLOWEST_READING = 4,       /* tokens a second */
    SLOWEST_WRITING = 2,
    SILENCE_SECONDS = 180,
    SMALLEST_WINDOW = 1024,
    MOST_OVERESTIMATE = 5,
};

typedef struct {
    Attempt *attempt;
    const json_t *body;
    gsize max_tokens;
    gsize read_ahead; /* tokens of the prompt that the engine read for this request, but calls cached */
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

/* How long the server may be silent now, and the setting that says so. */
static double patience(const Exchange *exchange, const char **setting)
{
    const Attempt *attempt = exchange->attempt;
    gboolean has_begun = exchange->stream->written > 0;
    *setting = has_begun ? "CADRE_SILENCE_TIMEOUT" : "CADRE_FIRST_TOKEN_TIMEOUT";
    double seconds = g_getenv(*setting) ? g_ascii_strtod(g_getenv(*setting), NULL) : 0;
    if (!(seconds > 0) && !attempt->server->engine) {
        *setting = has_begun ? "silence_timeout" : "first_token_timeout";
        seconds = json_number_value(json_object_get(attempt->server->settings->settings, *setting));
    }
    if (seconds > 0)
        return seconds;
    gboolean may_hold = attempt->facts.quirks & QUIRK_HOLDS_CALLS && json_object_get(exchange->body, "tools");
    return (has_begun ? SILENCE_SECONDS
                      : FIRST_TOKEN_SECONDS + (double)attempt->prompt_tokens / SLOWEST_READING) +
           (may_hold ? (double)exchange->max_tokens / SLOWEST_WRITING : 0);
}

static gboolean check_time(gpointer data, GError **error)
{
    Exchange *exchange = data;
    const Attempt *attempt = exchange->attempt;
    gint64 limit_ms = attempt->chat->time_limit_ms;
    if (limit_ms && attempt->spent_ms + now_ms() - exchange->started_ms > limit_ms)
        return fail(error, CADRE_ERROR_TIMEOUT, _("The time limit ran out while the model was answering."));
    const char *setting;
    double seconds = patience(exchange, &setting);
    exchange->has_stalled = (double)(now_ms() - exchange->advanced_ms) / 1000 > seconds;
    return !exchange->has_stalled ||
           fail(error, CADRE_ERROR_FAILED, _("It was silent for %.0f seconds; %s sets that limit."), seconds,
                setting);
}

static gboolean send_request(Exchange *exchange, GError **error)
{
    Attempt *attempt = exchange->attempt;
    const Wire *wire = attempt->facts.provider->wire;
    g_autoptr(json_t) written = wire->write(exchange->body);
    g_autofree char *json = json_to_text(written);
    HttpRequest request = {
        .url = wire->path, .json = json, .receive = on_bytes, .watch = check_time, .data = exchange};
    g_autoptr(GError) cause = NULL;
    exchange->started_ms = exchange->advanced_ms = now_ms();
    gboolean answered = server_send(attempt->server, attempt->route, request, &exchange->response, &cause);
    attempt->spent_ms += now_ms() - exchange->started_ms;
    attempt->retry_after = exchange->response.retry_after;
    attempt->is_unreachable = !exchange->response.connected && !attempt->server->engine;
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
    if (window_learn(attempt, exchange->body, refusal))
        attempt->remedy = REMEDY_RESHAPE;
    if (attempt->remedy == REMEDY_RESHAPE || (status != 429 && refusal_is_overflow(refusal)))
        return;
    gboolean is_about_request = refusal_is_about_request(status, refusal);
    guint quirk = is_about_request ? body_blame(attempt, exchange->body, refusal) : 0;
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
        attempt->remedy = cause->code == CADRE_ERROR_INPUT ? REMEDY_FALLBACK : REMEDY_NONE;
        g_propagate_error(error, g_error_copy(cause));
    } else if (exchange->stream->refusal || (response->status && !http_status_is_success(response->status))) {
        g_autofree char *refusal = exchange->stream->refusal ? json_to_text(exchange->stream->refusal)
                                                             : g_utf8_make_valid(response->body->str, -1);
        judge_refusal(exchange, refusal, error);
    } else {
        g_autofree char *death = life ? engine_discard(attempt->server->engine, life) : NULL;
        /* Waiting out another stall is only worth it after a restart. */
        attempt->remedy = exchange->has_stalled && !life ? REMEDY_FALLBACK : REMEDY_RETRY;
        fail(error, CADRE_ERROR_FAILED, _("The model %s gave no whole reply. %s"),
             attempt->server->settings->name, death ?: cause->message);
    }
}

/* Some servers drop what does not fit and answer anyway. */
static gboolean check_whole_prompt_read(const Exchange *exchange, const json_t *usage, GError **error)
{
    gint64 read = json_int(usage, "prompt");
    return read < SMALLEST_WINDOW ||
           read + json_int(usage, "cached") >= window_fewest_tokens(exchange->attempt->chat->messages) ||
           fail(error, CADRE_ERROR_INPUT,
                _("The model %s read only %d tokens of a longer prompt. Enlarge the server's window "
                  "(OLLAMA_CONTEXT_LENGTH for Ollama), or state it as context_length in config.toml."),
                exchange->attempt->server->settings->name, (int)read);
}

static gboolean check_answered(const Exchange *exchange, const json_t *reply, GError **error)
{
    Attempt *attempt = exchange->attempt;
    if (!json_flag(reply, "cut") || !stream_has_thought(exchange->stream) ||
        !text_is_blank(json_text(reply, "content")) || json_array_size(json_object_get(reply, "calls")))
        return TRUE;
    attempt->remedy = attempt->facts.quirks & QUIRK_THINKS ? REMEDY_NONE : REMEDY_RESHAPE;
    attempt->facts.quirks |= QUIRK_THINKS;
    return fail(
        error, CADRE_ERROR_FAILED,
        _("The model %s spent all its tokens on thinking. Set thinking = false for it, or raise max_tokens."),
        attempt->server->settings->name);
}

static void note_answer(const Exchange *exchange, const json_t *usage)
{
    const Attempt *attempt = exchange->attempt;
    gsize estimate = attempt->estimate;
    gsize tokens = (gsize)json_int(usage, "prompt");
    /* Some servers leave out what they had cached. */
    gboolean is_credible = !json_flag(usage, "estimated") && tokens * MOST_OVERESTIMATE >= estimate;
    pool_note_answer(attempt->server, attempt->chat->messages, is_credible ? tokens : 0, estimate);
}

static json_t *usage_of(const Exchange *exchange)
{
    const Attempt *attempt = exchange->attempt;
    json_t *usage = usage_read(attempt->server, exchange->stream->usage, attempt->prompt_tokens,
                               stream_tokens(exchange->stream));
    gint64 cached = MAX(json_int(usage, "cached") - (gint64)exchange->read_ahead, 0);
    json_object_set_new(usage, "cached", json_integer(cached));
    return usage;
}

static json_t *finish_reply(const Exchange *exchange, GError **error)
{
    const Attempt *attempt = exchange->attempt;
    const char *name = attempt->server->settings->name;
    g_autoptr(json_t) reply = stream_reply(exchange->stream, attempt->chat);
    json_t *usage = usage_of(exchange);
    json_object_set_new(reply, "usage", usage);
    json_set_text(reply, "model", name);
    json_set_text(json_object_get(reply, "replay"), "model", name);
    json_object_set_new(reply, "ms", json_integer(attempt->spent_ms));
    if (!check_whole_prompt_read(exchange, usage, error) || !check_answered(exchange, reply, error))
        return NULL;
    note_answer(exchange, usage);
    return g_steal_pointer(&reply);
}

static void prepare_engine(Exchange *exchange, guint life)
{
    gint64 started_ms = now_ms();
    exchange->read_ahead = prefixes_prepare(exchange->attempt, exchange->body, life);
    exchange->attempt->spent_ms += now_ms() - started_ms;
}

static json_t *exchange_reply(Exchange *exchange, GError **error)
{
    Engine *engine = exchange->attempt->server->engine;
    guint life = engine ? engine_ensure(engine, exchange->attempt->route->cancel, error) : 0;
    if (engine && !life)
        return NULL;
    if (engine)
        prepare_engine(exchange, life);
    g_autoptr(GError) cause = NULL;
    if (send_request(exchange, &cause))
        return finish_reply(exchange, error);
    judge_failure(exchange, life, cause, error);
    return NULL;
}

/* A vendor charges for a reply that it has begun, whatever becomes of it. */
static void meter_waste(const Exchange *exchange)
{
    if (!exchange->stream->written && !json_object_size(exchange->stream->usage))
        return;
    g_autoptr(json_t) usage = usage_of(exchange);
    usage_meter(exchange->attempt->server, exchange->attempt->route, usage, 0);
}

json_t *attempt_chat(Attempt *attempt, GError **error)
{
    gboolean is_retry = attempt->remedy == REMEDY_RETRY;
    attempt->remedy = REMEDY_NONE;
    g_autoptr(json_t) body = body_build(attempt);
    /* A server that has just failed may be unable to count. */
    if (!is_retry)
        attempt->prompt_tokens = window_count(attempt, body);
    gsize max_tokens = window_fit(attempt, body, error);
    if (!max_tokens)
        return NULL;
    g_autoptr(Seat) seat = queue_enter(attempt->server->queue, attempt->prompt_tokens + max_tokens,
                                       attempt->route->cancel, error);
    if (!seat)
        return NULL;
    g_autoptr(Stream) stream = stream_new(attempt->facts.provider->wire);
    Exchange exchange = {.attempt = attempt, .body = body, .max_tokens = max_tokens, .stream = stream};
    json_t *reply = exchange_reply(&exchange, error);
    if (!reply)
        meter_waste(&exchange);
    http_response_clear(&exchange.response);
    return reply;
}
