#include "model/stream.h"

#include "base/error.h"
#include "base/json5.h"
#include "model/drift.h"
#include "model/markers.h"

enum {
    LARGEST_REPLY = 4 << 20,
    MOST_CALLS = 128,
    ID_LENGTH = 9, /* the only length that Mistral's templates take */
};

typedef struct {
    gint64 index;
    char *id;
    char *name;
    GString *arguments;
} PartialCall;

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

static gboolean is_whole_json(const char *text)
{
    g_autoptr(json_t) value = json5_parse(text, NULL, NULL);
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
        return *name && !*id && is_whole_json(call->arguments->str) ? NULL : call;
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

static void add_delta(Stream *stream, const json_t *delta)
{
    gsize size_before = stream->kept_bytes + stream->calls->len;
    const char *reasoning = json_text(delta, "reasoning_content");
    keep(stream, stream->reasoning, reasoning ? reasoning : json_text_or_empty(delta, "reasoning"));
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
    json_object_update(stream->usage, json_object_get(holder, "usage"));
}

static gboolean check_size(const Stream *stream, GError **error)
{
    return (stream->kept_bytes + stream->plain->len <= LARGEST_REPLY && stream->calls->len <= MOST_CALLS) ||
           fail(error, CADRE_ERROR_FAILED, _("The answer is too large."));
}

static gboolean add_event(const char *event, gpointer data, GError **error)
{
    Stream *stream = data;
    if (g_str_has_prefix(event, "[DONE]") || !*event) {
        stream->is_over |= *event && stream->written;
        stream->has_ended |= *event && stream->is_over;
        return TRUE;
    }
    g_autofree char *valid = g_utf8_make_valid(event, -1);
    g_autoptr(json_t) chunk = json_loads(valid, JSON_ALLOW_NUL, NULL);
    if (!chunk)
        return fail(error, CADRE_ERROR_FAILED, _("The answer is not valid JSON."));
    const json_t *refusal = json_object_get(chunk, "error");
    if ((refusal && !json_is_null(refusal)) || json_int(json_object_get(chunk, "base_resp"), "status_code")) {
        stream->refusal = g_steal_pointer(&chunk);
        return fail(error, CADRE_ERROR_FAILED, _("The reply was interrupted."));
    }
    const json_t *choice = json_array_get(json_object_get(chunk, "choices"), 0);
    const json_t *delta = json_object_get(choice, "delta");
    add_delta(stream, delta ? delta : json_object_get(choice, "message"));
    add_usage(stream, choice);
    add_usage(stream, chunk);
    gint64 read = json_int(json_object_get(chunk, "prompt_progress"), "processed");
    stream->read = read > 0 ? (gsize)read : stream->read;
    stream->is_over |= *json_text_or_empty(choice, "finish_reason") || (choice && !stream->is_streamed);
    stream->is_cut |= json_text_is(choice, "finish_reason", "length");
    return check_size(stream, error);
}

Stream *stream_new(void)
{
    Stream *stream = g_new0(Stream, 1);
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
    g_string_free(stream->content, TRUE);
    g_string_free(stream->reasoning, TRUE);
    g_ptr_array_unref(stream->calls);
    sse_free(stream->events);
    g_string_free(stream->plain, TRUE);
    g_string_free(stream->shown, TRUE);
    g_free(stream);
}

gboolean stream_feed(Stream *stream, const char *bytes, gsize size, GError **error)
{
    /* The first byte that is not white space tells events from one JSON document. */
    for (; size && !stream->is_streamed && !stream->plain->len && g_ascii_isspace(*bytes); size--)
        bytes++;
    stream->is_streamed |= size && !stream->plain->len && *bytes != '{';
    if (stream->is_streamed)
        return sse_feed(stream->events, bytes, size, error);
    g_string_append_len(stream->plain, bytes, (gssize)size);
    return check_size(stream, error);
}

static void show_more(Stream *stream, const Chat *chat)
{
    const char *fresh = stream->content->str + stream->shown_upto;
    if (!stream->shown->len) {
        const char *thought_end = strstr(fresh, "</think>");
        fresh = thought_end ? thought_end + strlen("</think>") : fresh;
        fresh += strspn(fresh, " \r\n");
    }
    gsize length = drift_plain_length(fresh), from = stream->shown->len;
    stream->shown_upto = (gsize)(fresh - stream->content->str) + length;
    g_string_append_len(stream->shown, fresh, (gssize)length);
    if (length)
        chat->show(stream->shown->str, from, chat->show_data);
}

/* What was held back as a possible call may have turned out to be words. */
static void show_rest(const Stream *stream, const Chat *chat)
{
    g_autofree char *shown = g_strchomp(g_strdup(stream->shown->str));
    const char *whole = stream->content->str + strspn(stream->content->str, " \r\n");
    if (!g_str_has_prefix(whole, shown))
        chat->show(whole, 0, chat->show_data);
    else if (strlen(whole) > stream->shown->len)
        chat->show(whole, stream->shown->len, chat->show_data);
}

void stream_tell(Stream *stream, const Chat *chat)
{
    if (chat->show)
        show_more(stream, chat);
    if (chat->stop && !stream->is_over && stream->content->len &&
        chat->stop(stream->content->str, chat->stop_data))
        stream->is_over = stream->has_ended = stream->is_cut = TRUE;
}

gboolean stream_finish(Stream *stream, GError **error)
{
    if (stream->is_streamed ? !sse_finish(stream->events, error)
                            : !add_event(stream->plain->str, stream, error))
        return FALSE;
    return stream->is_over || fail(error, CADRE_ERROR_FAILED, _("The reply was interrupted."));
}

static gboolean has_id(const json_t *calls, const char *id)
{
    json_each (call, calls)
        if (json_text_is(call, "id", id))
            return TRUE;
    return FALSE;
}

/* Gives the call an id that is unique in the whole conversation. */
static void add_call(json_t *calls, json_t *call, const char *id, const Chat *chat)
{
    gboolean is_usable = *id && !has_id(calls, id);
    json_each (message, chat->messages)
        is_usable &= !has_id(json_object_get(message, "calls"), id);
    g_autofree char *fresh = g_strdup_printf("%0*" G_GINT32_MODIFIER "x", ID_LENGTH, g_random_int());
    json_set_text(call, "id", is_usable ? id : fresh);
    json_array_append_new(calls, call);
}

static json_t *whole_calls(Stream *stream, const Chat *chat)
{
    json_t *calls = json_array();
    for (guint i = 0; i < stream->calls->len; i++) {
        const PartialCall *call = stream->calls->pdata[i];
        markers_mend(call->arguments);
        const char *arguments = call->arguments->str;
        if (call->name && (!stream->is_cut || is_whole_json(arguments)))
            add_call(calls,
                     json_pack("{ss ss}", "name", call->name, "arguments", *arguments ? arguments : "{}"),
                     call->id, chat);
    }
    gboolean may_be_in_text = !stream->calls->len && !chat->schema && json_array_size(chat->tools);
    json_t *written = may_be_in_text ? drift_take_call(stream->content, chat->tools) : NULL;
    if (written) {
        add_call(calls, written, "", chat);
        stream->is_cut = FALSE;
    }
    return calls;
}

json_t *stream_reply(Stream *stream, const Chat *chat)
{
    drift_take_thinking(stream->content, stream->reasoning);
    markers_mend(stream->content);
    if (chat->schema && !stream->is_cut)
        drift_keep_json(stream->content);
    json_t *calls = whole_calls(stream, chat);
    if (chat->show)
        show_rest(stream, chat);
    return json_pack("{ss ss* so sb}", "content", stream->content->str, "reasoning",
                     stream->reasoning->len ? stream->reasoning->str : NULL, "calls", calls, "cut",
                     stream->is_cut);
}
