#include "tools/forms/strays.h"

#include "tools/forms/keys.h"
#include "tools/forms/repeats.h"

enum {
    STEM = 5 /* letters */
};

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
    return (mention_picks_rows(m) && m->cue != CUE_KEEP) || m->cue == CUE_NOT ||
           (m->cue == CUE_KEEP && !m->used && mention_is_break(m - 1));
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
    if (clause_find(word, CUE_ONLY) && sentence_find(word, CUE_VALUE) && !clause_find(word, CUE_VALUE))
        return FALSE; /* "only the takeaways, that is Uber and Deliveroo" */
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

/* "invoiced totals" in a file of invoices, and a word that the opening has used for what the file is about.
 */
static gboolean names_the_subject(const Wording *wording, const Mention *word)
{
    mentions_each (m, wording->mentions)
        if (m->used && m->cue == CUE_UNKNOWN && g_str_equal(m->key, word->key))
            return TRUE;
    g_autoptr(GString) names = g_string_new(NULL);
    json_each (file, wording->dataset->files)
        g_string_append_printf(names, " %s", json_string_value(file));
    fields_each (field, wording->dataset)
        g_string_append_printf(names, " %s", field->name);
    g_autofree char *known = g_utf8_casefold(names->str, -1);
    g_autofree char *written = mention_text(word);
    g_autofree char *stem =
        mention_is_han(word) ? g_strdup(written) : g_strndup(word->key, MAX(strlen(word->key), 7) - 3);
    return g_utf8_strlen(stem, -1) >= (mention_is_han(word) ? 2 : 3) && strstr(known, stem);
}

/* Whether a column of this role goes unmentioned, so that a strange word could be about it. */
static gboolean has_spare(const Wording *wording, FieldRole role)
{
    fields_each (field, wording->dataset) {
        gboolean is_spare =
            field->role == role && field->column && !repeats_identifies(wording->dataset, field);
        mentions_each (m, wording->mentions)
            is_spare &= m->field != field && !json_object_get(m->values, field->name);
        if (is_spare)
            return TRUE;
    }
    return FALSE;
}

/* "overseas sales", but not "crunch the sales" */
static gboolean modifies_a_noun(const Mention *word)
{
    const Mention *next = word + 1;
    while (IS(next, CUE_UNKNOWN, CUE_NARROW))
        next++;
    gboolean is_noun = mention_names_rows(next) && !mention_is_test(next) &&
                       (next->field || !word->definite || next->end[-1] == 's');
    /* A Chinese phrase that opens with a word and a period, as "编制月度报表" does, opens with its verb. */
    if (mention_is_han(word))
        return is_noun || (next->linked && IS(next, CUE_FUNCTION, CUE_KEY));
    return next->joined && (is_noun || IS(next, CUE_FUNCTION, CUE_KEY, CUE_PERIODIC));
}

static gboolean names_a_figure(const Mention *m)
{
    return mention_is_measure(m) || mention_means(m, CUE_FUNCTION, "count");
}

static gboolean is_reckoning(const Mention *m)
{
    return mention_computes(m) || m->cue == CUE_KEY || m->cue == CUE_REPORT;
}

/* "cancellations" beside a value "Cancelled", or 海外 beside 海外仓. */
static gboolean resembles_a_value(const Dataset *dataset, const Mention *word)
{
    g_autofree char *stem = mention_is_han(word) ? mention_text(word) : g_strndup(word->key, STEM);
    fields_each (field, dataset) {
        const char *value;
        json_t *count;
        json_object_foreach (field->role == FIELD_TEXT ? field->values : NULL, value, count)
            if (mention_is_han(word) ? strstr(value, stem) != NULL
                                     : strlen(stem) == STEM && g_str_match_string(stem, value, FALSE))
                return TRUE;
    }
    return FALSE;
}

/* Of a table that was just cleaned, "dental fees" and "for the co-op" most likely say what all rows are. */
static gboolean may_narrow(const Wording *wording, const Mention *first, const Mention *last)
{
    gboolean is_alone = mention_is_break(first - 1) && mention_is_break(last + 1) && first->joined;
    gboolean restricts = first->linked && (!first->definite || modifies_a_noun(last));
    if (wording->is_cleaned && !(first->linked && modifies_a_noun(last) && !mention_is_han(first) &&
                                 !mention_is_measure(last + 1) && !IS(first - 1, CUE_FUNCTION, CUE_REPORT)))
        return (restricts || modifies_a_noun(last)) &&
               (resembles_a_value(wording->dataset, first) || resembles_a_value(wording->dataset, last));
    return (!wording->is_cleaned || has_spare(wording, FIELD_TEXT)) &&
           (is_alone || restricts || modifies_a_noun(last) || IS(first - 1, CUE_GROUP, CUE_BETWEEN) ||
            (IS(first - 1, CUE_RANK, CUE_NUMBER) && !sentence_find(first, CUE_KEY)));
}

