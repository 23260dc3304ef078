#include "agent/context.h"

#include "agent/chooser.h"
#include "agent/dictation.h"
#include "agent/following.h"
#include "base/error.h"
#include "base/phrases.h"
#include "tools/registry.h"

enum {
    REPLY_TOKENS = 4096,      /* at most; doubled each time that a reply runs out */
    SMALL_REPLY_TOKENS = 768, /* a small model that goes past this is nearly always repeating itself */
    TEMPLATE_TOKENS = 512,    /* a generous bound on what a chat template adds */
    DIGEST_PART_TOKENS = 60,
    SMALLEST_CLIP = 64,
};

/* A small model does not leave a rut by itself, so a tool that has just said the same again is withheld. */
static json_t *describe_tools(const Turn *turn, const Transcript *transcript)
{
    gboolean is_in_rut = turn->traits.small && transcript->repeats > 1 && turn->gate.tools->len > 1;
    json_t *described = json_array();
    g_autoptr(GPtrArray) shown = chooser_shown(turn->gate.tools, transcript->events);
    for (guint i = 0; i < shown->len; i++) {
        const Tool *tool = shown->pdata[i];
        if (is_in_rut && json_text_is(transcript_last(transcript, "result"), "tool", tool->name))
            continue;
        /* It would take the list of skills as an order to load one again. */
        if (turn->traits.small && g_str_equal(tool->name, "skill") &&
            following_skill(transcript->events, G_MAXINT64))
            continue;
        g_autofree char *description = tool_description(tool, turn->gate.desk->language);
        json_array_append_new(described,
                              json_pack("{ss ss so}", "name", tool->name, "description", description,
                                        "parameters", tool_schema(tool, turn->gate.desk)));
    }
    return described;
}

static gsize reply_tokens(const Turn *turn)
{
    if (turn->sheet)
        return MIN(turn->sheet->max_tokens, turn->traits.window / 2);
    if (turn->traits.max_tokens)
        return MIN(turn->traits.max_tokens, turn->traits.window / 2);
    return MIN(turn->traits.window / 4, turn->traits.small ? SMALL_REPLY_TOKENS : REPLY_TOKENS);
}

/* No token is shorter than a byte, so a short prompt needs no trip to the tokenizer. */
static gboolean bound_prompt(const Turn *turn, const Chat *chat, gsize *tokens, GError **error)
{
    *tokens = TEMPLATE_TOKENS + json_dumpb(chat->messages, NULL, 0, 0) + json_dumpb(chat->tools, NULL, 0, 0);
    return *tokens + chat->max_tokens <= turn->traits.window ||
           models_count(turn->models, &turn->route, chat, tokens, error);
}

static void pass_progress(gsize read, gsize written, gpointer port)
{
    ((Port *)port)->progress(port, read, written);
}

static gboolean has_said_enough(const char *text, gpointer dictation)
{
    return dictation_is_over(dictation, text) || reply_is_looping(text);
}

static json_t *ask(const Turn *turn, Chat *chat, GError **error)
{
    Port *port = turn->gate.port;
    gint64 budget = port->budget_ms(port);
    chat->time_limit_ms = budget == BUDGET_UNLIMITED ? 0 : MAX(budget, 1);
    chat->temperature = turn->temperature;
    chat->stop = turn->traits.small ? has_said_enough : NULL;
    chat->progress = pass_progress;
    chat->progress_data = port;
    json_t *reply = models_chat(turn->models, &turn->route, chat, error);
    /* A server that does not stream could not be stopped. */
    if (reply && chat->stop && chat->stop(json_text(reply, "content"), chat->stop_data))
        json_object_set_new(reply, "cut",
                            json_boolean(!dictation_is_over(chat->stop_data, json_text(reply, "content"))));
    return reply;
}

