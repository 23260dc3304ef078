#include "tools/forms/strays.h"

#include "tools/forms/keys.h"

static gboolean phrase_has(const Mention *member, gboolean (*holds)(const Mention *m))
{
    while (!mention_is_break(member - 1))
        member--;
    for (; !mention_is_break(member); member++)
        if (holds(member))
            return TRUE;
    return FALSE;
}

static gboolean picks_rows(const Mention *m)
{
    return mention_picks_rows(m) || m->cue == CUE_NOT;
}

static gboolean is_understood_object(const Mention *m)
{
    return mention_is_test(m) || IS(m, CUE_TIDY, CUE_CLEAN, CUE_LIMIT, CUE_CHART, CUE_SUMMARY);
}

static gboolean gives_own_order(const Mention *m)
{
    return IS(m, CUE_MAKE, CUE_CLEAN, CUE_REPORT, CUE_SUMMARY, CUE_SUGGEST) || mention_computes(m);
}

/* "Remove duplicates and fraud": the word is all that a verb which picks rows has to go on. */
static gboolean is_bare_object(const Mention *word)
{
    if (phrase_has(word, is_understood_object))
        return FALSE;
    if (phrase_has(word, picks_rows))
        return TRUE;
    const Mention *before = word;
    while (!IS(before, CUE_END, CUE_BORDER) && !picks_rows(before) && !gives_own_order(before))
        before--;
    const Mention *after = word;
    while (!IS(after, CUE_END, CUE_BORDER) && !picks_rows(after) && !gives_own_order(after))
        after++;
    /* A verb that follows its list, as Chinese ones do, has no object after it. */
    return !phrase_has(word, gives_own_order) &&
           (picks_rows(before) || (picks_rows(after) && (after->refers || mention_is_break(after + 1))));
}

/* "invoiced totals", in a file of invoices. */
static gboolean echoes_the_table(const Mention *word, const Dataset *dataset)
{
    g_autoptr(GString) names = g_string_new(NULL);
    json_each (file, dataset->files)
        g_string_append_printf(names, " %s", json_string_value(file));
    fields_each (field, dataset)
        g_string_append_printf(names, " %s", field->name);
    g_autofree char *known = g_utf8_casefold(names->str, -1);
    g_autofree char *written = mention_text(word);
    g_autofree char *stem =
        mention_is_han(word) ? g_strdup(written) : g_strndup(word->key, MAX(strlen(word->key), 7) - 3);
    return g_utf8_strlen(stem, -1) >= (mention_is_han(word) ? 2 : 4) && strstr(known, stem);
}

/* "overseas sales", but not "crunch the sales" */
static gboolean modifies_a_noun(const Mention *word)
{
    const Mention *next = word + 1;
    while (next->cue == CUE_UNKNOWN)
        next++;
    gboolean touches = next->joined || mention_is_han(word);
    /* A Chinese phrase that opens with a word and a period, as "编制月度报表" does, opens with its verb. */
    if (mention_is_han(word) && mention_is_break(word - 1) && IS(next, CUE_KEY, CUE_PERIODIC) &&
        !next->linked)
        return FALSE;
    return touches &&
           (IS(next, CUE_NOUN, CUE_DATA, CUE_FUNCTION, CUE_KEY, CUE_PERIODIC) && !mention_is_test(next));
}

static gboolean names_a_figure(const Mention *m)
{
    return mention_is_measure(m) || mention_means(m, CUE_FUNCTION, "count");
}

static gboolean is_harmless_in_totals(const Mention *word, const Dataset *dataset)
{
    const Mention *first = word;
    while (first[-1].cue == CUE_UNKNOWN)
        first--;
    gboolean is_a_name = g_ascii_isupper(*word->start) && !IS(word - 1, CUE_END, CUE_BORDER);
    gboolean may_be_a_period = g_str_has_suffix(word->key, "ly");
    if (is_a_name || may_be_a_period || first->linked || modifies_a_noun(word) ||
        IS(first - 1, CUE_GROUP, CUE_WHICH, CUE_RANK, CUE_NUMBER, CUE_COMPARE, CUE_OPERATOR, CUE_SYMBOL,
           CUE_TO, CUE_WHEN, CUE_BETWEEN, CUE_INSTEAD))
        return FALSE;
    /* Alone in a list, or with no figure named beside it, it may itself be what is to be totalled. */
    gboolean follows_order = first[-1].cue == CUE_MAKE ||
                             IS(first - 1, CUE_FUNCTION, CUE_PERIODIC, CUE_KEY) ||
                             IS(word + 1, CUE_GROUP, CUE_KEY);
    if (mention_is_break(first - 1) && mention_is_break(word + 1))
        return FALSE;
    return !follows_order || phrase_has(word, names_a_figure) || dataset_only_figure(dataset);
}

/* "for Acme", after "total the sales by month," */
static gboolean is_among_totals(const Mention *word)
{
    if (clause_has(word, mention_computes))
        return TRUE;
    gboolean trails = !clause_has(word, gives_own_order) && !word->told;
    for (const Mention *m = word; trails && !IS(m, CUE_END, CUE_BORDER); m--)
        if (mention_computes(m))
            return TRUE;
    for (const Mention *m = word; trails && !IS(m, CUE_END, CUE_BORDER); m++)
        if (mention_computes(m))
            return TRUE;
    return FALSE;
}

gboolean stray_is_harmless(const Mention *word, const Dataset *dataset)
{
    if (is_bare_object(word) || (word[-1].cue == CUE_TO && g_ascii_isupper(*word->start)))
        return FALSE;
    if (concept_is(word[1].concept, "venue") && !word[1].field)
        return TRUE;
    if (echoes_the_table(word, dataset) && !clause_has(word, picks_rows) && word[-1].cue != CUE_GROUP)
        return TRUE;
    if (is_among_totals(word))
        return is_harmless_in_totals(word, dataset);
    if (modifies_a_noun(word) && (clause_has(word, picks_rows) || clause_find(word, CUE_REPORT)))
        return FALSE;
    /* "Redact the customer names" orders something that no form does. */
    gboolean is_beside_column =
        (word[1].field && word[1].exact) || (mention_is_han(word) && word[-1].field && word[-1].exact);
    return word->told || !is_beside_column || phrase_has(word, is_understood_object);
}
