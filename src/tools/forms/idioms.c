#include "tools/forms/idioms.h"

#include "tools/forms/wording.h"

static void recast(Mention *m, Cue cue, const char *sense)
{
    m->cue = cue;
    m->sense = sense;
}

void idioms_read_split_verbs(Mentions *mentions)
{
    static const char *const verbs[] = {"leave", "leaving", "take", "taking", "keep", "filter", "cut", NULL};
    mentions_each (m, mentions) {
        const Mention *particle = m + 1;
        while (!IS(particle, CUE_END, CUE_COMMA, CUE_BORDER) && !g_str_equal(particle->key, "out") &&
               particle < m + 8)
            particle++;
        if (g_strv_contains(verbs, m->key) && g_str_equal(particle->key, "out"))
            recast(m, CUE_DROP, g_str_has_prefix(m->key, "tak") || g_str_equal(m->key, "cut") ? "" : "omit");
    }
}

/* "Do not remove" keeps, and "not counted" leaves out. */
static void read_negations(Mentions *mentions)
{
    mentions_each (m, mentions) {
        gboolean negates = m->cue == CUE_NOT || (mention_means(m, CUE_DROP, "omit") && m[1].joined);
        gboolean counts =
            m[1].cue == CUE_KEEP || (m->cue == CUE_NOT && mention_means(m + 1, CUE_FUNCTION, "count"));
        if (negates && (m[1].cue == CUE_DROP || counts)) {
            m->cue = counts ? CUE_DROP : CUE_KEEP;
            m->sense = "omit";
            mentions_merge(mentions, m, m + 1);
            m[1].linked = TRUE; /* "不要算进报表" declines no report */
        } else if (m->cue == CUE_NOT && m[-1].cue == CUE_VALUE && concept_is(m[1].concept, "sales") &&
                   !m[1].exact) {
            recast(m, CUE_DROP, "omit"); /* "samples are not sales" */
            mention_silence(m + 1);
        } else if (m->cue == CUE_NOT && m[1].linked &&
                   (m[1].cue == CUE_REPORT || mention_means(m + 1, CUE_DATA, "results") ||
                    mention_means(m + 1, CUE_FUNCTION, "sum"))) {
            recast(m, CUE_DROP, "omit"); /* "it must not be in the report" */
        } else if (IS(m, CUE_NOT, CUE_DROP) && !(mention_means(m, CUE_DROP, "") && m[1].cue == CUE_CLEAN) &&
                   IS(m + 1, CUE_SUMMARY, CUE_CHART, CUE_CLEAN)) {
            m->used = m[1].used = TRUE;
        }
    }
}

/* A chart that is to be made, and not merely suggested, is a kind of report. */
static void read_drawings(Mentions *mentions)
{
    mentions_each (m, mentions) {
        if (!mention_means(m, CUE_CHART, "") || m[1].cue == CUE_MAKE || sentence_find(m, CUE_SUGGEST) ||
            sentence_find(m, CUE_WHICH) || sentence_find(m, CUE_SUMMARY) || sentence_find(m, CUE_LIMIT) ||
            IS(m - 1, CUE_NOT, CUE_DROP) || IS(m - 2, CUE_NOT, CUE_DROP))
            continue;
        recast(m, CUE_REPORT, "drawn");
        clause_each (verb, m)
            if (mention_means(verb, CUE_HARD, "draw"))
                recast(verb, CUE_MAKE, "");
    }
}

static Mention *earlier_in_sentence(Mention *m, Cue cue)
{
    while (!IS(m, CUE_END, CUE_BORDER) && m->cue != cue)
        m--;
    return m->cue == cue ? m : NULL;
}

static gboolean could_be_filler(const Mention *m)
{
    gboolean is_marked = g_ascii_isupper(*m->start) ||
                         g_utf8_strchr("\"'“‘「", -1, g_utf8_get_char(g_utf8_prev_char(m->start)));
    return mention_means(m, CUE_SIGN, "is") || (m->cue == CUE_NUMBER && !IS(m + 1, CUE_NOUN, CUE_PERIOD)) ||
           concept_is(m->concept, "unknown") || (IS(m, CUE_UNKNOWN, CUE_VALUE, CUE_NOUN) && is_marked);
}

