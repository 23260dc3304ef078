#include "tools/forms/layout.h"

#include "tools/forms/conditions.h"
#include "tools/forms/filters.h"
#include "tools/forms/formulas.h"
#include "tools/forms/keys.h"
#include "tools/forms/measures.h"
#include "tools/forms/ranking.h"

enum {
    MOST_USUAL = 3,
    MOST_KINDS = 40
};

typedef struct {
    Wording *wording;
    json_t *tables;
    json_t *pending; /* the measures of the phrases just before, which had no groups */
} Layout;

static json_t *member(const json_t *table, const char *name)
{
    return json_object_get(table, name);
}

static json_t *last_table(const Layout *layout)
{
    return json_array_get(layout->tables, json_array_size(layout->tables) - 1);
}

static json_t *add_table(Layout *layout, const Mention *first)
{
    json_t *table =
        json_pack("{s[] s[] s[] si}", "filters", "groups", "measures", "sentence", (int)first->sentence);
    json_array_append_new(layout->tables, table);
    return table;
}

static json_t *groups_in(Mention *first)
{
    json_t *groups = json_array();
    for (Mention *m = first; !mention_is_break(m); m++) {
        g_autoptr(json_t) group = m->cue == CUE_KEY ? json_pack("[o]", key_group(m)) : NULL;
        measures_extend(groups, group);
    }
    return groups;
}

/* A word that could be the figure or the thing to count, and that nothing has read. */
static gboolean has_strange_word(const Mention *first)
{
    for (const Mention *m = first; !mention_is_break(m); m++)
        if ((IS(m, CUE_UNKNOWN, CUE_NOUN) || (m->cue == CUE_DATA && m->used)) && !m->field &&
            !mention_is_character(m))
            return TRUE;
    return FALSE;
}

/* The second of a sentence's two groups, alone after a comma: "for each tier, month by month". */
static gboolean is_afterthought(const Mention *first)
{
    const Mention *start = first;
    while (!IS(start - 1, CUE_END, CUE_BORDER))
        start--;
    guint keys = 0;
    for (const Mention *m = start; !IS(m, CUE_END, CUE_BORDER); m++) {
        keys += m->cue == CUE_KEY;
        gboolean is_own = m >= first && m < phrase_end((Mention *)first);
        if (is_own ? mention_is_measure(m) || IS(m, CUE_FUNCTION, CUE_REPORT, CUE_RANK, CUE_WHICH) ||
                         concept_is_kind(m->concept, CONCEPT_RECORD)
                   : m->cue == CUE_APART)
            return FALSE;
    }
    return mention_means(first - 1, CUE_COMMA, "") && keys == 2 && !has_strange_word(first);
}

/* "by month and region" is one table, while "by month and by region" is two. */
static gboolean continues_groups(const Mention *first)
{
    const Mention *before = first - 1;
    while (IS(before, CUE_AND, CUE_COMMA))
        before--;
    /* "按季度、分片区汇总" has one verb, and means both at once. */
    gboolean shares_verb = first->cue == CUE_GROUP && mention_means(first - 1, CUE_COMMA, "list");
    gboolean is_listed =
        shares_verb || mention_means(first, CUE_GROUP, "within") || (first->cue == CUE_KEY && !first->cued);
    return is_afterthought(first) ||
           (is_listed && before->cue == CUE_KEY && !sentence_find(first, CUE_APART));
}

static gboolean are_among(const json_t *groups, const json_t *table)
{
    g_autoptr(json_t) all = json_copy(member(table, "groups"));
    measures_extend(all, groups);
    return json_equal(all, member(table, "groups"));
}

static json_t *replace_in_table(Layout *layout, Mention *first, json_t *groups, const json_t *measures)
{
    json_t *table = last_table(layout);
    if (json_array_size(layout->tables) > 1 && json_array_size(groups) + json_array_size(measures))
        wording_doubt(layout->wording, sentence_find(first, CUE_INSTEAD));
    if (json_array_size(groups))
        json_object_set(table, "groups", groups);
    if (json_array_size(measures) && first[-1].cue != CUE_AND)
        json_array_clear(member(table, "measures"));
    return table;
}

