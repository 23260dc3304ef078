#include "tools/forms/keys.h"

enum {
    FEW_KINDS = 12
};

gboolean mention_is_measure(const Mention *m)
{
    return m->cue == CUE_NOUN && m->field && m->field->role == FIELD_MEASURE;
}

gboolean mention_crosses(const Mention *m)
{
    return mention_means(m, CUE_REPORT, "cross");
}

Mention *mention_beside(Mention *m, int step)
{
    do
        m += step;
    while (!mention_is_break(m) && (m->used || m->cue == CUE_DISTINCT));
    return m;
}

json_t *key_group(const Mention *key)
{
    return json_pack("{ss ss*}", "column", key->field->name, "period", *key->sense ? key->sense : NULL);
}

static gboolean is_record(const Mention *m)
{
    return mention_means(m, CUE_DATA, "rows") ||
           (m->cue == CUE_NOUN && concept_is_kind(m->concept, CONCEPT_RECORD) && !(m->exact && m->field));
}

/* In "order amount" and "product category" the last noun is the one that counts. */
static void pass_modifiers(Wording *wording)
{
    mentions_each (m, wording->mentions) {
        const Mention *head = m + 1;
        if (m->used || m->cue != CUE_NOUN || head->cue != CUE_NOUN || !head->joined || head->used)
            continue;
        gboolean vague =
            !head->exact && (concept_is(head->concept, "amount") ||
                             (m->exact && !head->field &&
                              (concept_is_measure(head->concept) || concept_is(head->concept, "category"))) ||
                             concept_is_kind(head->concept, CONCEPT_PART));
        gboolean is_participle = (mention_is_measure(m) || m[-1].cue == CUE_GROUP) && m->field &&
                                 head->field && head->field->role == FIELD_DATE &&
                                 !concept_is(head->concept, "date"); /* "boxes shipped" */
        if (is_participle || (vague && m->field && !m->weak && (mention_is_measure(m) || !head->field) &&
                              !(concept_is(head->concept, "type") && head->field) && !is_record(m))) {
            m[1].used = TRUE;
        } else if (!mention_is_measure(head) && head->field && m->field && m->field != head->field &&
                   mention_is_han(m) && concept_is_kind(m->concept, CONCEPT_THING) && !is_record(head) &&
                   !concept_is(head->concept, "category") && !concept_is(head->concept, "type")) {
            wording_doubt(wording, head); /* one thing or two? */
        } else if (mention_is_measure(head)
                       ? is_record(m) || concept_is(m->concept, "sales") || m->field == head->field ||
                             (head->field->formula && mention_is_measure(m))
                       : !is_record(head) && (m->field || !concept_is_measure(m->concept) ||
                                              concept_is(m->concept, "sales"))) {
            gboolean is_group =
                m[-1].cue == CUE_GROUP && m->exact && !head->exact && !concept_is(head->concept, "category");
            m->used =
                !is_group && (m[-1].cue != CUE_FUNCTION || !mention_is_han(m) || !mention_is_measure(m));
            m[1].used = is_group && !mention_is_measure(head) &&
                        (mention_is_character(head) ||
                         (!head->field && (!m->concept || concept_is(m->concept, "venue"))));
        }
    }
}

static gboolean is_introduced(Mention *m)
{
    const Mention *before = mention_beside(m, -1);
    return before->cue == CUE_GROUP || m->cue == CUE_PERIODIC;
}

static gboolean can_be_counted(Mention *m)
{
    return (m->cue == CUE_NOUN || is_record(m)) && !is_introduced(m);
}

static gboolean names_the_rows(const Wording *wording, const Mention *noun)
{
    g_autofree char *files = json_join(wording->dataset->files, " ");
    g_autoptr(Mentions) words = mentions_cut(g_strdelimit(files, "./", ' '), NULL, NULL);
    mentions_each (word, words)
        if (word->concept == noun->concept)
            return TRUE;
    /* A table whose ids or names belong to nothing else is a list of them. */
    fields_each (field, wording->dataset)
        if (concept_is(field->head->concept, "name"))
            return TRUE;
    return FALSE;
}

static gboolean has_period(const Mention *member)
{
    clause_each (m, member)
        if (m->cue == CUE_KEY && *m->sense)
            return TRUE;
    return FALSE;
}

/* "How many customers" counts the different values of a column. "How many returns" counts rows though a
 * column of dates has that name, and so does "how many bikes each month" where there are only a few kinds. */
