#include "tools/forms/remarks.h"

#include "tools/forms/keys.h"

static void make_plain(Mention *m)
{
    *m = (Mention){m->start, m->end, "", CUE_PLAIN, .sense = ""};
}

gboolean mention_is_article(const Mention *m)
{
    static const char *const articles[] = {"the", "this", "these", "our", "my", "a", "an", "some", NULL};
    return g_strv_contains(articles, m->key);
}

/* "Scrap log", "report scrap cost" and "total cleaning fees" say what the table is about. */
static gboolean is_verb_as_subject(const Mention *m)
{
    if (!IS(m, CUE_DROP, CUE_CLEAN, CUE_TIDY, CUE_FILL) || *m->sense || mention_is_han(m))
        return FALSE;
    if (m->cue == CUE_DROP && mention_means(m + 1, CUE_DATA, ""))
        return IS(m - 1, CUE_END, CUE_BORDER) && !sentence_has(m, mention_is_test) &&
               !g_str_has_prefix(m[1].key, "data") && m[1].end[-1] != 's';
    return (IS(m - 1, CUE_FUNCTION, CUE_REPORT, CUE_PERIODIC) || mention_is_article(m - 1)) &&
           concept_is_measure(m[1].concept) && !mention_is_test(m + 2);
}

/* "The export" is a noun, and so is "the list". */
static void read_verbs_as_nouns(Mentions *mentions)
{
    mentions_each (m, mentions) {
        const Mention *before = m - 1;
        while (IS(before, CUE_PLAIN, CUE_UNKNOWN, CUE_NOUN) || g_str_equal(before->key, "attached"))
            before--;
        if (m->cue == CUE_MAKE && mention_is_article(before) &&
            (before + 1 == m || g_str_equal(m->key, "export")))
            m->cue = CUE_DATA;
        /* "The number of repairs" and "the wash log". */
        if (IS(m, CUE_TIDY, CUE_CLEAN) && !*m->sense && !mention_is_han(m) &&
            ((m->end[-1] == 's' && IS(m - 1, CUE_FUNCTION, CUE_LINK)) ||
             (mention_is_article(before) && m[1].cue == CUE_DATA))) {
            m->cue = CUE_DATA;
            m->sense = "rows";
        }
        if (is_verb_as_subject(m))
            make_plain(m);
        /* "She reads it" orders nothing. */
        if (m->cue == CUE_MAKE && m->end[-1] == 's' && g_str_equal(m->sense, "read"))
            m->cue = CUE_PLAIN;
        /* The 表 of a bare "订单表" is the file. */
        if (m->cue == CUE_REPORT && g_str_equal(m->key, "表") &&
            concept_is_kind(m[-1].concept, CONCEPT_RECORD) && IS(m + 1, CUE_END, CUE_COMMA, CUE_BORDER))
            m->cue = CUE_DATA;
    }
}

/* An inflection of a word that says nothing says nothing either, unless it describes a noun. */
static gboolean is_idle_inflection(const Mention *m)
{
    if (g_str_has_suffix(m->key, "ed") && mention_means(m - 2, CUE_GROUP, "each") && mention_is_break(m + 1))
        return TRUE; /* "what each shop stocked" */
    static const char *const endings[][2] = {{"ing", ""}, {"ing", "e"}, {"ed", ""},  {"ed", "e"},
                                             {"er", ""},  {"est", ""},  {"ness", ""}};
    for (guint i = 0; i < G_N_ELEMENTS(endings) && !IS(m + 1, CUE_NOUN, CUE_DATA); i++) {
        if (!g_str_has_suffix(m->key, endings[i][0]))
            continue;
        g_autofree char *stem =
            g_strdup_printf("%.*s%s", (int)(strlen(m->key) - strlen(endings[i][0])), m->key, endings[i][1]);
        const Word *word = words_find(stem);
        if (word && !word->concept && (word->cue == CUE_PLAIN || word->cue == CUE_MAKE))
            return TRUE;
    }
    return g_str_has_suffix(m->key, "ly") &&
           !IS(m + 1, CUE_NOUN, CUE_DATA, CUE_FUNCTION, CUE_REPORT, CUE_SUMMARY) &&
           !IS(m - 1, CUE_NOUN, CUE_FUNCTION, CUE_LINK, CUE_GROUP);
}

/* An unknown word cannot bear on the result where it gives a reason, or says what kind of chart or summary is
 * meant. */