static json_t *table_for(Layout *layout, Mention *first, json_t *groups, const json_t *measures)
{
    json_t *table = last_table(layout);
    gboolean is_second_axis = json_array_size(groups) == 1 && json_array_size(member(table, "groups")) == 1 &&
                              json_int(table, "sentence") == first->sentence &&
                              sentence_has(first, mention_crosses);
    gboolean continues = is_second_axis || continues_groups(first);
    if (sentence_find(first, CUE_INSTEAD) && !continues)
        return replace_in_table(layout, first, groups, measures);
    gboolean repeats =
        are_among(groups, table) &&
        (ranking_sorts_only(first) || (json_equal(groups, member(table, "groups")) && !ranking_cuts(first)));
    if (json_array_size(groups) && json_array_size(member(table, "groups")) && !continues && !repeats) {
        table = add_table(layout, first);
    } else if (!json_array_size(groups) && ranking_cuts(first) && first[-1].cue == CUE_AND &&
               !clause_find(first, CUE_ONLY)) {
        json_array_append_new(layout->tables, table = json_deep_copy(table));
    }
    if (!json_array_size(member(table, "groups")))
        json_object_set_new(table, "sentence", json_integer(first->sentence));
    gboolean has_bare_key = FALSE;
    for (const Mention *m = first; !mention_is_break(m); m++)
        has_bare_key |= m->cue == CUE_KEY && !m->cued && !*m->sense && !clause_find(m, CUE_RANK);
    if (continues || has_bare_key)
        json_object_set_new(table, "margins", json_true());
    measures_extend(member(table, "groups"), groups);
    return table;
}

static void read_phrase(Layout *layout, Mention *first)
{
    ranking_read_extremes(first);
    g_autoptr(json_t) groups = groups_in(first);
    g_autoptr(json_t) measures = measures_read(layout->wording, first);
    if (!json_array_size(groups) && json_array_size(measures) &&
        json_array_size(member(last_table(layout), "measures")))
        ranking_add_compared_period(layout->wording, first, groups);
    json_t *table = table_for(layout, first, groups, measures);
    if (json_array_size(member(table, "groups")) && json_int(table, "sentence") == first->sentence &&
        has_strange_word(first))
        json_object_set_new(table, "worded", json_true());
    gboolean ranked = ranking_read(layout->wording, first, table);
    if (ranked && json_array_size(measures)) {
        measures_extend(measures, member(table, "measures"));
        json_object_set(table, "measures", measures);
    }
    measures_extend(member(table, "measures"), measures);
    if (json_array_size(groups) && json_array_size(measures) && !ranked && first->cue != CUE_KEY &&
        first->cue != CUE_GROUP)
        measures_extend(member(table, "measures"), layout->pending);
    if (json_array_size(groups) || phrase_end(first)->cue == CUE_END)
        json_array_clear(layout->pending);
    else
        measures_extend(layout->pending, measures);
}

/* Words that were not read may have asked for the main figure or a count, so a report gives both. */
static void add_fallback(const Layout *layout, json_t *table)
{
    g_autoptr(json_t) usual = measures_usual(layout->wording->dataset);
    if (json_flag(table, "worded") && layout->wording->is_cleaned &&
        json_array_size(member(table, "measures")))
        measures_extend(member(table, "measures"), usual);
}

/* In "revenue by month and by region" the second table has the first one's measures. With words or a sentence
 * of its own, as in "then repairs per month", it may want the main figure or a count instead, so it gets
 * those too. */
static void share_measures(const Layout *layout)
{
    json_each (table, layout->tables) {
        json_t *measures = member(table, "measures");
        const json_t *before = json_array_get(layout->tables, table_index - 1);
        if (json_array_size(measures))
            continue;
        const json_t *shared = member(before, "measures");
        json_each (other, layout->tables)
            shared = json_array_size(shared) ? shared : member(other, "measures");
        g_autoptr(json_t) usual = json_array_size(shared) ? measures_usual(layout->wording->dataset) : NULL;
        measures_extend(measures, json_flag(table, "worded") ? usual : NULL);
        measures_extend(measures, shared);
        if (before && json_int(before, "sentence") != json_int(table, "sentence"))
            measures_extend(measures, usual);
    }
}

