#include "tools/forms/scene.h"

static gboolean is_column(const Mention *m)
{
    return m->field && (m->exact || !concept_is_kind(m->concept, CONCEPT_RECORD));
}

static gboolean is_figure(const Mention *m)
{
    return concept_is_measure(m->concept) || (m->field && m->field->role == FIELD_MEASURE);
}

static gboolean stands_for_rows(const Mention *m)
{
    return (is_column(m) && !is_figure(m) && !m->told) || mention_means(m, CUE_DATA, "rows") || m->refers;
}

static gboolean names_a_group(const Mention *m)
{
    return m->cue == CUE_PERIOD || (m->exact && m->field && m->field->role == FIELD_TEXT);
}

/* A column such as "Out of hours", whose name alone picks rows. */
static gboolean is_flag(const Mention *m)
{
    return m->exact && m->field && m->field->role == FIELD_TEXT && json_object_size(m->field->values) <= 2 &&
           m[-1].cue != CUE_GROUP;
}

static gboolean groups(const Mention *m)
{
    return m->cue == CUE_PERIODIC ||
           (m->cue == CUE_GROUP &&
            ((is_column(m + 1) && !is_figure(m + 1)) || IS(m + 1, CUE_PERIOD, CUE_PERIODIC, CUE_GROUP) ||
             (IS(m + 1, CUE_UNKNOWN, CUE_DATA) && is_column(m + 2))));
}

static gboolean reckons(const Mention *m)
{
    return IS(m, CUE_FUNCTION, CUE_SHARE, CUE_CHANGE, CUE_SORT, CUE_RANK, CUE_WHICH, CUE_REPORT,
              CUE_DISTINCT);
}

static gboolean stands_by_itself(const Mention *m)
{
    gboolean is_arithmetic =
        IS(m, CUE_OPERATOR, CUE_SYMBOL, CUE_EQUALS) && (is_figure(m - 1) || is_figure(m + 1));
    return is_arithmetic || mention_means(m, CUE_HARD, "scale") ||
           IS(m, CUE_SUMMARY, CUE_CHART, CUE_SUGGEST, CUE_LIMIT, CUE_TREND, CUE_DECIMALS);
}

/* "We have no time", "a file that my wife keeps" and "没怎么交接" pick no rows. */
static gboolean orders_rows(const Mention *m)
{
    gboolean is_faint = m->told || m->cue == CUE_ONLY || mention_means(m, CUE_DROP, "lack");
    const Mention *object = m + 1 + (m[1].cue == CUE_MAKE);
    gboolean has_object =
        clause_has(m, mention_is_whole_test) || (m->cue == CUE_ONLY && clause_has(m, is_flag)) ||
        (m->cue != CUE_ONLY && clause_has(m, stands_for_rows)) || IS(object, CUE_NARROW, CUE_EDGE) ||
        (object->cue == CUE_NOUN && !is_figure(object)) || object->linked ||
        (object->cue == CUE_UNKNOWN && !mention_is_character(object) &&
         (m == mention_clause(m) || mention_names_rows(object + 1) ||
          (mention_is_break(object + 1) && !mention_is_character(m))));
    gboolean follows_its_rows = m[-1].cue != CUE_BORDER && mention_clause(m)[-1].cue == CUE_COMMA &&
                                clause_has(mention_clause(m) - 1, mention_is_test);
    gboolean needs_test =
        IS(m, CUE_KEEP, CUE_FILL) && !clause_find(m, CUE_ONLY) && (m->told || m != mention_clause(m));
    if (needs_test && !sentence_has(m, mention_is_test) && !sentence_find(m, CUE_EDGE))
        return FALSE;
    return !m->used && mention_picks_rows(m) && (!is_faint || has_object || follows_its_rows);
}

