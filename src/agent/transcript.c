#include "agent/transcript.h"

#include "agent/dictation.h"
#include "base/hash.h"
#include "base/phrases.h"
#include "journal/store.h"
#include "tools/report.h"

/* A failure is the same however it was asked for. Nothing is the same once the files differ. An outside tool,
 * such as a clock, may never answer alike, and a small model would ask it for ever. */
static int count_outcome(Transcript *transcript, const Turn *turn, json_t *counts, const json_t *call,
                         const json_t *result)
{
    manifest_apply(transcript->files, json_object_get(result, "files"));
    gboolean done = json_text_is(result, "status", RESULT_DONE);
    const Tool *tool = gate_offered(&turn->gate, json_text_or_empty(result, "tool"));
    gboolean may_vary = done && turn->traits.small && tool && tool->effect == EFFECT_OUTSIDE;
    g_autoptr(json_t) outcome =
        json_pack("[s? s? s? O]", json_text(result, "tool"), done ? json_text(call, "arguments") : NULL,
                  may_vary ? NULL : json_text(result, "text"), transcript->files);
    g_autofree char *text = json_to_text(outcome);
    g_autofree char *hash = hash_text(text);
    gint64 count = json_int(counts, hash) + 1;
    json_object_set_new(counts, hash, json_integer(count));
    return (int)count;
}

static json_t *one_call(const char *name, const char *arguments)
{
    return json_pack("[{ss ss ss}]", "id", "call", "name", name, "arguments", arguments);
}

/* A form judges a reply that was cut short itself, as it does one in JSON. */
static json_t *dictated_calls(const Turn *turn, const json_t *dictation, const json_t *reply)
{
    json_t *calls = json_object_get(reply, "calls");
    if (!turn->sheet && (json_array_size(calls) || json_flag(reply, "cut")))
        return json_incref(calls);
    g_autofree char *arguments = dictation_arguments(dictation, json_text_or_empty(reply, "content"));
    return arguments ? one_call(json_text(dictation, "tool"), arguments) : NULL;
}

/* A form's reply is its call's arguments, and a plain answer is a way to finish. */
static json_t *calls_of(const Turn *turn, const json_t *reply)
{
    const char *content = json_text_or_empty(reply, "content");
    if (turn->sheet)
        return one_call(turn->sheet->tool.name, content);
    json_t *calls = json_object_get(reply, "calls");
    if (json_array_size(calls) || text_is_blank(content) || json_flag(reply, "cut") ||
        !gate_offered(&turn->gate, "finish"))
        return json_incref(calls);
    g_autoptr(json_t) arguments = json_pack("{ss}", "result", content);
    g_autofree char *text = json_to_text(arguments);
    return one_call("finish", text);
}

static void take_reply(Transcript *transcript, const Turn *turn, const json_t *reply)
{
    json_decref(transcript->calls);
    transcript->calls =
        transcript->dictation ? dictated_calls(turn, transcript->dictation, reply) : calls_of(turn, reply);
    transcript->answered = 0;
    transcript->is_blind = FALSE;
    transcript->reply_seq = json_int(reply, "seq");
    transcript->unheeded = json_array_size(transcript->calls) == 0;
    transcript->replies++;
    transcript->cuts += json_flag(reply, "cut");
    if (turn->talk.show && transcript->unheeded && !text_is_blank(json_text(reply, "content")) &&
        !transcript->report)
        transcript->report =
            json_pack("{ss ss}", "status", REPORT_DONE, "result", json_text(reply, "content"));
    if (transcript->last_words && !transcript->report)
        transcript->report = json_pack("{ss ss ss}", "status", REPORT_STUCK, "result",
                                       json_text_or_empty(reply, "content"), "failed", transcript->problem);
}

static void take_result(Transcript *transcript, const Turn *turn, json_t *counts, const json_t *result)
{
    const json_t *call = json_array_get(transcript->calls, transcript->answered++);
    gboolean mistake = turn->sheet || json_text_is(result, "status", RESULT_MALFORMED);
    /* Several bad calls in one reply are one mistake: the model has not seen an error yet. */
    transcript->mistakes = mistake ? MAX(transcript->mistakes + (transcript->answered == 1), 1) : 0;
    transcript->repeats = mistake ? 0 : count_outcome(transcript, turn, counts, call, result);
    transcript->problem = json_text_or_empty(result, "text");
    if (!transcript->report && !transcript->is_blind)
        transcript->report = json_deep_copy(json_object_get(result, "report"));
    gboolean is_routine =
        json_object_get(result, "files") || json_flag(json_object_get(result, "data"), "needs_no_look");
    transcript->is_blind |= !json_text_is(result, "status", RESULT_DONE) || !is_routine;
}

static void take_notice(Transcript *transcript, const json_t *notice)
{
    transcript->unheeded = FALSE;
    transcript->last_words = json_flag(notice, "last_words");
    if (!transcript->last_words) {
        transcript->mistakes++;
        transcript->problem = json_text_or_empty(notice, "text");
    }
}