static void pass_idle_words(Mentions *mentions)
{
    gboolean explains = FALSE;
    mentions_each (m, mentions) {
        explains = m->cue == CUE_REASON ||
                   (explains && !IS(m, CUE_END, CUE_COMMA, CUE_GROUP, CUE_DROP, CUE_ONLY, CUE_FUNCTION));
        const Mention *before = m - 1;
        while (IS(before, CUE_END, CUE_COMMA))
            before--;
        const Mention *noun = m + 1;
        while (IS(noun, CUE_STOP, CUE_LINK))
            noun++;
        if (mention_means(m, CUE_PLAIN, "other") && concept_is_kind(noun->concept, CONCEPT_THING))
            m->cue = CUE_HARD;
        gboolean is_name =
            mention_means(before, CUE_PLAIN, "greeting") && IS(m + 1, CUE_END, CUE_COMMA, CUE_BORDER);
        gboolean idle =
            explains || is_name || IS(m + 1, CUE_SUMMARY, CUE_CHART, CUE_SUGGEST) || is_idle_inflection(m);
        if ((m->cue == CUE_UNKNOWN && idle) || (explains && m->cue == CUE_NOT) ||
            (explains && m->cue == CUE_NARROW && !IS(m + 1, CUE_NOUN, CUE_DATA)))
            m->cue = CUE_PLAIN;
        if (explains && m->cue == CUE_PLAIN)
        m->concept = NULL;
        if (m->cue == CUE_UNKNOWN && m[-1].cue == CUE_GROUP && m[1].field && mention_is_character(m))
            make_plain(m); /* the measure word in "每样水果" */
    }
}

static gboolean may_modify(const Mention *m)
{
    return !m->exact && (IS(m, CUE_UNKNOWN, CUE_NARROW, CUE_PLAIN) ||
                         (m->cue == CUE_NOUN && !concept_is_measure(m->concept)));
}

/* In "Thursday's pipeline review", "the gift shop" and "our catering sales", the words before the noun say
 * for whom or of whom the work is, and pick no rows. */
static void pass_modifiers(Mentions *mentions)
{
    mentions_each (m, mentions) {
        gboolean is_occasion = mention_means(m, CUE_PLAIN, "occasion");
        gboolean is_venue = !m->field && m->cue == CUE_NOUN &&
                            (concept_is(m->concept, "venue") || concept_is(m->concept, "store")) &&
                            !IS(m - 1, CUE_GROUP, CUE_WHICH) && !IS(m - 2, CUE_GROUP, CUE_WHICH);
        Mention *first = m;
        while (first > m - 3 &&
               (may_modify(first - 1) || (is_venue && first[-1].cue == CUE_VALUE) ||
                (is_occasion && IS(first - 1, CUE_PERIODIC, CUE_PERIOD, CUE_MONTH, CUE_NOUN) &&
                 first[-2].cue != CUE_GROUP && !first[-1].exact)))
            first--;
        gboolean is_owned = IS(m, CUE_DATA, CUE_NOUN) && mention_means(first - 1, CUE_TELLS, "own") &&
                            !m->exact && !concept_is_kind(m->concept, CONCEPT_THING);
        for (Mention *word = first; word < m + is_venue; word++)
            if (is_occasion || (is_venue && !word->field) || (is_owned && word->cue == CUE_UNKNOWN))
                make_plain(word);
    }
}

/* In "the total for each kind of problem" an everyday word names a group, though no column has that name. */
static void read_plain_groups(Mentions *mentions)
{
    gboolean reckons = FALSE;
    mentions_each (m, mentions) {
        reckons = IS(m, CUE_FUNCTION, CUE_REPORT) || (reckons && !IS(m, CUE_END, CUE_COMMA));
        const Mention *next = m + 1;
        while (IS(next, CUE_PLAIN, CUE_LINK) && !mention_is_han(next))
            next++;
        gboolean is_noun = mention_is_han(m) ? !mention_is_character(m) && m[-1].cue != CUE_GROUP &&
                                                   sentence_find(m, CUE_FUNCTION)
                                             : reckons;
        if (m->cue == CUE_PLAIN && *m->key && is_noun && mention_is_grouped_by(m) &&
            !IS(next, CUE_NOUN, CUE_UNKNOWN, CUE_PERIOD, CUE_DATA) && (next == m + 1 || !*m->sense))
            m->cue = CUE_UNKNOWN;
    }
}

/* The last word of "the report and the summary" or "the summary too" that starts at `m`; else NULL. */
static Mention *results_end(Mention *m)
{
    if (m->cue == CUE_SUMMARY)
        return m[-1].cue != CUE_AND &&
                       (mention_means(m + 1, CUE_STOP, "too") || mention_means(m + 2, CUE_STOP, "too"))
                   ? m
                   : NULL;
    Mention *other = m + 1;
    gboolean is_joined = FALSE;
    for (; IS(other, CUE_STOP, CUE_LINK, CUE_BETWEEN, CUE_AND) || mention_means(other, CUE_COMMA, "list");
         other++)
        is_joined |= mention_is_break(other);
    return IS(m, CUE_REPORT, CUE_DATA, CUE_FUNCTION) &&
                   (is_joined || (m->cue == CUE_REPORT && mention_is_han(m))) && other->cue == CUE_SUMMARY
               ? other
               : NULL;
}