/* One such word makes an order of a clause that does not merely tell. */
static gboolean commands(const Mention *m)
{
    if (m->cue == CUE_GROUP)
        return groups(m) || (IS(m + 1, CUE_NOUN, CUE_UNKNOWN, CUE_NUMBER, CUE_REPORT) && !is_figure(m + 1) &&
                             (clause_has(m, is_figure) || m[1].cue == CUE_NOUN));
    if (m->cue == CUE_RANK && clause_find(m, CUE_VALUE) && clause_find(m, CUE_VALUE) < m &&
        !clause_find(m, CUE_NUMBER))
        return FALSE; /* "Kev says that jazz sells best" */
    if (IS(m, CUE_RANK, CUE_WHICH, CUE_DISTINCT))
        return clause_has(m, is_figure) || clause_has(m, is_column) ||
               IS(m + 1, CUE_NUMBER, CUE_PERIOD, CUE_NOUN);
    if (m->cue == CUE_MAKE)
        return !clause_find(m, CUE_TIDY) && !clause_find(m, CUE_ONLY) && !clause_find(m, CUE_DROP) &&
               !clause_find(m, CUE_NOT) && (is_column(m + 1) || clause_has(m, is_figure));
    return reckons(m) || groups(m) || IS(m, CUE_HARD, CUE_INSTEAD, CUE_LANGUAGE, CUE_APART);
}

/* The verb may be any word, as in "redact the names" and "cap amounts at 1000". */
static gboolean changes_cells(const Mention *m)
{
    gboolean is_verb = m->cue == CUE_UNKNOWN && m == mention_clause(m) && !mention_is_han(m) &&
                       is_column(m + 1) && !m[1].linked &&
                       (!m[1].joined || (m[2].cue == CUE_NUMBER && !m[2].span.year));
    return m->cue == CUE_CLEAN || (!m->told && (is_verb || IS(m, CUE_TIDY, CUE_EDGE)));
}

/* "The question is the total by month" is an order, and "this is our log of sales by day" is none. */
static gboolean tells_an_order(const Mention *first)
{
    gboolean has_group = clause_has(first, groups), has_reckoning = clause_has(first, reckons);
    gboolean is_of_file = clause_find(first, CUE_DATA) || clause_find(first, CUE_FILE);
    return has_reckoning ? has_group || (clause_has(first, is_figure) && !is_of_file)
                         : has_group && clause_has(first, is_figure) && !is_of_file;
}

static gboolean is_order(const Mention *first)
{
    if (mention_means(clause_find(first, CUE_NOT) ?: first, CUE_NOT, "care") &&
        !clause_has(first, mention_is_test))
        return clause_has(first, stands_by_itself); /* "I don't care about the money" */
    return clause_has(first, stands_by_itself) || clause_has(first, orders_rows) ||
           (first->told ? tells_an_order(first) : clause_has(first, commands));
}

static gboolean asks_for_totals(const Mention *m)
{
    return !m->used && (groups(m) || reckons(m));
}

static gboolean follows_an_order(const Mention *first)
{
    for (const Mention *m = first - 1; !IS(m, CUE_BORDER, CUE_END); m--)
        if (asks_for_totals(m) || orders_rows(m))
            return TRUE;
    return FALSE;
}

static gboolean is_comparison(const Mention *m)
{
    return m->cue == CUE_NUMBER && (m[-1].cue == CUE_COMPARE || m[1].cue == CUE_BOUND) &&
           clause_has(m, is_figure);
}

static gboolean may_go_on(const Mention *m)
{
    gboolean is_lone_word = m->cue == CUE_UNKNOWN && mention_is_break(m - 1) && mention_is_break(m + 1) &&
                            !mention_is_han(m) && m->joined && m[1].joined;
    gboolean is_named = (is_column(m) || is_figure(m)) && (m->exact || !clause_find(m, CUE_UNKNOWN));
    return is_named || mention_computes(m) || mention_is_test(m) || is_lone_word || m->cue == CUE_PERIOD ||
           (m->linked && m == mention_clause(m));
}

static gboolean has_verb(const Mention *m)
{
    return m->verb != NULL;
}

/* A clause with no order of its own may be the next item of one, or its condition. */
static gboolean qualifies_an_order(const Mention *first)
{
    if (clause_has(first, has_verb) ||
        (clause_has(first, mention_is_test) && sentence_has(first, orders_rows)))
        return TRUE;
    if (follows_an_order(first))
        return first->told ? clause_has(first, names_a_group) || clause_has(first, mention_is_test) ||
                                 clause_has(first, reckons)
                           : clause_has(first, may_go_on) || clause_find(first, CUE_NARROW);
    gboolean is_bare = TRUE; /* "revenue", "on weekends" */
    clause_each (m, first)
        is_bare &= mention_is_break(m) ||
                   ((is_column(m) || is_figure(m)) &&
                    (m->exact || m[1].cue != CUE_NOUN || m[1].field == m->field)) ||
                   IS(m, CUE_PERIOD, CUE_VALUE, CUE_DATE) || (m->cue == CUE_NARROW && m->linked);
    gboolean opens_order =
        !clause_find(first, CUE_RANK) && sentence_has(first, asks_for_totals) &&
        (clause_find(first, CUE_VALUE) || (first->linked && clause_has(first, mention_names_rows)));
    return (!first->told && (is_bare || clause_has(first, is_comparison))) || opens_order;
}