static gboolean matters_to_totals(const Wording *wording, const Mention *word)
{
    const Mention *first = word, *last = word;
    while (first[-1].cue == CUE_UNKNOWN)
        first--;
    while (last[1].cue == CUE_UNKNOWN)
        last++;
    if (first[-1].cue == CUE_GROUP && last[1].cue == CUE_KEY && (last[1].joined || mention_is_han(word)))
        return !mention_is_han(word) &&
               may_narrow(wording, first, last); /* "每样水果", "each overseas branch" */
    if (IS(first - 1, CUE_OPERATOR, CUE_SYMBOL, CUE_COMPARE, CUE_WHEN, CUE_INSTEAD) ||
        g_str_has_suffix(word->key, "ly") ||
        (IS(first - 1, CUE_GROUP, CUE_WHICH) && !sentence_find(word, CUE_KEY)) ||
        (IS(first - 1, CUE_GROUP, CUE_WHICH) && last[1].cue != CUE_KEY && !mention_is_character(first - 1) &&
         has_spare(wording, FIELD_TEXT)))
        return TRUE;
    gboolean is_a_name = g_ascii_isupper(*word->start) && first->linked && !first->definite &&
                         !modifies_a_noun(word) && has_spare(wording, FIELD_TEXT);
    gboolean is_alone = mention_is_break(first - 1) && mention_is_break(last + 1) && first->joined;

    gboolean may_be_figure =
        !phrase_has(word, names_a_figure) && (is_alone || IS(first - 1, CUE_MAKE, CUE_FUNCTION, CUE_KEY) ||
                                              (IS(last + 1, CUE_GROUP, CUE_KEY) && last[1].joined));
    return is_a_name || may_narrow(wording, first, last) ||
           (may_be_figure && !dataset_only_figure(wording->dataset) && has_spare(wording, FIELD_MEASURE));
}

static gboolean unknown_matters(const Wording *wording, const Mention *word)
{
    if (is_bare_object(word) || (word[-1].cue == CUE_TO && g_ascii_isupper(*word->start)))
        return TRUE;
    if (mention_is_character(word) && (!IS(word - 1, CUE_GROUP, CUE_WHICH) || clause_find(word, CUE_KEY)))
        return FALSE; /* a piece of a longer word */
    if (clause_has(word, picks_rows) && modifies_a_noun(word) && !clause_has(word, is_reckoning))
        return has_spare(wording, FIELD_TEXT);
    if (word[-1].cue != CUE_GROUP && names_the_subject(wording, word))
        return FALSE;
    if (clause_has(word, is_reckoning) ||
        (!clause_has(word, gives_own_order) && sentence_has(word, is_reckoning)))
        return matters_to_totals(wording, word);
    /* "Redact the customer names" orders something that no form does. */
    gboolean may_be_verb =
        mention_is_han(word) || (mention_is_break(word - 1) && !word->definite && !word->linked);
    gboolean is_beside_column =
        (word[1].field && word[1].exact) || (mention_is_han(word) && word[-1].field && word[-1].exact);
    return !word->told && may_be_verb && is_beside_column && !phrase_has(word, is_understood_object);
}

/* The sense of "last month" or "this summer" is the most days that it can mean. Data that fits in those is
 * taken to be of that time. */
static gboolean narrows(const Wording *wording, const Mention *m)
{
    GDate first, last;
    if (g_ascii_isdigit(*m->sense) && !clause_find(m, CUE_DROP) &&
        dataset_days(wording->dataset, &first, &last))
        return g_date_days_between(&first, &last) >= g_ascii_strtoll(m->sense, NULL, 10);
    return !mention_is_character(m) || mention_names_rows(m + 1) || IS(m - 1, CUE_DROP, CUE_ONLY) ||
           m[1].cue == CUE_NUMBER;
}

/* "The amount billed", or "earnings" where the one figure has a name that the vocabulary lacks. */
static gboolean means_the_figure(const Mention *m, const Dataset *dataset, gboolean is_cleaned)
{
    const Field *figure = dataset_only_figure(dataset);
    gboolean is_general = concept_is(m->concept, "amount") || concept_is(m->concept, "sales");
    if (concept_is(m->concept, "quantity"))
        return !clause_has(m, is_reckoning) ||
               (figure && !concept_is_kind(figure->head->concept, CONCEPT_MONEY));
    gboolean has_column = FALSE;
    clause_each (other, m)
        has_column |= mention_is_measure(other) && other->exact;
    if (figure && !has_column && (concept_is(m->concept, "fee") || is_general) &&
        concept_is_kind(figure->head->concept, CONCEPT_MONEY) && is_cleaned)
        return TRUE;
    return is_general &&
           (has_column || m[1].cue == CUE_DATA ||
            (figure && !concept_is_measure(figure->head->concept) && !clause_has(m, mention_picks_rows)));
}