static gboolean counts_values(const Dataset *dataset, const Mention *noun)
{
    if (!noun->field || noun->weak || mention_is_measure(noun))
        return FALSE;
    if (noun->field->role == FIELD_DATE)
        return concept_is(noun->concept, "date");
    gboolean is_over_time =
        clause_find(noun, CUE_PERIOD) || clause_find(noun, CUE_PERIODIC) || has_period(noun);
    gint64 kinds = noun->field->column->distinct;
    return !is_over_time || clause_find(noun, CUE_DISTINCT) || kinds > FEW_KINDS ||
           kinds * FEW_KINDS > dataset->table->rows;
}

/* "The number of tickets" adds up a column "Tickets", and "the number of gifts" counts the rows of "Gift". */
static gboolean is_a_tally(const Mention *noun)
{
    if (!mention_is_measure(noun) || noun->weak || !noun->field->adds_up ||
        concept_is_kind(noun->concept, CONCEPT_MONEY))
        return FALSE;
    const Column *column = noun->field->column;
    return !column || concept_is_kind(noun->concept, CONCEPT_QUANTITY) ||
           (!noun->field->is_money && (column->type == COLUMN_INTEGER || !noun->concept));
}

static void count_noun(Wording *wording, Mention *count, Mention *noun)
{
    gboolean adds = is_a_tally(noun);
    gboolean sold = concept_is(noun->concept, "product") &&
                    dataset_find(wording->dataset, FIELD_MEASURE, "quantity") &&
                    !clause_find(count, CUE_DISTINCT);
    if (adds) {
        count->sense = "sum";
        count->field = NULL;
        return;
    }
    count->field = counts_values(wording->dataset, noun) ? noun->field : NULL;
    noun->used = !sold;
    if (sold) /* "how many items" may mean units or kinds, so both are given */
        noun->field = dataset_find(wording->dataset, FIELD_MEASURE, "quantity");
    else if (!noun->field && !is_record(noun) && !concept_is(noun->concept, "sales") &&
             !(wording->is_cleaned && !concept_is(noun->concept, "customer")) &&
             !names_the_rows(wording, noun))
        wording_doubt(wording, noun);
}

/* "案件数量" counts rows where the table has only money in it. */
static gboolean is_number_of_rows(const Dataset *dataset, const Mention *m)
{
    gboolean has_quantities = FALSE;
    fields_each (field, dataset)
        has_quantities |= field->adds_up && !field->is_money;
    return m->cue == CUE_NOUN && !m->field && !has_quantities && concept_is(m->concept, "quantity") &&
           (strstr(m->key, "数") || strstr(m->key, "多 少") || g_str_equal(m->key, "volume"));
}

/* The figure 套数, for "多少套". */
static const Field *figure_counted_in(const Dataset *dataset, const Mention *count)
{
    const char *unit = g_str_has_suffix(count->key, "多 少") ? count->end : g_utf8_prev_char(count->end);
    fields_each (field, dataset)
        if (field->adds_up && mention_is_han(count) && strstr(count->key, "多 少") &&
            g_utf8_strchr(field->name, -1, g_utf8_get_char(unit)) && (!field->is_money || unit == count->end))
            return field;
    return NULL;
}

static void read_count(Wording *wording, Mention *count)
{
    Mention *before = count - 1;
    Mention *after = mention_beside(count, 1);
    if (figure_counted_in(wording->dataset, count)) {
        count->field = figure_counted_in(wording->dataset, count);
        count->cue = CUE_NOUN;
        return;
    }
    /* "收入总数" is a sum of money, while "销售总数" counts sales. */
    if (g_str_equal(count->key, "总 数") && mention_is_measure(before) &&
        !g_str_equal(before->key, "销 售")) {
        count->sense = "sum";
        count->field = NULL;
        return;
    }
    gboolean follows = count->joined && can_be_counted(before) &&
                       (!mention_is_measure(before) || concept_is(before->concept, "sales"));
    if (g_str_equal(count->key, "数") && !count->field &&
        !(count->joined && IS(before, CUE_NOUN, CUE_UNKNOWN, CUE_DATA))) {
        count->used = TRUE; /* "年度数" and "两个口径的数" are just figures */
        return;
    }
    gboolean of_quantity = count->field && count->field->role == FIELD_MEASURE;
    if (of_quantity && !(follows && !concept_is(before->concept, "product") && !mention_is_measure(before)) &&
        after->cue != CUE_NOUN) {
        count->cue = CUE_NOUN; /* "数量" and "count" may be the column */
        return;
    }
    count->field = NULL;
    if (follows && (mention_is_han(count) || !can_be_counted(after)))
        count_noun(wording, count, before);
    else if (can_be_counted(after))
        count_noun(wording, count, after);
}