static int month_number(int year, int month)
{
    return year * 12 + month - 1;
}

/* Whether the dates in the clause, from its first to its last, take in all the rows. */
static gboolean dates_cover(const Dataset *dataset, const Mention *first)
{
    GDate from, to;
    if (!dataset_days(dataset, &from, &to))
        return TRUE;
    Span opening = first->span, closing = opening;
    clause_each (m, first)
        closing = m->cue == CUE_DATE ? m->span : closing;
    return month_number(opening.year ?: g_date_get_year(&from), opening.first_month ?: 1) <=
               month_number(g_date_get_year(&from), g_date_get_month(&from)) &&
           month_number(closing.year ?: g_date_get_year(&to), closing.last_month ?: 12) >=
               month_number(g_date_get_year(&to), g_date_get_month(&to));
}

/* Nobody mentions in passing a value that has far fewer rows than its fellows. */
static gboolean is_stray(const Dataset *dataset, const Mention *value)
{
    const Field *field = dataset_field(dataset, mention_column(value));
    const char *cell = json_string_value(json_array_get(json_object_get(value->values, field->name), 0));
    return json_int(field->values, cell) * (gint64)json_object_size(field->values) * 3 < dataset->table->rows;
}

/* "I look after the East region" may be meant as a filter, unless the request goes on to say so. */
static gboolean is_singled_out(const Wording *wording, const Mention *value)
{
    if (is_stray(wording->dataset, value))
        return TRUE;
    mentions_each (m, wording->mentions)
        if ((m != value && m->cue == CUE_VALUE &&
             (m->clause == value->clause || m->values == value->values)) ||
            (m->field && m[-1].cue == CUE_GROUP && json_object_get(value->values, m->field->name)))
            return FALSE;
    return !value->told || value->linked || is_column(value + 1) || is_column(value - 1) ||
           g_ascii_isupper(*value->start) || clause_find(value, CUE_NOT);
}

/* A heading may still pick rows, as "March 2025" and "weekend orders" do. */
static gboolean may_pick_rows(const Wording *wording, const Mention *m)
{
    const Mention *date = clause_find(m, CUE_DATE);
    if (date && IS(m, CUE_DATE, CUE_WHEN, CUE_BETWEEN, CUE_TO, CUE_BOUND))
        return !m->told && !dates_cover(wording->dataset, date);
    return m->cue == CUE_NARROW && !m->told && mention_names_rows(m + 1);
}

static void pass_clause(Wording *wording, Mention *first)
{
    clause_each (m, first) {
        if (m->cue == CUE_VALUE && is_singled_out(wording, m))
            *m =
                (Mention){m->start, m->end, "", CUE_NARROW, "", .sentence = m->sentence, .clause = m->clause};
        else if (!mention_is_break(m) && !may_pick_rows(wording, m))
            m->used = TRUE;
    }
    clause_each (m, first)
        if (m->used && !IS(m, CUE_UNKNOWN, CUE_BLANK, CUE_DUPLICATE, CUE_VALUE, CUE_CLEAN, CUE_SIGN))
            mention_silence(m);
}

/* "Total fees by species" says all that a report needs. */
static gboolean specifies(const Mention *first)
{
    gboolean is_reckoned = clause_find(first, CUE_FUNCTION) || clause_find(first, CUE_REPORT);
    return !first->used && clause_has(first, groups) &&
           (is_reckoned || (!first->told && clause_has(first, is_figure)));
}

static gboolean is_bound_figure(const Mention *m)
{
    return m->field && m->field->role == FIELD_MEASURE;
}

/* It opens its clause, or follows a verb that asks for it. */
static gboolean is_demanded(const Mention *m)
{
    const Mention *first = mention_clause(m);
    first += first->cue == CUE_AND;
    return m == first || (first->cue == CUE_MAKE && m - first <= 2) ||
           (mention_is_han(m) && m[-1].cue == CUE_MAKE) || is_bound_figure(m - 1) || is_bound_figure(m + 1);
}

