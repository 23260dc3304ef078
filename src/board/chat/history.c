/* A conversation's past, as its model sees it. Each turn is rebuilt from its own events exactly as it was
 * sent, so a prompt extends the one before it until the oldest turns are summarised, half of the room at a
 * time. */
#include "board/chat/conversation.h"

#include "agent/transcript.h"
#include "base/error.h"
#include "base/phrases.h"
#include "board/remote/dispatch.h"

enum {
    MOST_PAST_TOKENS = 32000,
    MOST_SUMMARY_TOKENS = 1000,
    MESSAGE_TOKENS = 400, /* of one message, for the model that summarises */
    LINE_TOKENS = 60,     /* the same where code does */
    LATEST_WORDS = 3,
};

static json_t *message(const char *role, const char *content)
{
    return json_pack("{ss ss}", "role", role, "content", content ? content : "");
}

static const json_t *last_of(const json_t *messages)
{
    return json_array_get(messages, json_array_size(messages) - 1);
}

/* A reply that was stopped may have calls with no results, which servers refuse. */
static void drop_unanswered(json_t *messages)
{
    gsize results = 0;
    while (json_text_is(json_array_get(messages, json_array_size(messages) - 1 - results), "role", "tool"))
        results++;
    gsize at = json_array_size(messages) - 1 - results;
    json_t *calls = json_object_get(json_array_get(messages, at), "calls");
    if (calls && !results)
        json_array_remove(messages, at);
    for (gsize i = results ? json_array_size(calls) : 0; i > results; i--)
        json_array_remove(calls, i - 1);
}

/* A small model would copy what code said for it, and claim to have started work. So that is left out. */
static json_t *exchange_of(const Job *job, const Step *turn)
{
    Desk desk = job->desk;
    desk.language = language_from_code(json_text(turn->spec, "language"));
    Transcript transcript = {.events = turn->events};
    const json_t *prompt = transcript_last(&transcript, "prompt");
    g_autoptr(json_t) sent = prompt && !json_text(prompt, "form")
                                 ? transcript_messages(&transcript, &(Turn){.gate.desk = &desk},
                                                       transcript_last(&transcript, "compacted"), G_MAXINT64)
                                 : json_pack("[{} o]", message("user", json_text(turn->spec, "brief")));
    json_t *messages = json_deep_copy(sent);
    json_array_remove(messages, 0);
    drop_unanswered(messages);
    const char *failed = json_text(step_report(turn), "failed");
    if (!json_text_is(last_of(messages), "role", "assistant"))
        json_array_append_new(
            messages,
            message("assistant", phrase_lookup(desk.language, failed ? "chat.unanswered" : "chat.noted")));
    return messages;
}

/* What was said before the conversation was opened, in exchanges that each begin with the person's words. */
static json_t *given_exchanges(const Job *job)
{
    json_t *exchanges = json_array();
    json_each (said, json_object_get(job->opened, "past")) {
        gboolean is_answer = json_text_is(said, "role", "assistant");
        if (!is_answer || !json_array_size(exchanges))
            json_array_append_new(exchanges, json_array());
        json_array_append_new((json_t *)last_of(exchanges),
                              message(is_answer ? "assistant" : "user", json_text(said, "content")));
    }
    return exchanges;
}

static gsize tokens_of(const json_t *value)
{
    g_autofree char *text = json_to_text(value);
    return text_tokens(text);
}

static char *last_said(const GPtrArray *turns, guint before, guint count)
{
    g_autoptr(json_t) words = json_array();
    for (guint i = before; i > 0 && json_array_size(words) < count; i--)
        json_array_insert(words, 0, json_object_get(((const Step *)turns->pdata[i - 1])->spec, "said"));
    return json_join(words, "\n");
}

char *history_latest_words(const Task *task)
{
    const GPtrArray *turns = conversation_of(task)->turns;
    return last_said(turns, turns->len, LATEST_WORDS);
}

/* Where there is too much, the oldest lines go. */
static char *retell(const char *summary, const json_t *exchanges, gboolean is_brief, gsize tokens)
{
    g_autoptr(GString) lines = g_string_new(summary);
    json_each (exchange, exchanges) {
        json_each (said, exchange) {
            g_autofree char *text =
                text_clip(json_text_or_empty(said, "content"), is_brief ? LINE_TOKENS : MESSAGE_TOKENS);
            if (*text && (!is_brief || json_text_is(said, "role", "user")))
                g_string_append_printf(lines, "%s%s: %s", lines->len ? "\n" : "", json_text(said, "role"),
                                       g_strdelimit(text, "\n", ' '));
        }
    }
    const char *start = lines->str;
    for (gsize size = text_tokens(start); size > tokens && strchr(start, '\n');) {
        g_autofree char *line = g_strndup(start, (gsize)(strchr(start, '\n') + 1 - start));
        size -= MIN(size, text_tokens(line));
        start += strlen(line);
    }
    return text_clip(start, tokens);
}

