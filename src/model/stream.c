#include "model/stream.h"

#include "base/error.h"
#include "base/json5.h"
#include "base/json_foreign.h"
#include "model/refusal.h"

enum {
    LARGEST_REPLY = 4 << 20,
    MOST_CALLS = 128,
    MOST_FIGURES = 64,
    BYTES_PER_TOKEN = 4,
};

/* A server that gives up on a reply may say so in place of a reason to stop. */
static const char *const failed_ends[] = {"error", "abort", "insufficient_system_resource", NULL};

static void partial_call_free(gpointer data)
{
    PartialCall *call = data;
    g_free(call->id);
    g_free(call->name);
    g_string_free(call->arguments, TRUE);
    g_free(call);
}

static void keep(Stream *stream, GString *text, const char *piece)
{
    g_string_append(text, piece);
    stream->kept_bytes += strlen(piece);
}

gboolean call_is_whole(const PartialCall *call)
{
    g_autoptr(json_t) value = json5_parse(call->arguments->str, NULL, NULL);
    return value != NULL;
}

/* Servers number calls unreliably: a new id starts a new call, and so does a name after whole arguments. */
static PartialCall *continued_call(const Stream *stream, const json_t *delta, const char *name)
{
    const char *id = json_text_or_empty(delta, "id");
    gboolean has_index = json_is_integer(json_object_get(delta, "index"));
    for (guint i = stream->calls->len; i--;) {
        PartialCall *call = stream->calls->pdata[i];
        if ((has_index && call->index != json_int(delta, "index")) ||
            (*id && *call->id && !g_str_equal(id, call->id)))
            continue;
        return *name && !*id && call_is_whole(call) ? NULL : call;
    }
    return NULL;
}

static void add_call_delta(Stream *stream, const json_t *delta)
{
    const json_t *function = json_object_get(delta, "function");
    const char *name = json_text_or_empty(function, "name");
    PartialCall *call = continued_call(stream, delta, name);
    if (!call) {
        call = g_new(PartialCall, 1);
        *call = (PartialCall){json_int(delta, "index"), g_strdup(json_text_or_empty(delta, "id")), NULL,
                              g_string_new(NULL)};
        g_ptr_array_add(stream->calls, call);
    }
    if (*name && !call->name)
        call->name = g_strdup(name);
    const json_t *arguments = json_object_get(function, "arguments");
    g_autofree char *parsed = json_is_object(arguments) ? json_to_text(arguments) : NULL;
    keep(stream, call->arguments, parsed ? parsed : json_text_or_empty(function, "arguments"));
}

static void add_part(Stream *stream, const json_t *piece)
{
    stream->kept_bytes += json_dumpb(piece, NULL, 0, JSON_COMPACT | JSON_ENCODE_ANY) / BYTES_PER_TOKEN;
    json_array_append(stream->parts, (json_t *)piece);
}

static void add_delta(Stream *stream, const json_t *delta)
{
    gsize size_before = stream->kept_bytes + stream->calls->len;
    const char *reasoning = json_text(delta, "reasoning_content");
    keep(stream, stream->reasoning, reasoning ? reasoning : json_text_or_empty(delta, "reasoning"));
    if (!reasoning && *json_text_or_empty(delta, "reasoning"))
        stream->reasoning_name = "reasoning";
    json_each (piece, json_object_get(delta, "reasoning_details"))
        add_part(stream, piece);
    /* Words after a call can only pretend to know its result. */
    if (!stream->calls->len)
        keep(stream, stream->content, json_text_or_empty(delta, "content"));
    json_each (call, json_object_get(delta, "tool_calls"))
        if (stream->calls->len <= MOST_CALLS)
            add_call_delta(stream, call);
    if (json_is_object(json_object_get(delta, "tool_call")))
        add_call_delta(stream, json_object_get(delta, "tool_call"));
    stream->written += stream->kept_bytes + stream->calls->len > size_before;
}

static void add_usage(Stream *stream, const json_t *holder)
{
    const char *key;
    json_t *figure;
    json_object_foreach (json_object_get(holder, "usage"), key, figure)
        if (!json_is_null(figure) && json_object_size(stream->usage) < MOST_FIGURES)
            json_object_set(stream->usage, key, figure);
}

static gboolean check_size(const Stream *stream, GError **error)
{
    return (stream->kept_bytes + stream->plain->len <= LARGEST_REPLY && stream->calls->len <= MOST_CALLS) ||
           fail(error, CADRE_ERROR_FAILED, _("The answer is over the limit of %d MiB or %d calls."),
                LARGEST_REPLY >> 20, MOST_CALLS);
}

