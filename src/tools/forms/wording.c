#include "tools/forms/wording.h"

#include "base/phrases.h"
#include "tools/forms/clauses.h"
#include "tools/forms/denials.h"
#include "tools/forms/listings.h"
#include "tools/forms/naming.h"
#include "tools/forms/scene.h"
#include "tools/forms/stances.h"
#include "tools/forms/strays.h"

void wording_doubt(Wording *wording, const Mention *mention)
{
    if (!wording->doubt)
        wording->doubt = mention;
}

gboolean mention_is_lack(const Mention *m)
{
    return mention_means(m, CUE_DROP, "lack") && m[1].field &&
           (m[1].exact || !concept_is_kind(m[1].concept, CONCEPT_RECORD)) &&
           !concept_is_kind(m[1].concept, CONCEPT_STATE) && !IS(m + 2, CUE_VALUE, CUE_COMPARE, CUE_SIGN);
}

gboolean mention_is_test(const Mention *m)
{
    return IS(m, CUE_VALUE, CUE_DATE, CUE_BLANK, CUE_SIGN, CUE_COMPARE, CUE_BOUND, CUE_STARTS,
              CUE_DUPLICATE) ||
           (m->cue == CUE_NOUN && concept_is_kind(m->concept, CONCEPT_STATE)) || mention_is_lack(m);
}

gboolean mention_is_whole_test(const Mention *m)
{
    return m->cue == CUE_COMPARE ? IS(m + 1, CUE_NUMBER, CUE_UNIT, CUE_SIGN)
           : m->cue == CUE_BOUND ? IS(m - 1, CUE_NUMBER, CUE_UNIT, CUE_DATE)
                                 : mention_is_test(m);
}

gboolean clause_has(const Mention *member, gboolean (*holds)(const Mention *m))
{
    clause_each (m, member)
        if (holds(m))
            return TRUE;
    return FALSE;
}

gboolean sentence_has(const Mention *member, gboolean (*holds)(const Mention *m))
{
    while (!IS(member - 1, CUE_BORDER, CUE_END))
        member--;
    for (; !IS(member, CUE_BORDER, CUE_END); member++)
        if (holds(member))
            return TRUE;
    return FALSE;
}

gboolean mention_picks_rows(const Mention *m)
{
    return (IS(m, CUE_DROP, CUE_ONLY, CUE_KEEP) && !mention_is_lack(m)) || mention_means(m, CUE_FILL, "");
}

gboolean mention_computes(const Mention *m)
{
    return IS(m, CUE_GROUP, CUE_PERIODIC, CUE_FUNCTION, CUE_RANK, CUE_WHICH, CUE_SHARE, CUE_CHANGE,
              CUE_OPERATOR, CUE_SYMBOL, CUE_SORT);
}

gboolean mention_names_rows(const Mention *m)
{
    return (m->cue == CUE_DATA && !m->used) ||
           (m->cue == CUE_NOUN &&
            (m->field || concept_is_measure(m->concept) || concept_is_kind(m->concept, CONCEPT_RECORD)));
}

static gboolean has_own_object(const Mention *m)
{
    return mention_is_test(m) || IS(m, CUE_TIDY, CUE_NARROW, CUE_SUMMARY, CUE_CHART, CUE_CLEAN) ||
           (m->exact && m->field);
}

/* "where the lot says TEST" */
static void read_sayings(Mentions *mentions)
{
    mentions_each (m, mentions)
        if (m->cue == CUE_MAKE && m[-1].field && IS(m + 1, CUE_VALUE, CUE_BLANK)) {
            m->cue = CUE_EQUALS;
            m->sense = "";
        }
}

static gboolean restates(const Mention *m, const Mention *open)
{
    for (const Mention *before = open; m->cue == CUE_VALUE && !IS(before, CUE_END, CUE_BORDER); before--)
        if (before->cue == CUE_VALUE && json_equal(before->values, m->values))
            return TRUE;
    return FALSE;
}

/* In "test orders (the plan is TEST)" the aside only says the same again, so it is taken out. */
static void drop_restating_asides(Mentions *mentions)
{
    mentions_each (open, mentions) {
        Mention *close = open + 1;
        gboolean repeats = FALSE;
        for (; mention_means(open, CUE_COMMA, "open") && !IS(close, CUE_COMMA, CUE_END, CUE_BORDER); close++)
            repeats |= restates(close, open);
        if (!repeats || !mention_means(close, CUE_COMMA, "close"))
            continue;
        guint clause = close->clause + 1;
        for (Mention *after = close + 1; after->cue != CUE_BORDER && after->clause == clause; after++)
            after->clause = open->clause;
        open->cue = CUE_DATA;
        mentions_merge(mentions, open, close);
    }
}

