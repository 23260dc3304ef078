/* Names the sources of an answer. Code does it, from the words that the answer took from each passage, so a
 * place is never invented. */
#include "board/briefing.h"

#include "base/phrases.h"
#include "memory/search.h"
#include "memory/topic.h"

enum {
    MOST_SOURCES = 3
};

static json_t *hits_seen(const Job *job)
{
    LEDGER_LOCKED(job->ledger);
    json_t *hits = json_array();
    json_each (event, job->step->history) {
        const json_t *holder = json_text_is(event, "tool", "search") ? json_object_get(event, "data") : event;
        json_array_extend(hits, json_object_get(holder, "hits"));
    }
    return hits;
}

/* What the answer adds to the question. */
static json_t *news_in(const char *answer, const char *question)
{
    json_t *news = topic_of(answer);
    g_autoptr(json_t) asked = topic_of(question);
    const char *word;
    json_t *present;
    json_object_foreach (asked, word, present)
        json_object_del(news, word);
    return news;
}

static void add_place(json_t *places, const json_t *hit, gint64 line)
{
    g_autofree char *place = g_strdup_printf("%s:%" G_GINT64_FORMAT, json_text(hit, "path"), line);
    if (json_array_size(places) < MOST_SOURCES && !json_has_text(places, place))
        json_append_text(places, place);
}

/* The passage that has the most of the news, which is then no longer news; NULL unless it has `least`. */
static const json_t *take_source(const json_t *hits, json_t *news, gsize least)
{
    const json_t *best = NULL;
    json_each (hit, hits) {
        gsize shared = topic_shared(news, json_text(hit, "text"));
        best = shared >= least ? hit : best;
        least = MAX(least, shared + 1);
    }
    const char *word;
    json_t *present;
    void *next;
    json_object_foreach_safe (best ? news : NULL, next, word, present) {
        g_autoptr(json_t) one = json_pack("{sb}", word, TRUE);
        if (topic_shared(one, json_text(best, "text")))
            json_object_del(news, word);
    }
    return best;
}

static json_t *sources_of(const json_t *hits, const char *answer, const char *question)
{
    g_autoptr(json_t) news = news_in(answer, question);
    g_autoptr(json_t) whole = topic_of(answer);
    json_t *places = json_array();
    /* One more word in common may be chance. */
    for (const json_t *hit; (hit = take_source(hits, news, json_array_size(places) ? 2 : 1));)
        add_place(places, hit, hit_line(hit, whole));
    return places;
}

static gboolean names_a_place(const json_t *hits, const char *answer)
{
    json_each (hit, hits) {
        g_autofree char *place =
            g_strdup_printf("%s:%" G_GINT64_FORMAT, json_text(hit, "path"), json_int(hit, "line"));
        if (strstr(answer, place))
            return TRUE;
    }
    return FALSE;
}

void briefing_cite(const Job *job, const char *question, json_t *report)
{
    const char *answer = json_text_or_empty(report, "result");
    g_autoptr(json_t) hits = hits_seen(job);
    if (!json_array_size(hits) || names_a_place(hits, answer))
        return;
    g_autoptr(json_t) places = sources_of(hits, answer, question);
    gboolean are_sources = json_array_size(places) > 0;
    gboolean is_answer = briefing_asks(job, ASKS_KNOWLEDGE);
    if (!is_answer && (!are_sources || !phrase_matches("memory.question", question)))
        return;
    json_each (hit, are_sources ? NULL : hits)
        add_place(places, hit, json_int(hit, "line"));
    g_autofree char *list = json_join(places, ", ");
    g_autofree char *cited = phrase(job->desk.language, are_sources ? "memory.sources" : "memory.consulted",
                                    "answer", answer, "places", list, NULL);
    json_set_text(report, "result", cited);
}