static gboolean add_chunk(Stream *stream, json_t *chunk, GError **error)
{
    const json_t *choice = json_at(chunk, "choices/0");
    const char *end = json_text_or_empty(choice, "finish_reason");
    if (refusal_is_in(chunk))
        stream->refusal = json_incref(chunk);
    if (stream->refusal || g_strv_contains(failed_ends, end))
        return fail(error, CADRE_ERROR_FAILED, _("The reply was interrupted."));
    const json_t *delta = json_object_get(choice, "delta");
    add_delta(stream, delta ? delta : json_object_get(choice, "message"));
    add_usage(stream, choice);
    add_usage(stream, chunk);
    gint64 read = json_integer_value(json_at(chunk, "prompt_progress/processed"));
    stream->read = read > 0 ? (gsize)read : stream->read;
    stream->is_over |= *end || (choice && !stream->is_streamed);
    stream->has_ended |= stream->is_over && json_flag(chunk, "ended");
    stream->is_cut |= g_str_equal(end, "length");
    return check_size(stream, error);
}

static gboolean add_event(const char *event, gpointer data, GError **error)
{
    Stream *stream = data;
    if (g_str_has_prefix(event, "[DONE]") || !*event) {
        stream->is_over |= *event && stream->written;
        stream->has_ended |= *event && stream->is_over;
        return TRUE;
    }
    g_autoptr(json_t) parsed = json_parse_foreign(event);
    g_autoptr(json_t) chunk = parsed ? stream->wire->read(parsed) : NULL;
    return chunk ? add_chunk(stream, chunk, error)
                 : fail(error, CADRE_ERROR_FAILED, _("The answer is not valid JSON."));
}

Stream *stream_new(const Wire *wire)
{
    Stream *stream = g_new0(Stream, 1);
    stream->wire = wire;
    stream->is_streamed = wire->sends_lines;
    stream->parts = json_array();
    stream->usage = json_object();
    stream->content = g_string_new(NULL);
    stream->reasoning = g_string_new(NULL);
    stream->calls = g_ptr_array_new_with_free_func(partial_call_free);
    stream->events = sse_new(LARGEST_REPLY, add_event, stream);
    stream->plain = g_string_new(NULL);
    stream->shown = g_string_new(NULL);
    return stream;
}

void stream_free(Stream *stream)
{
    json_decref(stream->refusal);
    json_decref(stream->usage);
    json_decref(stream->parts);
    g_string_free(stream->content, TRUE);
    g_string_free(stream->reasoning, TRUE);
    g_ptr_array_unref(stream->calls);
    sse_free(stream->events);
    g_string_free(stream->plain, TRUE);
    g_string_free(stream->shown, TRUE);
    g_free(stream);
}

static gboolean feed_lines(Stream *stream, const char *bytes, gsize size, GError **error)
{
    for (const char *at = bytes; at < bytes + size; at++) {
        if (*at != '\n') {
            g_string_append_c(stream->plain, *at);
            continue;
        }
        if (!add_event(g_strchomp(stream->plain->str), stream, error))
            return FALSE;
        g_string_truncate(stream->plain, 0);
    }
    return check_size(stream, error);
}

gboolean stream_feed(Stream *stream, const char *bytes, gsize size, GError **error)
{
    if (stream->wire->sends_lines)
        return feed_lines(stream, bytes, size, error);
    /* The first byte that is not white space tells events from one JSON document. */
    for (; size && !stream->is_streamed && !stream->plain->len && g_ascii_isspace(*bytes); size--)
        bytes++;
    stream->is_streamed |= size && !stream->plain->len && *bytes != '{';
    if (stream->is_streamed)
        return sse_feed(stream->events, bytes, size, error);
    g_string_append_len(stream->plain, bytes, (gssize)size);
    return check_size(stream, error);
}

gboolean stream_finish(Stream *stream, GError **error)
{
    if (stream->is_streamed && !stream->wire->sends_lines ? !sse_finish(stream->events, error)
                                                          : !add_event(stream->plain->str, stream, error))
        return FALSE;
    return stream->is_over || fail(error, CADRE_ERROR_FAILED, _("The reply was interrupted."));
}

gboolean stream_has_thought(const Stream *stream)
{
    return stream->reasoning->len || json_array_size(stream->parts) ||
           json_integer_value(json_at(stream->usage, "completion_tokens_details/reasoning_tokens"));
}

gsize stream_tokens(const Stream *stream)
{
    return MAX(stream->written, stream->kept_bytes / BYTES_PER_TOKEN);
}