void transcript_read(Transcript *transcript, const Turn *turn)
{
    *transcript = (Transcript){
        .events = turn->gate.port->events(turn->gate.port), .files = json_object(), .problem = ""};
    g_autoptr(json_t) counts = json_object(); /* an outcome's hash, to how often it came about */
    json_each (event, transcript->events) {
        if (json_text_is(event, "type", "prompt"))
            transcript->dictation = json_object_get(event, "dictation");
        else if (json_text_is(event, "type", "reply"))
            take_reply(transcript, turn, event);
        else if (json_text_is(event, "type", "result"))
            take_result(transcript, turn, counts, event);
        else if (json_text_is(event, "type", "notice"))
            take_notice(transcript, event);
    }
}

void transcript_clear(Transcript *transcript)
{
    json_decref(transcript->events);
    json_decref(transcript->calls);
    json_decref(transcript->report);
    json_decref(transcript->files);
}

const json_t *transcript_last(const Transcript *transcript, const char *type)
{
    for (gsize i = json_array_size(transcript->events); i > 0; i--)
        if (json_text_is(json_array_get(transcript->events, i - 1), "type", type))
            return json_array_get(transcript->events, i - 1);
    return NULL;
}

static json_t *user_message(const char *content)
{
    return json_pack("{ss ss}", "role", "user", "content", content);
}

/* The model is asked to reflect only where something went wrong or nothing came back. */
static json_t *result_message(const Turn *turn, const json_t *call, const json_t *result, gsize clip)
{
    g_autofree char *said = text_clip(json_text_or_empty(result, "text"), clip);
    const char *wrapper = turn->sheet                                    ? "turn.form_refused"
                          : !json_text_is(result, "status", RESULT_DONE) ? "turn.after_failure"
                          : json_object_get(result, "report")            ? "turn.too_early"
                          : json_flag(result, "empty")                   ? "turn.after_nothing"
                                                                         : NULL;
    g_autofree char *text =
        wrapper ? phrase(turn->gate.desk->language, wrapper, "text", said, NULL) : g_strdup(said);
    if (turn->sheet || !call)
        return user_message(text);
    const char *picture =
        json_text_is(result, "tool", "read") ? json_text(json_object_get(result, "data"), "picture") : NULL;
    g_autofree char *real =
        picture ? mounts_resolve(turn->gate.desk->mounts, picture, ACCESS_READ, NULL) : NULL;
    return json_pack("{ss ss ss so*}", "role", "tool", "id", json_text_or_empty(call, "id"), "content", text,
                     "pictures", picture ? json_pack("[s]", real ? real : "") : NULL);
}

static json_t *reply_message(const json_t *reply)
{
    json_t *calls = json_object_get(reply, "calls");
    return json_pack("{ss ss ss* sO* sO*}", "role", "assistant", "content",
                     json_text_or_empty(reply, "content"), "reasoning", json_text(reply, "reasoning"),
                     "replay", json_object_get(reply, "replay"), "calls",
                     json_array_size(calls) ? calls : NULL);
}

/* The summary joins the brief, because some templates refuse two user messages in a row. */
static json_t *opening_messages(const Transcript *transcript, const Turn *turn, const json_t *compaction)
{
    json_t *messages = json_deep_copy(json_object_get(transcript_last(transcript, "prompt"), "messages"));
    if (compaction) {
        json_t *brief = json_array_get(messages, json_array_size(messages) - 1);
        g_autofree char *text =
            phrase(turn->gate.desk->language, "turn.with_summary", "brief", json_text(brief, "content"),
                   "summary", json_text(compaction, "summary"), NULL);
        json_set_text(brief, "content", text);
    }
    json_each (message, turn->talk.past)
        json_array_insert(messages, 1 + message_index, message);
    return messages;
}

json_t *transcript_messages(const Transcript *transcript, const Turn *turn, const json_t *compaction,
                            gint64 until)
{
    json_t *messages = opening_messages(transcript, turn, compaction);
    const json_t *calls = NULL;
    gsize answered = 0;
    gint64 from = MAX(json_int(compaction, "from"), json_int(transcript_last(transcript, "prompt"), "seq"));
    json_each (event, transcript->events) {
        gint64 seq = json_int(event, "seq");
        if (seq < from || seq >= until)
            continue;
        if (json_text_is(event, "type", "reply")) {
            calls = json_object_get(event, "calls");
            answered = 0;
            json_array_append_new(messages, reply_message(event));
        } else if (json_text_is(event, "type", "result")) {
            gsize clip =
                seq <= json_int(compaction, "clip_until") ? (gsize)json_int(compaction, "clip") : G_MAXINT32;
            json_array_append_new(messages,
                                  result_message(turn, json_array_get(calls, answered++), event, clip));
        } else if (json_text_is(event, "type", "notice")) {
            json_array_append_new(messages, user_message(json_text_or_empty(event, "text")));
        }
    }
    return messages;
}