static gboolean adds_to_totals(const Mention *m)
{
    switch (m->cue) {
    case CUE_GROUP:
        return !m->told && (groups(m) || (IS(m + 1, CUE_NOUN, CUE_UNKNOWN) &&
                                          (m == mention_clause(m) || mention_is_break(m - 1) ||
                                           clause_has(m, is_bound_figure))));
    case CUE_PERIODIC:
        return !m->told && (!m[1].joined || !IS(m + 1, CUE_UNKNOWN, CUE_NOUN) || m[1].field ||
                            (mention_is_break(m - 1) && m->joined && sentence_find(m, CUE_FUNCTION)));
    case CUE_WHICH:
        return !m->told && m[1].field && m[1].field->role == FIELD_TEXT && clause_find(m, CUE_RANK);
    case CUE_FUNCTION:
        return clause_has(m, is_bound_figure) ||
               (!m->told && !mention_is_character(m) && !g_str_equal(m->sense, "sum"));
    case CUE_RANK:
        return !m->told &&
               ((clause_has(m, names_a_group) && (m[1].cue != CUE_NUMBER || m[2].cue != CUE_PERIOD)) ||
                (m[1].cue == CUE_NUMBER && m[2].cue != CUE_PERIOD) || is_bound_figure(m + 1));
    case CUE_MAKE:
        return !m->told && m[1].exact && mention_is_break(m + 2);
    case CUE_INSTEAD:
        return clause_has(m, names_a_group) || clause_has(m, mention_is_test);
    case CUE_KEEP:
        return orders_rows(m) && sentence_has(m, mention_is_test);
    default:
        return stands_by_itself(m) || orders_rows(m) ||
               (!m->told && (IS(m, CUE_SORT, CUE_APART, CUE_LANGUAGE) ||
                             (IS(m, CUE_SHARE, CUE_CHANGE, CUE_HARD) && is_demanded(m))));
    }
}

static gboolean is_by_the_way(const Mention *m)
{
    if (IS(m - 1, CUE_GROUP, CUE_RANK, CUE_WHICH, CUE_NUMBER) || clause_has(m, mention_picks_rows))
        return FALSE;
    return m->cue == CUE_UNKNOWN
               ? !sentence_has(m, mention_picks_rows)
               : m->cue == CUE_NOUN && !m->exact && !is_bound_figure(m) && !mention_is_test(m);
}

static gboolean follows_a_report(const FormJob *job)
{
    json_each (report, job->earlier)
        if (json_object_get(json_object_get(report, "data"), "tables"))
            return TRUE;
    return FALSE;
}

/* Beside a clause that specifies the report, or once that is made, another counts only for what it adds in
 * the table's own terms. */
static void pass_surroundings(Wording *wording)
{
    gboolean is_specified = follows_a_report(wording->dataset->job);
    mentions_each (first, wording->mentions)
        is_specified |= first == mention_clause(first) && specifies(first);
    mentions_each (first, wording->mentions) {
        if (!is_specified || first != mention_clause(first) || specifies(first))
            continue;
        if (!clause_has(first, adds_to_totals) && !qualifies_an_order(first))
            pass_clause(wording, first);
        clause_each (m, first)
            if (is_by_the_way(m) && !follows_an_order(first) && !clause_has(m, stands_by_itself))
                mention_silence(m);
    }
}

/* "The 2024 ledger" picks no rows where all are of 2024. */
static void pass_idle_dates(const Wording *wording)
{
    mentions_each (m, wording->mentions) {
        gboolean is_alone = m->cue == CUE_DATE && clause_find(m, CUE_DATE) == m &&
                            !IS(m - 1, CUE_WHEN, CUE_COMPARE, CUE_DROP, CUE_NOT, CUE_TO, CUE_BETWEEN) &&
                            !IS(m + 1, CUE_BOUND, CUE_DROP) && !m->span.day;
        for (const Mention *next = m + 1; is_alone && !IS(next, CUE_END, CUE_BORDER); next++)
            is_alone = next->cue != CUE_DATE;
        if (is_alone && dataset_main_date(wording->dataset) && dates_cover(wording->dataset, m))
            mention_silence(m);
    }
}

void scene_pass(Wording *wording)
{
    pass_idle_dates(wording);
    mentions_each (first, wording->mentions)
        if (first == mention_clause(first) && !is_order(first) && !qualifies_an_order(first) &&
            (wording->is_cleaned || !clause_has(first, changes_cells)))
            pass_clause(wording, first);
    if (wording->is_cleaned)
        pass_surroundings(wording);
}