static gboolean record_as(const Turn *turn, const char *type, json_t *body, GError **error)
{
    g_autoptr(json_t) event = json_pack("{ss}", "type", type);
    json_object_update(event, body);
    return turn->gate.port->record(turn->gate.port, event, error);
}

static void digest_event(GString *digest, const json_t *event)
{
    json_each (call, json_object_get(event, "calls")) {
        g_autofree char *arguments = text_clip(json_text_or_empty(call, "arguments"), DIGEST_PART_TOKENS);
        g_string_append_printf(digest, "- %s %s\n", json_text_or_empty(call, "name"), arguments);
    }
    if (json_text_is(event, "type", "result")) {
        g_autofree char *text = text_clip(json_text_or_empty(event, "text"), DIGEST_PART_TOKENS);
        g_string_append_printf(digest, "  %s: %s\n", json_text_or_empty(event, "status"),
                               g_strdelimit(text, "\n", ' '));
    }
}

/* The latest calls before `until`, a line each: what code can say without a model. */
static char *digest_calls(const Transcript *transcript, gint64 until, gsize tokens)
{
    g_autoptr(GString) digest = g_string_new(NULL);
    json_each (event, transcript->events)
        if (json_int(event, "seq") < until)
            digest_event(digest, event);
    const char *start = digest->str;
    while (text_tokens(start) > tokens)
        start = strchr(start, '\n') + 1;
    return g_strdup(start);
}

/* The prompt before the last reply fitted with room to spare, and is still in the server's cache. */
static json_t *ask_for_notes(const Turn *turn, const Transcript *transcript, const json_t *tools,
                             GError **error)
{
    g_autoptr(json_t) messages = transcript_messages(
        transcript, turn, transcript_last(transcript, "compacted"), transcript->reply_seq);
    g_autofree char *request = phrase(turn->gate.desk->language, "turn.take_notes", NULL);
    json_array_append_new(messages, json_pack("{ss ss}", "role", "user", "content", request));
    Chat chat = {.messages = messages, .tools = tools, .max_tokens = reply_tokens(turn) / 2};
    return ask(turn, &chat, error);
}