/* A date column that the instruction names, else the main one. */
static const Field *date_field(const Wording *wording, const Mention *period)
{
    const Field *named = NULL;
    mentions_each (m, wording->mentions)
        if (m->field && m->field->role == FIELD_DATE && m->cue == CUE_NOUN && !m->used &&
            !(m->weak && concept_is(m->concept, "order")) && (!named || m->clause == period->clause))
            named = m->field;
    return named ? named : dataset_main_date(wording->dataset);
}

static void make_key(Mention *m, const Field *field, const char *period)
{
    m->cued = is_introduced(m);
    m->cue = CUE_KEY;
    m->field = field;
    m->sense = period;
}

static void read_period(Wording *wording, Mention *m)
{
    /* "Average monthly sales" is an average of totals. */
    if (m->cue == CUE_PERIODIC && mention_means(m - 1, CUE_FUNCTION, "mean"))
        wording_doubt(wording, m);
    const Field *date = date_field(wording, m);
    const Field *labels = NULL;
    fields_each (field, wording->dataset)
        if (field->role == FIELD_TEXT && mention_means(field->head, CUE_PERIOD, m->sense))
            labels = field;
    if (m->field && m->field->role == FIELD_MEASURE && !is_introduced(m))
        m->cue = CUE_NOUN; /* a column of days */
    else if (date)
        make_key(m, date, m->sense);
    else if (labels)
        make_key(m, labels, "");
}

static gboolean is_ranked(const Mention *m)
{
    return clause_find(m, CUE_RANK) || clause_find(m, CUE_WHICH) || clause_find(m, CUE_SORT);
}

static gboolean has_cued_key(const Mention *member)
{
    for (int step = -1; step <= 1; step += 2)
        for (const Mention *m = member + step; !mention_is_break(m); m += step)
            if (IS(m, CUE_GROUP, CUE_PERIODIC) || (m->cue == CUE_KEY && m->cued))
                return TRUE;
    return FALSE;
}

static const Mention *function_near(const Mention *member)
{
    for (int step = -1; step <= 1; step += 2)
        for (const Mention *m = member; !mention_is_break(m); m += step)
            if (m->cue == CUE_FUNCTION)
                return m;
    return NULL;
}

static void read_dimension(Wording *wording, Mention *m)
{
    gboolean introduced = is_introduced(m);
    if (concept_is_measure(m->field->head->concept) && !introduced)
        return; /* numbers that could not be read */
    if (m->field->role == FIELD_DATE) {
        m->used = has_period(m) || !introduced || m->weak;
        if (!m->used)
            make_key(m, m->field, "day");
    } else if (m->field->role == FIELD_ID && !introduced && !is_ranked(m) && !is_record(m) &&
               m[-2].cue != CUE_KEY) {
        m->used = TRUE; /* a group for every row is never what a passing mention asks for */
    } else if (is_record(m) || (m->field->role == FIELD_ID && concept_is_kind(m->concept, CONCEPT_RECORD))) {
        gboolean listed =
            is_ranked(m) &&
            (m[-1].cue == CUE_NUMBER ? m[-1].number > 1 : m[-1].cue == CUE_RANK && m[-2].cue == CUE_NUMBER);
        if ((introduced && !clause_find(m, CUE_RANK) && !clause_find(m, CUE_SORT)) || listed)
            make_key(m, m->field, "");
    } else if (!introduced && has_cued_key(m) && !sentence_has(m, mention_crosses) &&
               (!is_ranked(m) || (m[1].joined && mention_is_measure(m + 1) && !mention_is_han(m))) &&
               !(mention_is_break(m - 1) && m[-2].cue == CUE_KEY)) {
        /* "The salary of employees by department" has one group. Where that is unclear, both are given. */
        m->used = m->concept && m->concept->kind != CONCEPT_STATE && !(m->exact && mention_is_han(m));
        if (!m->used && m->exact && !concept_is_kind(m->concept, CONCEPT_STATE))
            make_key(m, m->field, "");
    } else {
        /* "The average per customer by region" is an average of the customers' totals. */
        const Mention *function = function_near(m);
        if (mention_means(m - 1, CUE_GROUP, "each") && mention_means(m + 1, CUE_GROUP, "") && function &&
            g_str_equal(function->sense, "mean"))
            wording_doubt(wording, m);
        make_key(m, m->field, "");
    }
}