/* In "leave them out of the report and the summary" the two name no new work. */
static void join_results(Mentions *mentions)
{
    gboolean asks = FALSE;
    mentions_each (m, mentions) {
        asks = !IS(m, CUE_END, CUE_COMMA, CUE_DROP, CUE_ONLY) && (asks || mention_means(m, CUE_MAKE, ""));
        gboolean picks_rows =
            sentence_find(m, CUE_VALUE) || sentence_find(m, CUE_ONLY) || sentence_find(m, CUE_DROP);
        Mention *end = asks || !picks_rows ? NULL : results_end(m);
        if (!end || sentence_find(m, CUE_LENGTH) || sentence_find(m, CUE_CHART))
            continue;
        mentions_merge(mentions, m, end);
        *m = (Mention){m->start, m->end, "", CUE_DATA, .sense = "results"};
    }
}

/* In "where it is missing, put General" and 填成“其他” an everyday word is a name. */
static void read_plain_names(Mentions *mentions)
{
    mentions_each (m, mentions) {
        gboolean is_quoted = m > mentions->first &&
                             g_utf8_strchr("\"“「", -1, g_utf8_get_char(m[-1].start)) &&
                             g_utf8_strchr("\"”」", -1, g_utf8_get_char(m->end));
        gboolean is_capitalised = g_ascii_isupper(*m->start) && mention_is_break(m + 1);
        if (m->cue == CUE_PLAIN && !IS(m - 1, CUE_END, CUE_COMMA, CUE_BORDER) &&
            (is_quoted || is_capitalised) && (sentence_find(m, CUE_BLANK) || sentence_find(m, CUE_FILL)))
            m->cue = CUE_UNKNOWN;
    }
}

/* "What sort of graph" asks for advice, and "the headings are in English" for nothing. */
static void read_remarks(Mentions *mentions)
{
    static const char *const asking[] = {"what", "which", "how", "什 么", "怎 么", "如 何", "哪 种", NULL};
    gboolean asks = FALSE;
    mentions_each (m, mentions) {
        asks = g_strv_contains(asking, m->key) ||
               (asks && !IS(m, CUE_END, CUE_COMMA, CUE_AND, CUE_GROUP, CUE_FUNCTION));
        if (asks && mention_means(m, CUE_CHART, ""))
            m->sense = "advised";
        /* "A few lines got entered twice" asks for no summary. */
        if (m->cue == CUE_SUMMARY && g_str_has_suffix(m->key, " line") &&
            (sentence_find(m, CUE_DUPLICATE) || sentence_find(m, CUE_BLANK) || m[1].cue == CUE_TELLS)) {
            m->cue = CUE_DATA;
            m->sense = "rows";
        }
        if (IS(m, CUE_NOUN, CUE_PLAIN) && m[1].cue == CUE_CHART && !m->exact &&
            !concept_is_measure(m->concept))
            make_plain(m);
        if (!m->field && m[1].cue == CUE_LINK && m[2].field && m[2].field->role == FIELD_TEXT &&
            concept_is(m->concept, "type"))
            make_plain(m); /* "each type of piece" */
        /* "开了多少场" counts, whatever the measure word. */
        if (g_str_has_suffix(m->key, "多 少") && !m[1].field && !concept_is_measure(m[1].concept) &&
            (m[1].cue == CUE_NOUN || (m[1].cue == CUE_UNKNOWN && mention_is_character(m + 1))))
            *m = (Mention){m->start, m->end, m->key, CUE_FUNCTION, .sense = "count"};
        if (m->cue == CUE_LANGUAGE && m[m[-1].cue == CUE_LINK ? -2 : -1].cue == CUE_TELLS)
            m->cue = CUE_PLAIN;
    }
}

static gboolean is_copula(const Mention *m)
{
    static const char *const words[] = {"is",   "are",   "was",   "were",  "isn't", "aren't",
                                        "mean", "means", "属 于", "表 示", "代 表", NULL};
    return g_strv_contains(words, m->key) || g_str_has_suffix(m->key, "是");
}

static gboolean only_explains(const Mention *m)
{
    return IS(m, CUE_UNKNOWN, CUE_PLAIN, CUE_STOP, CUE_LINK, CUE_TELLS, CUE_DATA, CUE_MAKE, CUE_NOT) ||
           (m->cue == CUE_NOUN && !m->exact && !concept_is_kind(m->concept, CONCEPT_STATE)) ||
           (m->cue == CUE_NARROW && mention_is_character(m));
}