/* A small model's own summary would not be trustworthy, so for that one code keeps the person's words. */
static json_t *summary_of(Job *job, const char *earlier, const json_t *exchanges, GError **error)
{
    gsize tokens = MIN(job->traits.window / 12, MOST_SUMMARY_TOKENS);
    g_autofree char *by_code = retell(earlier, exchanges, TRUE, tokens);
    if (job->traits.small)
        return json_pack("{ss}", "text", by_code);
    g_autofree char *told = retell(NULL, exchanges, FALSE, job->traits.window / 2);
    g_autofree char *text =
        phrase(job->desk.language, "chat.summarise", "summary", earlier, "text", told, NULL);
    g_autoptr(json_t) messages = json_pack("[o]", message("user", text));
    Route route = job_route(job, job->role);
    g_autoptr(json_t) reply = dispatch_chat(job, &route, &(Chat){messages, .max_tokens = tokens}, error);
    if (!reply)
        return NULL;
    json_set_text(reply, "text",
                  text_is_blank(json_text(reply, "content")) ? by_code : json_text(reply, "content"));
    json_object_del(reply, "content");
    return g_steal_pointer(&reply);
}

/* Moves the oldest exchanges into the summary, until those that are left fill at most `tokens`. */
static gboolean summarise(Job *job, const Conversation *conversation, json_t *exchanges, gsize tokens,
                          GError **error)
{
    g_autoptr(json_t) old = json_array();
    for (gsize size = tokens_of(exchanges); size > tokens && json_array_size(exchanges);) {
        size -= MIN(size, tokens_of(json_array_get(exchanges, 0)));
        json_array_append(old, json_array_get(exchanges, 0));
        json_array_remove(exchanges, 0);
    }
    g_autoptr(json_t) event = summary_of(job, json_text_or_empty(conversation->summary, "text"), old, error);
    if (!event)
        return FALSE;
    gint64 turns = json_int(conversation->summary, "turns") + (gint64)json_array_size(old);
    g_autoptr(json_t) given = given_exchanges(job);
    g_autofree char *said =
        last_said(conversation->turns, (guint)MAX(turns - (gint64)json_array_size(given), 0), 1);
    g_autofree char *latest = text_clip(said, job->traits.window / 8);
    json_object_update_new(
        event, json_pack("{ss sI ss}", "type", "summarised", "turns", (json_int_t)turns, "latest", latest));
    return job->port.record(&job->port, event, error);
}

/* A quarter of the window is for the reply, and an eighth for the results of this turn's calls. */
static gsize room_for_past(const Job *job, gsize other_tokens)
{
    gsize share = MIN(job->traits.window / (job->traits.small ? 4 : 2), MOST_PAST_TOKENS);
    gsize most = job->traits.window * 5 / 8;
    return json_flag(job->step->again, "forgets") ? 0 : MIN(share, most - MIN(most, other_tokens));
}

/* Only the reply under way changes what is read here, apart from the steps before it, which have ended. */
static const Conversation *past_of(const Job *job)
{
    LEDGER_LOCKED(job->ledger);
    return conversation_of(job->ledger->task);
}

json_t *history_messages(Job *job, gsize other_tokens, GError **error)
{
    const Conversation *conversation = past_of(job);
    g_autoptr(json_t) exchanges = json_array();
    g_autoptr(json_t) given = given_exchanges(job);
    gsize first = (gsize)json_int(conversation->summary, "turns");
    for (; first < json_array_size(given); first++)
        json_array_append(exchanges, json_array_get(given, first));
    for (gsize i = first - json_array_size(given); conversation->turns->pdata[i] != job->step; i++)
        json_array_append_new(exchanges, exchange_of(job, conversation->turns->pdata[i]));
    gsize room =
        room_for_past(job, other_tokens + text_tokens(json_text_or_empty(conversation->summary, "text")));
    if (json_array_size(exchanges) && tokens_of(exchanges) > room &&
        !summarise(job, conversation, exchanges, room / 2, error))
        return NULL;
    json_t *messages = json_array();
    if (conversation->summary) {
        g_autofree char *text =
            phrase(job->desk.language, "chat.summary", "summary", json_text(conversation->summary, "text"),
                   "latest", json_text(conversation->summary, "latest"), NULL);
        json_array_append_new(messages, message("user", text));
        json_array_append_new(messages,
                              message("assistant", phrase_lookup(job->desk.language, "chat.noted")));
    }
    json_each (exchange, exchanges)
        json_array_extend(messages, exchange);
    return messages;
}