static gboolean is_computed(const Mention *m)
{
    return !m->used && (mention_is_measure(m) || m->cue == CUE_FUNCTION);
}

/* Whether the condition is about one measure of several, or is the numerator of a share. */
static gboolean is_partial(const Condition *condition)
{
    Mention *first = condition->first;
    while (!mention_is_break(first - 1))
        first--;
    gboolean computes = FALSE;
    gboolean is_keyed = FALSE;
    for (const Mention *m = first; !mention_is_break(m); m++) {
        if (m->cue == CUE_SHARE && condition->ruling == RULING_NONE && condition->field->role != FIELD_DATE)
            return TRUE;
        is_keyed |= m->cue == CUE_KEY;
        computes |= is_computed(m) && (m > condition->last || mention_means(m, CUE_FUNCTION, "count"));
    }
    for (const Mention *m = phrase_end(first);
         is_keyed && !condition->verb && condition->field->role != FIELD_DATE && !IS(m, CUE_END, CUE_BORDER);
         m++)
        if (is_computed(m) && (m[1].cue == CUE_GROUP || IS(m - 1, CUE_GROUP, CUE_KEY)))
            return TRUE;
    for (const Mention *m = first - 1; computes && !condition->verb && !IS(m, CUE_END, CUE_BORDER); m--)
        if (is_computed(m) && !g_str_equal(m->sense, "any"))
            return TRUE;
    return FALSE;
}

static gboolean has_other_key(const Condition *condition)
{
    clause_each (m, condition->first)
        if (m->cue == CUE_KEY && (m->cued || m->field != condition->field))
            return TRUE;
    return FALSE;
}

/* A condition holds for the tables of its own sentence, or for all if that has none. */
static void apply_condition(Layout *layout, const Condition *condition)
{
    if (condition_is_reassurance(condition) || condition_is_remark(condition) ||
        (!condition->field && condition->ruling != RULING_FILL))
        return;
    gboolean unclear = condition->ruling == RULING_FILL ||
                       (condition->ruling == RULING_KEEP && condition->field->role != FIELD_DATE);
    if (unclear || is_partial(condition) || sentence_find(condition->first, CUE_INSTEAD)) {
        wording_doubt(layout->wording, condition->first);
        return;
    }
    gboolean local = FALSE;
    json_each (table, layout->tables)
        local |= json_int(table, "sentence") == condition->first->sentence && has_other_key(condition);
    json_each (table, layout->tables)
        if (!local || json_int(table, "sentence") == condition->first->sentence)
            condition_add_filter(condition, member(table, "filters"));
}

/* "East and West sales" and "2024 against 2025" want them apart as well as together. */
static void split_by_values(json_t *table)
{
    json_each (filter, member(table, "filters")) {
        const json_t *values = member(filter, "values");
        const char *last_day = json_string_value(json_array_get(values, 1));
        gboolean periods = json_text_is(filter, "test", "between") && json_array_size(values) > 2 &&
                           strlen(last_day) == strlen("YYYY-MM-DD");
        gboolean wanted = json_text_is(filter, "action", "keep") && !json_int(table, "top") &&
                          (periods || (json_text_is(filter, "test", "is") && last_day));
        json_each (group, member(table, "groups"))
            wanted &= !json_equal(member(group, "column"), member(filter, "column"));
        if (!wanted)
            continue;
        const char *period = !periods ? NULL
                             : g_str_has_suffix(last_day, "-12-31") &&
                                     g_str_has_suffix(json_string_value(json_array_get(values, 0)), "-01-01")
                                 ? "year"
                                 : "month";
        json_array_append_new(member(table, "groups"),
                              json_pack("{sO ss*}", "column", member(filter, "column"), "period", period));
        json_object_set_new(table, "margins", json_true());
    }
}

/* "2025 sales" picks no rows where all are of 2025, and so leaves those without a date in. */
static void drop_idle_dates(const Dataset *dataset, json_t *filters)
{
    for (gsize i = json_array_size(filters); i-- > 0;) {
        const json_t *filter = json_array_get(filters, i);
        const Field *field = dataset_field(dataset, json_text(filter, "column"));
        g_autofree char *removes = field->role == FIELD_DATE && json_text_is(filter, "test", "between")
                                       ? filter_removes(dataset, filter, NULL)
                                       : NULL;
        g_autoptr(json_t) found =
            removes ? dataset_query(dataset, 1, NULL, "SELECT 1 FROM %s WHERE %s IS NOT NULL AND %s LIMIT 1",
                                    dataset->from->str, field->sql, removes)
                    : NULL;
        if (found && !result_cell(found, 0, 0))
            json_array_remove(filters, i);
    }
}

