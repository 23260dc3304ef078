#include "tools/forms/chatter.h"

#include "tools/forms/keys.h"

static void silence(Mention *m)
{
    *m = (Mention){m->start,    m->end, "", CUE_DATA, "", .sentence = m->sentence, .clause = m->clause,
                   .used = TRUE};
}

static gboolean names_a_group(const Mention *m)
{
    return m->cue == CUE_GROUP && (m[1].field || IS(m + 1, CUE_PERIOD, CUE_PERIODIC, CUE_GROUP) || !m->told);
}

static gboolean asks_for_totals(const Mention *m)
{
    return names_a_group(m) || (mention_computes(m) && m->cue != CUE_GROUP);
}

static gboolean is_of_the_table(const Mention *m)
{
    return (m->field && !concept_is_kind(m->concept, CONCEPT_RECORD)) || mention_is_test(m) ||
           mention_means(m, CUE_DATA, "rows") || m->refers;
}

/* "We have no time" and "没怎么交接" pick no rows. */
static gboolean orders_rows(const Mention *m)
{
    gboolean is_faint =
        (m->told && m->cue != CUE_ONLY) || (mention_means(m, CUE_DROP, "lack") && mention_is_han(m));
    return mention_picks_rows(m) &&
           (!is_faint || clause_has(m, is_of_the_table) || IS(m + 1, CUE_NARROW, CUE_NOUN) || m[1].linked);
}

static gboolean gives_an_order(const Mention *m)
{
    return asks_for_totals(m) || orders_rows(m) || (mention_is_test(m) && !IS(m, CUE_COMPARE, CUE_BOUND)) ||
           IS(m, CUE_CLEAN, CUE_TIDY, CUE_REPORT, CUE_SUMMARY, CUE_CHART, CUE_SUGGEST, CUE_LIMIT, CUE_TREND,
              CUE_HARD, CUE_INSTEAD, CUE_EQUALS, CUE_LANGUAGE, CUE_DECIMALS, CUE_EDGE, CUE_DISTINCT,
              CUE_APART) ||
           (m->cue == CUE_MAKE && !m->told && (m[1].field || concept_is_measure(m[1].concept)));
}

/* Beside an order in the same sentence, these may be its next item or its condition. */
static gboolean may_qualify(const Mention *m)
{
    gboolean is_a_name =
        m->cue == CUE_UNKNOWN &&
        (m->linked || (mention_is_break(m - 1) && mention_is_break(m + 1) && !mention_is_han(m)));
    return m->field || is_a_name || concept_is_measure(m->concept) ||
           IS(m, CUE_NARROW, CUE_PERIOD, CUE_NUMBER, CUE_COMPARE, CUE_BOUND);
}

static gboolean is_qualifiable(const Mention *m)
{
    return asks_for_totals(m) || orders_rows(m);
}

static gboolean names_a_column(const Mention *m)
{
    return (m->field && !concept_is_kind(m->concept, CONCEPT_RECORD)) || concept_is_measure(m->concept);
}

static gboolean narrows(const Mention *m)
{
    return IS(m, CUE_NARROW, CUE_NUMBER, CUE_COMPARE, CUE_BOUND);
}

static gboolean is_chatter(const Mention *first)
{
    if (clause_has(first, gives_an_order))
        return FALSE;
    if (first->told)
        return TRUE;
    if (sentence_has(first, is_qualifiable))
        return !clause_has(first, may_qualify);
    /* "Sales over 1,000" and a bare "on weekends" ask for something without a verb. */
    gboolean is_bare = TRUE;
    clause_each (m, first)
        is_bare &= mention_is_break(m) || names_a_column(m) || (m->cue == CUE_NARROW && m->linked) ||
                   m->cue == CUE_PERIOD;
    return !is_bare && !(clause_has(first, names_a_column) && clause_has(first, narrows));
}

static gboolean is_denial(const Mention *m)
{
    return m->cue == CUE_NOT || mention_means(m, CUE_DROP, "lack") ||
           (mention_means(m, CUE_DROP, "omit") && mention_is_han(m));
}

/* A figure or a date that stands alone, and is not being tested. */
static gboolean is_other_column(const Mention *m)
{
    while (m->cue == CUE_NOUN && m[1].cue == CUE_NOUN && m[1].joined)
        m++;
    return m->field && m->field->role != FIELD_TEXT && m->field->role != FIELD_ID && m->cue == CUE_NOUN &&
           !mention_is_test(m + 1);
}

static gboolean removes_rows(const Mention *m)
{
    return mention_means(m, CUE_DROP, "") || IS(m, CUE_ONLY, CUE_KEEP);
}

/* "not the sum", "no monthly figures", "there is no total column" and "不用按月". */
static void pass_denial(Mention *denial)
{
    gboolean denies_totals =
        IS(denial + 1, CUE_FUNCTION, CUE_PERIODIC, CUE_CHANGE, CUE_SHARE) ||
        (denial[1].cue == CUE_GROUP && denial[2].cue == CUE_PERIOD) ||
        mention_means(denial + 1, CUE_HARD, "draw") ||
        (denial[1].field && denial[1].field->formula && mention_means(denial + 2, CUE_MAKE, "list")) ||
        (denial->cue == CUE_NOT && !g_str_equal(denial->key, "不") && is_other_column(denial + 1));
    if (!denies_totals || (mention_means(denial + 1, CUE_FUNCTION, "count") && denial->cue == CUE_NOT) ||
        sentence_find(denial, CUE_BLANK) || clause_has(denial, removes_rows))
        return;
    for (Mention *m = denial; !mention_is_break(m) && (m <= denial + 2 || m->cue != CUE_MAKE); m++)
        silence(m);
}