/* In "where it is missing, keep the row and put General" and "没填的按0算" an everyday verb fills. */
static void read_fills(Mentions *mentions)
{
    mentions_each (m, mentions) {
        Mention *blank = earlier_in_sentence(m, CUE_BLANK);
        gboolean fills = m->cue == CUE_FILL || (IS(m, CUE_MAKE, CUE_INSTEAD, CUE_GROUP) &&
                                                m[1].cue != CUE_BORDER && could_be_filler(m + 1));
        const Mention *drop = earlier_in_sentence(m, CUE_DROP);
        if (!blank || !fills || (drop && drop > blank) || (m->cue != CUE_FILL && m - blank > 7))
            continue;
        if (m->cue != CUE_FILL)
            recast(m, CUE_FILL, "");
        if (m[1].cue != CUE_BORDER && mention_means(m + 2, CUE_MAKE, "compute"))
            recast(m + 2, CUE_DATA, "");
        /* Keeping the row goes without saying, and would hide the fill from its blanks. */
        for (Mention *between = blank + 1; between < m; between++)
            if (between->cue == CUE_KEEP ||
                (between->told && !between->field && IS(between, CUE_UNKNOWN, CUE_PLAIN, CUE_NOUN)) ||
                (between > blank + 1 && IS(between - 1, CUE_DATA) && !between->field) ||
                mention_is_break(between))
                recast(between, CUE_DATA, "");
        guint clause = m->clause;
        for (Mention *after = blank; after->cue != CUE_BORDER && after->clause <= clause; after++)
            after->clause = blank->clause;
    }
}

static gboolean is_minus_sign(const Mention *m)
{
    return g_str_equal(m->key, "minus sign") || g_str_equal(m->key, "负 号");
}

/* "Make them positive", "negatives should be positive" and "去掉负号". */
static void read_mended_signs(Mentions *mentions)
{
    mentions_each (m, mentions) {
        Mention *verb = m - 1 - (m[-1].cue == CUE_NOUN);
        gboolean is_made = g_str_equal(verb->key, "make") || verb->cue == CUE_INSTEAD;
        gboolean is_wanted = (earlier_in_sentence(m - 1, CUE_SIGN) ||
                              (*m[-1].key == ';' && earlier_in_sentence(m - 2, CUE_SIGN))) &&
                             !sentence_find(m, CUE_DROP) && !clause_find(m, CUE_KEEP) &&
                             !sentence_find(m, CUE_ONLY);
        Mention *drop = m[-1].cue == CUE_DROP ? m - 1 : m[1].cue == CUE_DROP && m[1].joined ? m + 1 : NULL;
        if (mention_means(m, CUE_SIGN, "above") && mention_is_break(m + 1) && (is_made || is_wanted)) {
            if (is_made)
                recast(verb, CUE_DATA, "");
            recast(m, CUE_TIDY, "sign");
        } else if (is_minus_sign(m) && drop && !m->linked && mention_is_break(MAX(m, drop) + 1)) {
            recast(drop, CUE_DATA, "");
            recast(m, CUE_TIDY, "sign");
        }
    }
}

/* "Which show filled the most seats" and "再补一行" mend no cell. */
static gboolean fills_nothing(const Mention *m)
{
    if (!mention_means(m, CUE_FILL, "") || m->refers || sentence_has(m, mention_is_test) ||
        (mention_is_break(m - 1) && !mention_is_han(m)))
        return FALSE;
    for (const Mention *after = m + 1; !IS(after, CUE_END, CUE_COMMA, CUE_BORDER); after++)
        if (could_be_filler(after) || after->cue == CUE_FUNCTION)
            return FALSE;
    return TRUE;
}

/* "Three sentences max" asks for no maximum, "fix what needs fixing" for all the cleaning, and "I will fill
 * them in" for none. */
static void read_loose_words(Mentions *mentions)
{
    mentions_each (m, mentions) {
        const Mention *next = m + 1;
        while (IS(next, CUE_UNKNOWN, CUE_DATA, CUE_PLAIN) || g_str_has_prefix(next->key, "fix"))
            next++;
        gboolean ends = mention_is_break(next);
        gboolean is_limit = mention_means(m, CUE_FUNCTION, "max") && ends && clause_find(m, CUE_LIMIT);
        gboolean is_put_off = m->cue == CUE_FILL && sentence_find(m, CUE_KEEP) &&
                              (m[-1].cue == CUE_NOT || (m->told && mention_is_break(m + 1)));
        if (is_limit || is_put_off || fills_nothing(m))
            recast(m, CUE_DATA, "");
        else if (g_str_equal(m->key, "fix") && ends && !m->refers && !earlier_in_sentence(m, CUE_BLANK) &&
                 !sentence_find(m, CUE_SIGN) && !clause_find(m, CUE_DUPLICATE))
            recast(m, CUE_CLEAN, "");
    }
}