/* "The average per order" is the plain average only where each order is one row. */
static void pass_per_record(Wording *wording, Mention *m)
{
    const Mention *function = function_near(m);
    gboolean averaged = function && g_str_equal(function->sense, "mean") &&
                        (mention_means(m - 1, CUE_GROUP, "each") || function + 1 == m);
    averaged |= m == function && concept_is(m->concept, "order"); /* 客单价 */
    const Dataset *dataset = wording->dataset;
    gboolean is_serial = averaged && m->field && m->field->role == FIELD_ID &&
                         dataset_repeats(dataset, m->field) <= dataset_duplicates(dataset);
    if (!(is_record(m) || is_serial || (averaged && m == function)) ||
        !(averaged || (m[-1].cue == CUE_GROUP && !m->field)))
        return;
    m->used = m != function;
    m[-1].used |= m[-1].cue == CUE_GROUP && m != function;
    if (m->field && !m->weak && dataset_repeats(dataset, m->field) > dataset_duplicates(dataset))
        wording_doubt(wording, m);
}

/* "Admissions per month" counts rows, though the column that numbers them is called Admission. */
static void read_serials(const Wording *wording)
{
    const Dataset *dataset = wording->dataset;
    mentions_each (m, wording->mentions)
        if (!m->used && m->cue == CUE_NOUN && m->field && m->field->role == FIELD_ID && m->exact &&
            m->field->parts->first[1].cue == CUE_BORDER && !concept_is(m->concept, "id") && !is_ranked(m) &&
            dataset_repeats(dataset, m->field) <= dataset_duplicates(dataset)) {
            m->exact = FALSE;
            m->concept = words_concept("record");
        }
}

/* "各项费用" asks for groups and names none. With one figure, it cannot mean each of the figures. */
static void doubt_empty_groups(Wording *wording)
{
    mentions_each (m, wording->mentions) {
        if (m->used || !mention_means(m, CUE_GROUP, "each") || !mention_is_han(m) || m[-1].cue == CUE_KEY)
            continue;
        if (mention_is_measure(m + 1) && !m[1].joined && dataset_only_figure(wording->dataset) &&
            g_utf8_strchr("项类种", -1, g_utf8_get_char(m->end)))
            wording_doubt(wording, m);
    }
}

void keys_read(Wording *wording)
{
    read_serials(wording);
    doubt_empty_groups(wording);
    mentions_each (m, wording->mentions)
        if (!m->used)
            pass_per_record(wording, m);
    pass_modifiers(wording);
    mentions_each (m, wording->mentions) {
        if (!m->used && ((m->cue == CUE_DISTINCT && m[1].cue == CUE_NOUN && !clause_find(m, CUE_FUNCTION)) ||
                         is_number_of_rows(wording->dataset, m)))
            *m = (Mention){m->start,           m->end, m->key, CUE_FUNCTION, "count", .sentence = m->sentence,
                           .clause = m->clause};
        if (!m->used && mention_means(m, CUE_FUNCTION, "count"))
            read_count(wording, m);
        else if (!m->used && IS(m, CUE_PERIOD, CUE_PERIODIC))
            read_period(wording, m);
    }
    mentions_each (m, wording->mentions) {
        if (m->used || m->cue != CUE_NOUN)
            continue;
        if (m->field && m->field->role != FIELD_MEASURE)
            read_dimension(wording, m);
        else if (m->field && is_introduced(m) && !is_ranked(m) && !m->field->adds_up)
            make_key(m, m->field, ""); /* by age, by rating */
        else if (m->field && is_introduced(m) &&
                 (m->field->formula || (!m->joined && mention_means(m - 1, CUE_GROUP, "each")) ||
                  (mention_is_han(m) && !mention_means(function_near(m) ?: m, CUE_FUNCTION, "count"))))
            continue; /* "按金额汇总" says what to add up */
        else if (!is_record(m) && (is_introduced(m) ? !m->field || !is_ranked(m) : !m->field && is_ranked(m)))
            wording_doubt(wording, m);
    }
}