/* "Some amounts are blank. Drop those." reads as one clause. */
static void join_bare_orders(Mentions *mentions)
{
    mentions_each (m, mentions) {
        Mention *stop = mention_clause(m) - 1;
        gboolean bare =
            m->cue == CUE_FILL ? !clause_find(m, CUE_BLANK) : m->refers || !clause_has(m, has_own_object);
        if (!IS(m, CUE_DROP, CUE_FILL) || !bare || stop->cue == CUE_BORDER ||
            !clause_has(stop, mention_is_test) || clause_has(stop, mention_picks_rows) ||
            clause_has(stop, mention_computes))
            continue;
        guint clause = m->clause;
        for (Mention *next = stop + 1; next->cue != CUE_BORDER && next->clause == clause; next++)
            next->clause = stop->clause;
        stop->cue = CUE_DATA;
    }
}

/* "instead of by month", and the first half of "把按月改成按地区". */
static void pass_replaced(Mentions *mentions)
{
    mentions_each (m, mentions) {
        if (mention_means(m, CUE_INSTEAD, "of"))
            for (Mention *old = m + 1; !IS(old, CUE_BORDER, CUE_END, CUE_COMMA, CUE_MAKE); old++)
                old->used = TRUE;
        else if (m->cue == CUE_INSTEAD && mention_is_han(m))
            for (Mention *old = mention_clause(m); old < m; old++)
                old->used = TRUE;
    }
}

/* "Get rid of those" must have found what it points to. */
static void doubt_loose_pronouns(Wording *wording)
{
    mentions_each (m, wording->mentions) {
        const Mention *before = m;
        while (before->cue != CUE_BORDER && before->clause == m->clause && !mention_is_test(before))
            before--;
        if (m->cue == CUE_DROP && m->refers && !mention_is_lack(m) &&
            (before->cue == CUE_BORDER || before->clause != m->clause) && !mention_is_test(m + 1) &&
            !clause_has(mention_clause(m) - 1, mention_picks_rows))
            wording_doubt(wording, m);
    }
}

/* Where the figure has negative entries, its plain sum is already "net", and "net of refunds" too. */
static void pass_netting(const Wording *wording)
{
    gboolean has_negatives = FALSE;
    fields_each (field, wording->dataset)
        has_negatives |= field->adds_up && field->column && field->column->negatives;
    mentions_each (m, wording->mentions) {
        if (!mention_means(m, CUE_HARD, "net") || !has_negatives ||
            (m[1].field && !m[1].field->formula && !m[1].field->column->negatives))
            continue;
        for (Mention *what = m - 1; what <= m + 1; what += 2)
            if (what->cue == CUE_NOUN &&
                (concept_is(what->concept, "refunded") || concept_is(what->concept, "returned")))
                mention_silence(what);
        if (!g_str_has_suffix(m->key, " of") || m[1].used)
            mention_silence(m);
    }
}

Wording *wording_read(Dataset *dataset)
{
    return wording_read_text(dataset, dataset->job->instruction);
}

Wording *wording_read_text(Dataset *dataset, const char *text)
{
    const FormJob *job = dataset->job;
    Wording *wording = g_new0(Wording, 1);
    wording->dataset = dataset;
    wording->names = naming_index(dataset);
    wording->is_cleaned = json_array_size(job->earlier) > 0;
    g_autoptr(json_t) files = json_copy((json_t *)job->inputs);
    json_array_extend(files, (json_t *)job->outputs);
    json_each (report, job->earlier)
        json_array_append(files, json_object_get(json_object_get(report, "data"), "original"));
    wording->mentions = mentions_cut(text, wording->names, files);
    naming_bind(wording->mentions, dataset, wording->names);
    listings_read(wording->mentions, dataset);
    mentions_condense(wording->mentions);
    pass_netting(wording);
    read_sayings(wording->mentions);
    drop_restating_asides(wording->mentions);
    if (wording->is_cleaned)
        stances_read(wording->mentions);
    else
        join_bare_orders(wording->mentions);
    denials_pass(wording->mentions);
    scene_pass(wording);
    pass_replaced(wording->mentions);
    if (!wording->is_cleaned)
        doubt_loose_pronouns(wording);
    return wording;
}

void wording_free(Wording *wording)
{
    mentions_free(wording->mentions);
    json_decref(wording->names);
    g_free(wording);
}

char *wording_unexplained(Wording *wording, gboolean (*harmless)(const Mention *mention))
{
    mentions_each (m, wording->mentions)
        if (!m->used && !harmless(m) && !stray_is_harmless(wording, m))
            wording_doubt(wording, m);
    if (!wording->doubt)
        return NULL;
    g_autofree char *words = mention_text(wording->doubt);
    return wording_unclear(wording->dataset, words);
}

char *wording_unclear(const Dataset *dataset, const char *words)
{
    g_autoptr(json_t) names = json_array();
    fields_each (field, dataset)
        json_append_text(names, field->column ? field->name : NULL);
    g_autofree char *all = json_join(names, ", ");
    g_autofree char *columns = text_clip(all, 120);
    return phrase(dataset->job->desk->language, "aggregate.unexplained", "words", words, "columns", columns,
                  NULL);
}