/* In "blank fees are free repairs, so put 0" what the rows are said to be picks none of them. */
static void pass_explanations(Mentions *mentions)
{
    gboolean has_subject = FALSE;
    gboolean has_order = FALSE;
    mentions_each (m, mentions) {
        gboolean opens = has_subject && !has_order && is_copula(m);
        Mention *end = m + 1;
        while (opens && only_explains(end))
            end++;
        if (opens && IS(end, CUE_END, CUE_COMMA, CUE_BORDER))
            for (Mention *word = m; word < end; word++)
                make_plain(word);
        has_subject = IS(m, CUE_VALUE, CUE_BLANK, CUE_SIGN) || (has_subject && !mention_is_break(m));
        has_order = IS(m, CUE_DROP, CUE_ONLY, CUE_KEEP, CUE_FILL, CUE_FUNCTION, CUE_GROUP) ||
                    (has_order && !IS(m, CUE_END, CUE_COMMA));
    }
}

static gboolean holds_an_order(const Mention *m)
{
    for (; !IS(m, CUE_END, CUE_COMMA, CUE_BORDER); m++)
        if (IS(m, CUE_GROUP, CUE_PERIODIC, CUE_VALUE, CUE_DROP, CUE_ONLY, CUE_KEEP, CUE_CHART, CUE_SUMMARY,
               CUE_LENGTH, CUE_BLANK, CUE_DUPLICATE, CUE_SIGN, CUE_CLEAN, CUE_REPORT, CUE_FILE) ||
            m->exact)
            return TRUE;
    return FALSE;
}

/* "…since we are thinking about a minimum fee" asks for no minimum. */
static void pass_reasons(Mentions *mentions)
{
    mentions_each (m, mentions) {
        gboolean is_reason =
            mention_means(m, CUE_REASON, "") ||
            (g_str_equal(m->key, "since") && m[1].cue == CUE_TELLS && !mention_is_article(m + 1));
        for (Mention *word = m; is_reason && !holds_an_order(m) && !IS(word, CUE_END, CUE_COMMA, CUE_BORDER);
             word++)
            make_plain(word);
    }
}

/* "We sell candles", "不管金额一不一样" and the first half of "they never paid so drop them". */
static void pass_asides(Mentions *mentions)
{
    Mention *opening = mentions->first;
    mentions_each (m, mentions) {
        if (mention_means(m, CUE_REASON, "aside"))
            for (Mention *word = m;
                 !IS(word, CUE_END, CUE_COMMA, CUE_BORDER, CUE_WANT, CUE_DROP, CUE_KEEP, CUE_ONLY, CUE_CLEAN,
                     CUE_FUNCTION, CUE_PERIODIC, CUE_BLANK, CUE_HARD, CUE_SIGN) &&
                 !(word->cue == CUE_GROUP && !mention_is_measure(word + 1));
                 word++)
                make_plain(word);
        if (g_str_equal(m->key, "so") && opening && opening > mentions->first && opening[-1].cue != CUE_END)
            for (Mention *word = opening; word < m; word++)
                make_plain(word);
        opening = IS(m, CUE_END, CUE_COMMA, CUE_BLANK, CUE_VALUE) ? m + 1 : only_explains(m) ? opening : NULL;
    }
}

/* A dash between words is a comma, and "day/month/year" is a spelling. */
static void read_punctuation(Mentions *mentions)
{
    mentions_each (m, mentions) {
        if (m->cue == CUE_TO && !g_unichar_isalnum(g_utf8_get_char(m->key)) && m[-1].end < m->start &&
            m->end < m[1].start && !IS(m - 1, CUE_END, CUE_BORDER) &&
            IS(m + 1, CUE_STOP, CUE_TELLS, CUE_WANT, CUE_PLAIN))
            m->cue = CUE_COMMA;
        if (m->cue == CUE_FUNCTION && *m->end == '(' && mention_means(m + 3, CUE_COMMA, "close"))
            for (Mention *mark = m + 1; mark <= m + 3; mark += m[2].cue == CUE_SYMBOL ? 1 : 2)
                make_plain(mark); /* sum(amount), count(*) */
        if (m->cue == CUE_PERIOD && *m[1].key == '/' && m[2].cue == CUE_PERIOD && *m[3].key == '/' &&
            m[4].cue == CUE_PERIOD) {
            mentions_merge(mentions, m, m + 4);
            *m = (Mention){m->start, m->end, "", CUE_TIDY, .sense = "what"};
        }
    }
}

void remarks_read(Mentions *mentions)
{
    read_verbs_as_nouns(mentions);
    pass_reasons(mentions);
    pass_idle_words(mentions);
    pass_modifiers(mentions);
    read_plain_groups(mentions);
    join_results(mentions);
    read_plain_names(mentions);
    read_remarks(mentions);
    read_punctuation(mentions);
    pass_explanations(mentions);
    pass_asides(mentions);
}