/* Replaces all but the last exchange by a summary. A small model's own would not be trustworthy. */
static json_t *summarise(const Turn *turn, const Transcript *transcript, const json_t *tools, GError **error)
{
    gboolean takes_notes = !turn->traits.small && transcript->replies > 1;
    g_autoptr(GError) failure = NULL;
    g_autoptr(json_t) notes = takes_notes ? ask_for_notes(turn, transcript, tools, &failure) : NULL;
    if (failure && !g_error_matches(failure, CADRE_ERROR, CADRE_ERROR_OVERFLOW)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    g_autofree char *digest = digest_calls(transcript, transcript->reply_seq, turn->traits.window / 16);
    /* A skill's instructions hold for the rest of the turn. */
    const char *loaded = json_text(following_skill(transcript->events, transcript->reply_seq), "text");
    g_autofree char *skill =
        loaded ? phrase(turn->gate.desk->language, "memory.skill_kept", "text", loaded, NULL) : NULL;
    g_autofree char *summary =
        g_strstrip(g_strjoin("\n", digest, json_text_or_empty(notes, "content"), skill, NULL));
    return json_pack("{ss sI sO* sO* sO*}", "summary", summary, "from", (json_int_t)transcript->reply_seq,
                     "model", json_object_get(notes, "model"), "usage", json_object_get(notes, "usage"), "ms",
                     json_object_get(notes, "ms"));
}

/* The last exchange alone is too long: halve its results, and in the end keep only its digest. */
static json_t *squeeze(const Turn *turn, const Transcript *transcript, const json_t *previous)
{
    gint64 last =
        json_int(json_array_get(transcript->events, json_array_size(transcript->events) - 1), "seq");
    gint64 clip = json_object_get(previous, "clip") ? json_int(previous, "clip") / 2
                                                    : (gint64)turn->gate.desk->page_tokens / 2;
    if (clip >= SMALLEST_CLIP)
        return json_pack("{sO sO sI sI}", "summary", json_object_get(previous, "summary"), "from",
                         json_object_get(previous, "from"), "clip", (json_int_t)clip, "clip_until",
                         (json_int_t)last);
    g_autofree char *digest = digest_calls(transcript, G_MAXINT64, turn->traits.window / 16);
    return json_pack("{ss sI}", "summary", digest, "from", (json_int_t)last + 1);
}

static gboolean compact(const Turn *turn, const Transcript *transcript, const json_t *tools, GError **error)
{
    const json_t *previous = transcript_last(transcript, "compacted");
    gint64 kept_from = json_int(previous, "from");
    if (turn->sheet || !transcript->replies || kept_from > transcript->reply_seq)
        return fail(error, CADRE_ERROR_OVERFLOW, "the opening messages alone fill the window");
    g_autoptr(json_t) compaction = kept_from < transcript->reply_seq
                                       ? summarise(turn, transcript, tools, error)
                                       : squeeze(turn, transcript, previous);
    return compaction && record_as(turn, "compacted", compaction, error);
}

/* Where the server goes on from the assistant's words, the reply is begun for the model. Returns those words.
 */
static const char *begin_reply(const Turn *turn, const json_t *dictation, json_t *messages, Chat *chat)
{
    const char *opening = turn->traits.continues ? json_text_or_empty(dictation, "opening") : "";
    if (*opening) {
        json_array_append_new(messages, json_pack("{ss ss}", "role", "assistant", "content", opening));
        chat->stop_strings = json_object_get(dictation, "stops");
    }
    return opening;
}

/* A role's prompt and a form's examples come before the brief, and a conversation's past between those. */
static gsize count_fixed_messages(const Turn *turn, const Transcript *transcript)
{
    const json_t *opening = json_object_get(transcript_last(transcript, "prompt"), "messages");
    return turn->talk.past ? 1 : MAX(json_array_size(opening), 1) - 1;
}

gboolean context_ask(const Turn *turn, const Transcript *transcript, GError **error)
{
    g_autoptr(json_t) messages =
        transcript_messages(transcript, turn, transcript_last(transcript, "compacted"), G_MAXINT64);
    const json_t *dictation = transcript->last_words ? NULL : transcript->dictation;
    g_autoptr(json_t) tools =
        turn->sheet || dictation || transcript->last_words ? NULL : describe_tools(turn, transcript);
    g_autoptr(json_t) schema =
        turn->sheet && !dictation ? json_loads(turn->sheet->tool.schema, 0, NULL) : NULL;
    Chat chat = {.messages = messages,
                 .tools = tools,
                 .schema = schema,
                 .fixed_messages = count_fixed_messages(turn, transcript),
                 .stop_data = (gpointer)dictation,
                 .show = turn->talk.show,
                 .show_data = turn->gate.port,
                 .max_tokens = reply_tokens(turn) << MIN(transcript->cuts, 3)};
    const char *opening = begin_reply(turn, dictation, messages, &chat);
    gsize prompt;
    if (!bound_prompt(turn, &chat, &prompt, error))
        return FALSE;
    if (prompt + reply_tokens(turn) > turn->traits.window)
        return compact(turn, transcript, tools, error);
    chat.max_tokens = MIN(chat.max_tokens, turn->traits.window - prompt);
    g_autoptr(GError) failure = NULL;
    g_autoptr(json_t) reply = ask(turn, &chat, &failure);
    if (reply) {
        json_object_set_new(reply, "content", json_sprintf("%s%s", opening, json_text(reply, "content")));
        return record_as(turn, "reply", reply, error);
    }
    /* A server that cannot count for us may know better than our estimate. */
    if (g_error_matches(failure, CADRE_ERROR, CADRE_ERROR_OVERFLOW))
        return compact(turn, transcript, tools, error);
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}