/* Periods and numbers have an order of their own, and names do not. */
static void put_largest_first(const Dataset *dataset, json_t *table)
{
    const json_t *groups = member(table, "groups");
    const Field *field = dataset_field(dataset, json_text(json_array_get(groups, 0), "column"));
    if (json_array_size(groups) == 1 && json_object_size(field->values) && field->head->cue != CUE_PERIOD &&
        !json_text(table, "order"))
        json_set_text(table, "order", "largest");
}

/* In "flats whose rooms are even" the column is put to a test that no condition has taken. */
static void doubt_unread_tests(Wording *wording)
{
    mentions_each (m, wording->mentions)
        if (m->tested && !m->used && m->field && m->field->column && !clause_find(m, CUE_RANK))
            wording_doubt(wording, m);
}

json_t *layout_read(Wording *wording)
{
    json_t *computed = formulas_read(wording);
    g_autoptr(GArray) conditions = conditions_read(wording);
    doubt_unread_tests(wording);
    keys_read(wording);
    g_autoptr(json_t) pending = json_array();
    Layout layout = {wording, json_array(), pending};
    add_table(&layout, wording->mentions->first);
    for (Mention *m = wording->mentions->first; m->cue != CUE_BORDER; m = phrase_end(m) + 1)
        read_phrase(&layout, m);
    share_measures(&layout);
    for (guint i = 0; i < conditions->len; i++)
        apply_condition(&layout, &g_array_index(conditions, Condition, i));
    json_each (table, layout.tables) {
        split_by_values(table);
        drop_idle_dates(wording->dataset, member(table, "filters"));
        if (!table_index && !json_text(table, "order"))
            measures_order(wording, member(table, "measures"));
        add_fallback(&layout, table);
        put_largest_first(wording->dataset, table);
        json_object_del(table, "sentence");
        json_object_del(table, "worded");
    }
    json_t *form = json_pack("{so so}", "computed", computed, "tables", layout.tables);
    mentions_each (m, wording->mentions)
        if (mention_means(m, CUE_DECIMALS, "stated") && (m->used = m->number <= 6))
            json_object_set_new(form, "decimals", json_integer((json_int_t)m->number));
    return form;
}

json_t *layout_usual_groups(const Dataset *dataset)
{
    json_t *groups = json_array();
    const Field *date = dataset_main_date(dataset);
    if (date && date->column->minimum) {
        gboolean one_month = json_array_size(dataset->files) == 1 &&
                             !strncmp(date->column->minimum, date->column->maximum, strlen("YYYY-MM"));
        json_array_append_new(
            groups, json_pack("{ss ss}", "column", date->name, "period", one_month ? "day" : "month"));
    }
    fields_each (field, dataset) {
        gsize kinds = json_object_size(field->values);
        if (field->role == FIELD_TEXT && kinds > 1 && kinds <= MOST_KINDS &&
            !concept_is(field->head->concept, "remark") && json_array_size(groups) < MOST_USUAL)
            json_array_append_new(groups, json_pack("{ss}", "column", field->name));
    }
    return groups;
}

static gboolean is_period(const Mention *m)
{
    return m->cue == CUE_KEY && *m->sense;
}

gboolean layout_covers(const Mention *m)
{
    if (m->cue == CUE_TREND)
        return clause_has(m, is_period);
    if (m->cue == CUE_GROUP)
        return !mention_is_break(m + 1) || !mention_is_han(m) || m[-1].cue == CUE_KEY ||
               (mention_is_measure(m - 1) && clause_find(m, CUE_KEY));
    return IS(m, CUE_KEY, CUE_FUNCTION, CUE_DISTINCT) || mention_means(m, CUE_TIDY, "what") ||
           mention_is_measure(m) || (m->cue == CUE_NOUN && concept_is_kind(m->concept, CONCEPT_RECORD));
}