static gboolean can_group(const Mention *m)
{
    return IS(m, CUE_PERIOD, CUE_PERIODIC) || (m->field && m->field->role == FIELD_TEXT);
}

/* "Quarter x metal" is a cross table, and "dates like 2025-01-31" is a spelling. */
static void read_notations(Mentions *mentions)
{
    mentions_each (m, mentions) {
        if (IS(m, CUE_SYMBOL, CUE_OPERATOR) && *m->sense == '*' && can_group(m - 1) && can_group(m + 1))
            recast(m, CUE_REPORT, "cross");
        gboolean is_bounded = IS(m - 1, CUE_WHEN, CUE_BETWEEN, CUE_COMPARE, CUE_ONLY, CUE_DROP) ||
                              m[-2].cue == CUE_DATE || m[2].cue == CUE_DATE || m[1].cue == CUE_BOUND ||
                              mention_means(m - 1, CUE_TO, "until");
        if (m->cue != CUE_DATE || !m->span.day || strlen(m->key) < strlen("2025-1-1") || is_bounded ||
            clause_has(m, mention_computes))
            continue;
        for (const Mention *word = m; word > m - 4 && word->cue != CUE_BORDER; word--)
            if (concept_is(word->concept, "date") && !clause_find(m, CUE_ONLY) &&
                !mention_means(clause_find(m, CUE_DROP) ?: m, CUE_DROP, ""))
                recast(m, CUE_TIDY, "what");
    }
}

/* "East vs West" lists two values, and a cumulative figure that is by no period is a total. */
static void read_plain_senses(Mentions *mentions)
{
    mentions_each (m, mentions) {
        if (mention_means(m, CUE_HARD, "versus") && m[-1].cue == CUE_VALUE && m[1].cue == CUE_VALUE)
            recast(m, CUE_AND, "");
        if (mention_means(m, CUE_HARD, "running") && clause_find(m, CUE_GROUP) &&
            !clause_find(m, CUE_PERIOD) && !clause_find(m, CUE_PERIODIC) && !clause_find(m, CUE_SHARE) &&
            concept_is_measure((m[1].field ? m[1].field->head : m + 1)->concept))
            recast(m, CUE_FUNCTION, "sum");
    }
}

/* "三种场地各收了多少" and "what the shops each took" have their cue after the group. */
static void read_trailing_each(Mentions *mentions)
{
    mentions_each (m, mentions) {
        Mention *each = m + 1;
        gboolean trails = (mention_means(each, CUE_GROUP, "each") &&
                           (mention_is_character(each) || !mention_is_han(each))) &&
                          !can_group(each + 1) &&
                          (!each[1].joined || !IS(each + 1, CUE_NOUN, CUE_UNKNOWN, CUE_DATA));
        if (!trails || m->cue != CUE_NOUN || !can_group(m) || m[-1].cue == CUE_GROUP)
            continue;
        Mention column = *m;
        *m = (Mention){
            m->start,       m->start, "", CUE_GROUP, "each", .sentence = m->sentence, .clause = m->clause,
            .told = m->told};
        column.end = each->end;
        column.joined = TRUE;
        *each = column;
    }
}

/* "Never mind the refunds" and "收入不用管" leave those rows out, and "I am interested in sick leave" the
 * others. */
static void read_interests(Mentions *mentions)
{
    mentions_each (m, mentions) {
        gboolean has_value = m[1].cue == CUE_VALUE || (mention_is_han(m) && m[-1].cue == CUE_VALUE);
        if (has_value && mention_means(m, CUE_NOT, "care"))
            recast(m, CUE_DROP, "omit");
        else if (has_value && mention_means(m, CUE_NARROW, "care"))
            recast(m, m[-1].cue == CUE_NOT ? CUE_KEEP : CUE_ONLY, "");
    }
}

void idioms_read(Mentions *mentions)
{
    read_notations(mentions);
    read_plain_senses(mentions);
    read_trailing_each(mentions);
    read_interests(mentions);
    read_loose_words(mentions);
    read_drawings(mentions);
    read_negations(mentions);
    read_fills(mentions);
    read_mended_signs(mentions);
}
