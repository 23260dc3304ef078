#include "tools/forms/digest.h"

#include "base/phrases.h"

enum {
    MOST_SENTENCES = 10
};

typedef struct {
    const char *name;
    int worth; /* of the first such fact, when it is not asked for; 0: only when asked */
    Cue asker;
} Kind;

/* In the order of writing. */
static const Kind KINDS[] = {
    {"total", 9, CUE_BORDER},   {"scope", 6, CUE_BORDER},  {"extremes", 8, CUE_BORDER},
    {"ranking", 4, CUE_BORDER}, {"trend", 7, CUE_TREND},   {"change", 3, CUE_BORDER},
    {"figure", 2, CUE_BORDER},  {"cleaning", 2, CUE_DROP}, {"advice", 0, CUE_SUGGEST},
    {"chart", 6, CUE_CHART},
};

gboolean digest_fits(const char *text, const json_t *limits)
{
    /* The file's last line break counts too. */
    return (!json_int(limits, "characters") || text_characters(text) < json_int(limits, "characters")) &&
           (!json_int(limits, "words") || text_words(text) <= json_int(limits, "words"));
}

/* "Suggest a chart" asks for no other advice. */
static gboolean is_about_chart(const Mention *suggest)
{
    for (int step = -1; step <= 1; step += 2)
        for (const Mention *m = suggest; !mention_is_break(m); m += step)
            if (m->cue == CUE_CHART)
                return TRUE;
    return FALSE;
}

static gboolean asks_for(const Wording *wording, Cue cue)
{
    mentions_each (m, wording->mentions)
        if (m->cue == cue && !m->used && !(cue == CUE_SUGGEST && is_about_chart(m)))
            return TRUE;
    return FALSE;
}

static gsize most_sentences(const Wording *wording)
{
    gsize most = MOST_SENTENCES;
    mentions_each (m, wording->mentions)
        if (mention_means(m, CUE_LIMIT, "sentences"))
            most = (gsize)CLAMP(m->number, 1, 1000);
    return most;
}

static char *compose(const json_t *facts, Language language, gsize *count)
{
    GString *text = g_string_new(NULL);
    *count = 0;
    for (const Kind *kind = KINDS; kind < KINDS + G_N_ELEMENTS(KINDS); kind++)
        json_each (fact, facts)
            if (json_text_is(fact, "kind", kind->name) && json_flag(fact, "chosen"))
                g_string_append_printf(text, "%s%s", (*count)++ && language == LANGUAGE_EN ? " " : "",
                                       json_text(fact, "text"));
    return g_string_free(text, FALSE);
}

static gboolean choose(const Wording *wording, const json_t *facts, json_t *fact)
{
    const FormJob *job = wording->dataset->job;
    json_object_set_new(fact, "chosen", json_true());
    gsize count;
    g_autofree char *text = compose(facts, job->desk->language, &count);
    gboolean fits = count <= most_sentences(wording) && digest_fits(text, job->limits);
    json_object_set_new(fact, "chosen", json_boolean(fits));
    return fits;
}

static json_t *first_of(const json_t *facts, const char *kind)
{
    json_each (fact, facts)
        if (json_text_is(fact, "kind", kind))
            return fact;
    return NULL;
}

static gboolean choose_asked(const Wording *wording, const json_t *facts)
{
    json_each (fact, facts)
        if ((json_flag(fact, "asked") || json_text_is(fact, "kind", "total")) &&
            !choose(wording, facts, fact))
            return FALSE;
    for (const Kind *kind = KINDS; kind < KINDS + G_N_ELEMENTS(KINDS); kind++) {
        json_t *fact = first_of(facts, kind->name);
        if (asks_for(wording, kind->asker) &&
            (fact ? !choose(wording, facts, fact) && kind->asker != CUE_SUGGEST : kind->asker == CUE_CHART))
            return FALSE;
    }
    return first_of(facts, "total") != NULL;
}

/* Further extremes and figures are worth less than the first, and other kinds are said once. */
static int worth_of(const json_t *facts, const json_t *fact)
{
    for (const Kind *kind = KINDS; kind < KINDS + G_N_ELEMENTS(KINDS); kind++)
        if (json_text_is(fact, "kind", kind->name))
            return first_of(facts, kind->name) == fact   ? kind->worth
                   : g_str_equal(kind->name, "extremes") ? 5
                   : g_str_equal(kind->name, "figure")   ? 2
                                                         : 0;
    return 0;
}

char *digest_write(const Wording *wording, const json_t *facts)
{
    if (!choose_asked(wording, facts))
        return NULL;
    for (int worth = KINDS[0].worth; worth > 0; worth--)
        json_each (fact, facts)
            if (!json_flag(fact, "chosen") && worth_of(facts, fact) == worth)
                choose(wording, facts, fact);
    gsize count;
    return compose(facts, wording->dataset->job->desk->language, &count);
}