/* "I don't care about the money" */
static gboolean is_dismissal(const Mention *first)
{
    gboolean has_order = FALSE;
    clause_each (m, first)
        has_order |= gives_an_order(m) || m->cue == CUE_NARROW;
    return !has_order && clause_find(first, CUE_NOT) &&
           !(clause_has(first, names_a_column) && clause_has(first, narrows));
}

static gboolean does_more_than_keep(const Mention *m)
{
    return IS(m, CUE_ONLY, CUE_FILL, CUE_DUPLICATE, CUE_EDGE, CUE_GROUP, CUE_PERIODIC, CUE_CLEAN) ||
           (m->cue == CUE_NOT && !mention_is_break(m + 1)) || (m->cue == CUE_DROP && !mention_is_lack(m)) ||
           mention_means(m, CUE_TIDY, "sign");
}

/* "Negative amounts are refunds, so keep them" asks for what would happen anyway. */
static void pass_reassurance(Mention *negative)
{
    Mention *first = mention_clause(negative);
    const Mention *end = first;
    gboolean keeps = FALSE;
    for (; !IS(end, CUE_END, CUE_BORDER); end++) {
        if (does_more_than_keep(end))
            return;
        keeps |= end->cue == CUE_KEEP;
    }
    for (Mention *m = first; keeps && m < end; m++)
        silence(m);
}

/* "Ignore the tax column", but not "excluding tax". */
static gboolean is_ignored_column(const Mention *m)
{
    return g_str_equal(m->key, "ignore") && mention_is_measure(m + 1) && m[1].exact &&
           mention_is_break(m + 2) && g_str_has_prefix(m[1].end, " column");
}

/* "配送费不用统计" */
static gboolean is_unwanted_figure(const Mention *m)
{
    return mention_is_measure(m) && mention_is_break(m - 1) && mention_means(m + 1, CUE_DROP, "omit") &&
           !g_str_has_prefix(m[1].key, "不 含") && m[2].cue == CUE_MAKE && mention_is_break(m + 3);
}

static gboolean starts_the_request(const Mention *m)
{
    gboolean groups = m->cue == CUE_GROUP && (m[1].field || m[1].cue == CUE_PERIOD);
    gboolean tests =
        mention_is_test(m) && !(m->cue == CUE_NOUN && m[1].cue == CUE_UNKNOWN); /* "an online pet shop" */
    return groups || mention_picks_rows(m) || tests || (m->cue == CUE_RANK && !m->told) ||
           (m->cue == CUE_NARROW && (names_a_column(m + 1) || m->linked) && !m->told) ||
           (m->cue == CUE_HARD && !(m->told && g_str_equal(m->sense, "join"))) ||
           (names_a_column(m) && !m->told && !m->used) ||
           IS(m, CUE_FUNCTION, CUE_PERIODIC, CUE_WHICH, CUE_SHARE, CUE_CHANGE, CUE_SORT, CUE_OPERATOR,
              CUE_SYMBOL, CUE_EQUALS, CUE_UNIT, CUE_INSTEAD, CUE_SUMMARY, CUE_CHART, CUE_LIMIT, CUE_CLEAN,
              CUE_TIDY, CUE_LANGUAGE, CUE_DECIMALS, CUE_FILE);
}

/* The sentences before the first that orders or picks anything only set the scene. */
static void pass_preamble(Mentions *mentions)
{
    Mention *request = mentions->first;
    while (request->cue != CUE_BORDER && !starts_the_request(request))
        request++;
    for (Mention *m = mentions->first; request->cue != CUE_BORDER && m->sentence < request->sentence; m++)
        if (!mention_is_break(m))
            silence(m);
}

/* "A file that my wife keeps" and "没以前多" pick no rows. */
static gboolean is_idle_verb(const Mention *m)
{
    if (m->cue == CUE_KEEP)
        return m->told && !m->refers && !clause_has(m, is_of_the_table) && !clause_find(m, CUE_ONLY) &&
               !clause_find(m, CUE_NOT) && !sentence_find(m, CUE_EDGE) && !m[1].linked &&
               !clause_has(mention_clause(m) - 1, mention_is_test) && mention_is_break(m + 1);
    return mention_means(m, CUE_DROP, "lack") && mention_is_han(m) &&
           IS(m + 1, CUE_BOUND, CUE_COMMA, CUE_END);
}

void chatter_pass(Mentions *mentions)
{
    mentions_each (m, mentions)
        if (is_idle_verb(m))
            silence(m);
    pass_preamble(mentions);
    mentions_each (m, mentions) {
        if (mention_means(m, CUE_SIGN, "below"))
            pass_reassurance(m);
        for (int i = is_ignored_column(m) ? 1 : -1; i >= 0; i--)
            silence(m + i);
        for (int i = is_unwanted_figure(m) ? 2 : -1; i >= 0; i--)
            silence(m + i);
    }
    mentions_each (m, mentions)
        if (is_denial(m))
            pass_denial(m);
    mentions_each (first, mentions) {
        if (first != mention_clause(first) || !(is_chatter(first) || is_dismissal(first)))
            continue;
        clause_each (m, first)
            m->used |= !mention_is_break(m);
    }
}