/* "Table 2" and "the two shops" are idle, and "every 2 weeks" and "times 1.2" are not. */
static gboolean is_operative_number(const Mention *m)
{
    gboolean is_count = m->number >= 1 && m->number <= 12 && m->number == (int)m->number;
    return (!is_count && !*m->sense) || *m->end == '%' ||
           IS(m + 1, CUE_BOUND, CUE_UNIT, CUE_SHARE, CUE_OPERATOR) ||
           (m->number > 1 && !m->definite && m[-1].cue == CUE_GROUP && m[1].cue == CUE_KEY && *m[1].sense) ||
           (!*m->sense && IS(m - 1, CUE_COMPARE, CUE_OPERATOR, CUE_SYMBOL, CUE_EQUALS, CUE_NOUN)) ||
           IS(m - 1, CUE_RANK, CUE_EDGE, CUE_NARROW, CUE_WHEN);
}

static gboolean is_taken_elsewhere(const Wording *wording, const Field *field)
{
    mentions_each (m, wording->mentions)
        if ((m->cue == CUE_KEY && m->field == field) ||
            (m->used && m->cue == CUE_VALUE && json_object_get(m->values, field->name)))
            return TRUE;
    return FALSE;
}

/* A state that no row is in: "the amount paid" and "copies returned", as against "only paid orders". */
static gboolean only_describes(const Wording *wording, const Mention *m)
{
    if (clause_has(m, picks_rows))
        return m->cue == CUE_PLAIN && m[-1].cue == CUE_NOUN && m->joined;
    return (m[-1].cue == CUE_NOUN && m->joined) ||
           (wording->is_cleaned && !(m[1].joined && concept_is_kind(m[1].concept, CONCEPT_RECORD)));
}

static gboolean bears_on_data(const Mention *m)
{
    return m->field || mention_is_test(m) || mention_computes(m) || concept_is_measure(m->concept);
}

gboolean stray_is_harmless(const Wording *wording, const Mention *m)
{
    switch (m->cue) {
    case CUE_UNKNOWN:
        return !unknown_matters(wording, m);
    case CUE_NARROW:
        return !narrows(wording, m);
    case CUE_NOUN:
        if (m->field)
            return is_taken_elsewhere(wording, m->field) ||
                   (wording->is_cleaned && !clause_has(m, picks_rows));
        return concept_is_measure(m->concept) ? means_the_figure(m, wording->dataset, wording->is_cleaned)
                                              : !mention_is_test(m) || only_describes(wording, m);
    case CUE_DROP: /* "leave them out of the summary too" says again where a filter applies */
        return (clause_find(m, CUE_REPORT) || clause_find(m, CUE_SUMMARY) ||
                mention_means(m + 1, CUE_DATA, "results") || mention_means(m - 1, CUE_DATA, "results")) &&
               !clause_has(m, bears_on_data) && !IS(m + 1, CUE_UNKNOWN, CUE_NARROW, CUE_NOUN);
    case CUE_HARD: /* "East and West combined" */
        return g_str_equal(m->sense, "join") &&
               (m->told || sentence_find(m, CUE_VALUE) || m[-1].cue == CUE_DATA);
    case CUE_OPERATOR: /* "multiply them", where the dataset has done so */
        return *m->sense == '*' && dataset_main_measure(wording->dataset) &&
               dataset_main_measure(wording->dataset)->formula && !clause_find(m, CUE_NUMBER);
    case CUE_SYMBOL:
        return !(m[-1].field && m[1].field && g_str_equal(m->sense, "*"));
    case CUE_NOT:
        return !bears_on_data(m + 1) && !(mention_is_break(m + 1) && clause_has(m, bears_on_data));
    case CUE_NUMBER:
        return !is_operative_number(m);
    case CUE_COMPARE: /* "up to one total" */
        return m[1].cue != CUE_NUMBER || (*m[1].sense && m[2].cue == CUE_FUNCTION);
    case CUE_BOUND:
        return !IS(m - 1, CUE_NUMBER, CUE_DATE, CUE_UNIT, CUE_FUNCTION, CUE_KEY);
    case CUE_EDGE:
    case CUE_WHEN:
        return !IS(m + 1, CUE_PERIOD, CUE_KEY, CUE_NUMBER) && !(m[1].cue == CUE_NOUN && m[1].joined);
    case CUE_UNIT: /* "in euros" may ask for a conversion */
        return (!m->linked && !IS(m - 1, CUE_TO, CUE_NOUN, CUE_TIDY, CUE_INSTEAD)) ||
               (*m->sense && m[-1].cue != CUE_TO);
    case CUE_LANGUAGE:
        return language_from_code(m->sense) == wording->dataset->job->desk->language;
    case CUE_DECIMALS:
        return !*m->sense || m->number == 2;
    case CUE_PLAIN:
        return only_describes(wording, m);
    case CUE_DUPLICATE:
    case CUE_TIDY:
        return wording->is_cleaned;
    case CUE_CLEAN:
    case CUE_FILL:
        return *m->sense;
    default:
        return mention_is_break(m) || IS(m, CUE_MAKE, CUE_DATA, CUE_REPORT, CUE_SUMMARY, CUE_FORMAT, CUE_FILE,
                                         CUE_LIMIT, CUE_TO, CUE_BETWEEN, CUE_EQUALS, CUE_ONLY, CUE_KEEP,
                                         CUE_WHICH, CUE_APART, CUE_INSTEAD, CUE_LENGTH, CUE_EXAMPLE);
    }
}
