/* Turns what a stream has gathered into a reply, and into words for a reader while it still grows. */
#include "model/stream.h"

#include "model/drift.h"
#include "model/markers.h"

enum {
    ID_LENGTH = 9 /* the only length that Mistral's templates take */
};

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
        if (call->name && (!stream->is_cut || call_is_whole(call)))
            add_call(calls,
                     json_pack("{ss ss}", "name", call->name, "arguments", *arguments ? arguments : "{}"),
                     call->id, chat);
    }
    gboolean may_be_in_text = !stream->calls->len && !chat->schema && json_array_size(chat->tools);
    json_t *written = may_be_in_text ? drift_take_call(stream->content, chat->tools) : NULL;
    if (written) {
        g_autoptr(GString) arguments = g_string_new(json_text(written, "arguments"));
        markers_mend(arguments);
        json_set_text(written, "arguments", arguments->str);
        add_call(calls, written, "", chat);
        stream->is_cut = FALSE;
    }
    return calls;
}

/* The pieces of a part share an index. Its texts come bit by bit, and its labels with the first piece. */
static json_t *join_pieces(const json_t *pieces, gsize from, gsize until)
{
    static const char *const texts[] = {"thinking", "signature", "text", "summary", "data"};
    json_t *part = json_object();
    for (gsize i = from; i < until; i++)
        json_object_update_missing(part, json_array_get(pieces, i));
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (gsize at = from; at < until; at++)
            g_string_append(text, json_text_or_empty(json_array_get(pieces, at), texts[i]));
        json_set_text(part, texts[i], json_text(part, texts[i]) ? text->str : NULL);
    }
    return part;
}

static json_t *whole_parts(const json_t *pieces)
{
    json_t *parts = json_array_size(pieces) ? json_array() : NULL;
    gsize from = 0;
    json_each (piece, pieces) {
        const json_t *next = json_array_get(pieces, piece_index + 1);
        if (json_equal(json_object_get(piece, "index"), json_object_get(next, "index")))
            continue;
        json_array_append_new(parts, join_pieces(pieces, from, piece_index + 1));
        from = piece_index + 1;
    }
    return parts;
}

/* What it takes to hand the reasoning back in the form in which it came; NULL for the usual form. */
static json_t *take_thinking(Stream *stream)
{
    g_autofree char *opening = drift_take_thinking(stream->content, stream->reasoning);
    g_autoptr(json_t) replay = json_pack("{ss* ss* so*}", "opening", opening, "under", stream->reasoning_name,
                                         "parts", whole_parts(stream->parts));
    return json_object_size(replay) ? g_steal_pointer(&replay) : NULL;
}

json_t *stream_reply(Stream *stream, const Chat *chat)
{
    json_t *replay = take_thinking(stream);
    if (chat->schema && !stream->is_cut)
        drift_keep_json(stream->content);
    json_t *calls = whole_calls(stream, chat);
    /* With no content, the turn asks for the call again, where it would have taken the wreck for an answer.
     */
    gboolean is_garbled = json_array_size(chat->tools) && drift_has_markup(stream->content->str);
    g_autofree char *garbled = is_garbled ? g_strdup(stream->content->str) : NULL;
    if (is_garbled)
        g_string_truncate(stream->content, 0);
    markers_mend(stream->content);
    if (chat->show)
        show_rest(stream, chat);
    return json_pack("{ss ss* so* ss* so sb}", "content", stream->content->str, "reasoning",
                     stream->reasoning->len ? stream->reasoning->str : NULL, "replay", replay, "garbled",
                     garbled, "calls", calls, "cut", stream->is_cut);
}
