#include "tools/forms/denials.h"

#include "tools/forms/keys.h"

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

/* "There is no revenue column" explains a formula. */
static gboolean lacks_a_column(const Mention *m)
{
    gboolean is_computed = m[1].field ? m[1].field->formula != NULL : concept_is_measure(m[1].concept);
    return mention_means(m, CUE_DROP, "lack") && is_computed && (m->told || mention_is_han(m)) &&
           !mention_picks_rows(m + 2);
}

/* "not the sum", "no monthly figures", "there is no total column" and "不用按月". */
static void pass_denial(Mention *denial)
{
    gboolean denies_totals =
        IS(denial + 1, CUE_FUNCTION, CUE_PERIODIC, CUE_CHANGE, CUE_SHARE) ||
        (denial[1].cue == CUE_GROUP && denial[2].cue == CUE_PERIOD) ||
        mention_means(denial + 1, CUE_HARD, "draw") || lacks_a_column(denial) ||
        (denial->cue == CUE_NOT && !g_str_equal(denial->key, "不") && is_other_column(denial + 1));
    if (!denies_totals || (mention_means(denial + 1, CUE_FUNCTION, "count") && denial->cue == CUE_NOT) ||
        sentence_find(denial, CUE_BLANK) || clause_has(denial, removes_rows))
        return;
    for (Mention *m = denial; !mention_is_break(m) && (m <= denial + 2 || m->cue != CUE_MAKE); m++)
        mention_silence(m);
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
        mention_silence(m);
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
    gboolean is_waived = m[2].cue == CUE_MAKE
                             ? mention_is_break(m + 3) && !g_str_has_prefix(m[1].key, "不 含")
                             : mention_is_break(m + 2) && g_str_has_prefix(m[1].key, "不 用");
    return mention_is_measure(m) && mention_is_break(m - 1) && mention_means(m + 1, CUE_DROP, "omit") &&
           is_waived;
}

void denials_pass(Mentions *mentions)
{
    mentions_each (m, mentions) {
        if (mention_means(m, CUE_SIGN, "below"))
            pass_reassurance(m);
        for (int i = is_ignored_column(m)    ? 1
                     : is_unwanted_figure(m) ? 1 + (m[2].cue == CUE_MAKE)
                                             : -1;
             i >= 0; i--)
            mention_silence(m + i);
    }
    mentions_each (m, mentions)
        if (is_denial(m))
            pass_denial(m);
}
