#include "tools/forms/rules.h"

#include "base/phrases.h"
#include "tools/forms/conditions.h"
#include "tools/forms/formulas.h"
#include "tools/forms/keys.h"
#include "tools/forms/repeats.h"

typedef struct {
    Wording *wording;
    json_t *form;
    gboolean specific;     /* some rule says what becomes of rows */
    gboolean judge_blanks; /* blanks are to be dealt with, and nothing says how */
} Rules;

static json_t *list(const Rules *rules, const char *name)
{
    return json_object_get(rules->form, name);
}

/* "(such as 2025/3/5 or $1,200)" shows a spelling, and names no rows. */
static void pass_examples(Mentions *mentions)
{
    gboolean shows = FALSE;
    mentions_each (m, mentions) {
        gboolean spelling = IS(m, CUE_NUMBER, CUE_DATE, CUE_UNIT, CUE_UNKNOWN, CUE_PERIOD, CUE_BLANK) ||
                            (m->cue == CUE_TIDY && *m->sense);
        gboolean aside = mention_means(m, CUE_COMMA, "open") && !IS(m + 1, CUE_UNKNOWN, CUE_BLANK);
        if (m->cue == CUE_EXAMPLE || aside ||
            (m->cue == CUE_TIDY && IS(m + 1, CUE_NUMBER, CUE_DATE, CUE_UNIT)))
            shows = TRUE;
        else if (!spelling && !IS(m, CUE_AND, CUE_COMMA, CUE_SYMBOL, CUE_TO, CUE_VALUE) && !m->concept)
            shows = FALSE;
        shows &= !mention_means(m, CUE_COMMA, "close");
        m->used |= shows && m->cue != CUE_BLANK &&
                   (spelling || (m->cue == CUE_VALUE && !sentence_find(m, CUE_DROP))) &&
                   (m->cue != CUE_UNKNOWN || !sentence_find(m, CUE_DROP));
    }
}

/* A column that is blank in most rows is optional, and no reason to drop them. */
static gboolean is_usually_filled(const Dataset *dataset, const Field *field, int most_percent)
{
    return field->column &&
           (field->column->blanks + field->column->unparsed) * 100 <= dataset->table->rows * most_percent;
}

static void drop_blanks(const Rules *rules, const Field *field, const char *test)
{
    if (field->column->blanks + field->column->unparsed)
        json_array_append_new(list(rules, "filters"), json_pack("{ss ss ss s[]}", "action", "drop", "column",
                                                                field->name, "test", test, "values"));
}

static void drop_any_gaps(const Rules *rules, const Condition *condition)
{
    const Dataset *dataset = rules->wording->dataset;
    gboolean invalid = json_text_is(condition->filter, "test", "invalid");
    fields_each (field, dataset)
        if (field_index < dataset->table->columns->len && is_usually_filled(dataset, field, 50) &&
            !concept_is(field->head->concept, "remark") &&
            (!invalid || field->role == FIELD_DATE || field == dataset_main_measure(dataset)))
            drop_blanks(rules, field, invalid ? "invalid" : "blank");
}

static char *quoted_text(const Mention *m)
{
    const char *before = g_utf8_prev_char(m->start);
    if (!g_utf8_strchr("\"'“‘「`", -1, g_utf8_get_char(before)))
        return NULL;
    const char *end = m->start;
    while (*end && !g_utf8_strchr("\"'”’」`\n", -1, g_utf8_get_char(end)))
        end = g_utf8_next_char(end);
    return g_strndup(m->start, (gsize)(end - m->start));
}

/* {"with", "value"} for what stands after both the verb and the blanks, or NULL. */
static json_t *read_filler(const Condition *condition)
{
    for (Mention *m = condition->last + 1;
         !IS(m, CUE_END, CUE_COMMA, CUE_BORDER) && (m->cue != CUE_FILL || m <= condition->verb); m++) {
        g_autofree char *quoted = quoted_text(m);
        g_autofree char *text = mention_means(m, CUE_SIGN, "is") ? g_strdup("0")
                                : quoted                         ? g_strdup(quoted)
                                                                 : mention_text(m);
        gboolean averages =
            mention_means(m, CUE_FUNCTION, "mean") || mention_means(m, CUE_FUNCTION, "median");
        gboolean copies = !m->used && m->field && m->field->formula;
        if (m->exact && m->field && !copies)
            continue;
        if (!quoted && !averages && !copies && !IS(m, CUE_NUMBER, CUE_VALUE) &&
            !mention_means(m, CUE_SIGN, "is") && !concept_is(m->concept, "unknown") &&
            !(m - 1 == condition->verb && g_ascii_isupper(*m->start) && !m->field && mention_is_break(m + 1)))
            continue;
        for (Mention *part = m;
             part->cue != CUE_BORDER && (part == m || part->start < m->start + strlen(text)); part++)
            part->used = TRUE;
        return json_pack("{ss ss}", "with",
                         averages ? m->sense
                         : copies ? "column"
                                  : "value",
                         "value", copies ? m->field->name : text);
    }
    return NULL;
}

static void read_fill(Rules *rules, const Condition *condition)
{
    g_autoptr(json_t) filler = read_filler(condition);
    if (!filler && !*condition->verb->sense)
        wording_doubt(rules->wording, condition->verb);
    rules->judge_blanks |= !filler;
    gboolean numeric = !json_text_is(filler, "with", "value") || g_ascii_isdigit(*json_text(filler, "value"));
    fields_each (field, rules->wording->dataset) {
        gboolean suits =
            field->column && field->column->blanks && field->role == (numeric ? FIELD_MEASURE : FIELD_TEXT);
        if (!filler || !(condition->field ? field == condition->field : suits))
            continue;
        json_t *fill = json_copy(filler);
        json_set_text(fill, "column", field->name);
        json_array_append_new(list(rules, "fills"), fill);
    }
}

static gboolean is_filler(const Condition *condition)
{
    return condition->ruling == RULING_FILL && condition->first > condition->verb &&
           clause_find(condition->first, CUE_BLANK) &&
           clause_find(condition->first, CUE_BLANK) < condition->first;
}

static void read_condition(Rules *rules, const Condition *condition)
{
    gboolean of_blanks = !json_array_size(json_object_get(condition->filter, "values"));
    gboolean drops = json_text_is(condition->filter, "action", "drop");
    if (of_blanks && condition->ruling == RULING_FILL) {
        read_fill(rules, condition);
    } else if (of_blanks && condition->ruling == RULING_NONE) {
        rules->judge_blanks = TRUE;
        return;
    } else if (of_blanks && !condition->field && drops) {
        drop_any_gaps(rules, condition);
    } else if (condition_is_reassurance(condition) || is_filler(condition)) {
        /* nothing to do */
    } else if (condition->field &&
               (condition->ruling == RULING_DROP || condition->ruling == RULING_ONLY ||
                (condition->ruling == RULING_KEEP && condition->first->cue != CUE_VALUE))) {
        condition_add_filter(condition, list(rules, "filters"));
    } else {
        wording_doubt(rules->wording, condition->first);
    }
    rules->specific |= of_blanks;
}

static void read_sort(const Rules *rules, Mention *sort)
{
    gboolean descending = FALSE;
    const Field *field = NULL;
    clause_each (m, sort) {
        descending |= mention_means(m, CUE_SORT, "largest");
        m->used |=
            m->cue == CUE_SORT || (m->cue == CUE_GROUP && (m[-1].cue == CUE_SORT || m[2].cue == CUE_SORT));
        field = m->field && IS(m - 1, CUE_SORT, CUE_GROUP) ? m->field : field;
    }
    if (field)
        json_array_append_new(list(rules, "sort"),
                              json_pack("{ss sb}", "column", field->name, "descending", descending));
    else
        wording_doubt(rules->wording, sort);
}

static gboolean is_filled(const Rules *rules, const Field *field)
{
    json_each (fill, list(rules, "fills"))
        if (json_text_is(fill, "column", field->name))
            return TRUE;
    return FALSE;
}

/* A computed figure is missing where one of its factors is. */
static void drop_rows_without_measure(const Rules *rules)
{
    const Dataset *dataset = rules->wording->dataset;
    const Field *measure = dataset_main_measure(dataset);
    fields_each (field, dataset) {
        gboolean is_needed =
            field == measure || (measure && measure->formula && strstr(measure->sql, field->sql));
        if (is_needed && is_usually_filled(dataset, field, 25) && !is_filled(rules, field))
            drop_blanks(rules, field, "blank");
    }
}

/* Words such as "TBD" that the request does not speak of. A cell with a digit may be a figure gone wrong. */
static gboolean has_only_placeholders(const Field *field, const char *request)
{
    json_each (cell, field->column->bad_cells)
        if (strpbrk(json_text(cell, "text"), "0123456789") || strstr(request, json_text(cell, "text")))
            return FALSE;
    return field->column->unparsed == (gint64)json_array_size(field->column->bad_cells);
}

/* A table that is called clean has no words among its figures. */
static void clear_placeholders(const Rules *rules)
{
    const Dataset *dataset = rules->wording->dataset;
    const char *request = dataset->job->instruction;
    fields_each (field, dataset)
        if (field->role == FIELD_MEASURE && field->column && field->column->unparsed &&
            has_only_placeholders(field, request) && !phrase_matches("remedies.hands_off", request))
            json_append_text(list(rules, "cleared"), field->name);
}

/* "If the price is blank, keep the row." */
static gboolean spares_blanks(const Wording *wording)
{
    const Field *measure = dataset_main_measure(wording->dataset);
    mentions_each (m, wording->mentions) {
        gboolean is_of_another =
            (m[-1].field && m[-1].field != measure) || (m[1].field && m[1].field != measure);
        if (m->cue == CUE_BLANK && !is_of_another && sentence_find(m, CUE_KEEP) &&
            !clause_find(m, CUE_DROP) && !clause_find(m, CUE_ONLY))
            return TRUE;
    }
    return FALSE;
}

/* The words of a filler such as "No region" are only text. */
static void pass_quoted_fillers(Mentions *mentions)
{
    const char *end = NULL;
    mentions_each (m, mentions) {
        g_autofree char *quoted =
            clause_find(m, CUE_FILL) && m != mentions->first && m[1].joined ? quoted_text(m) : NULL;
        end = quoted && m[1].start < m->start + strlen(quoted) ? m->start + strlen(quoted) : end;
        if (end && m->start < end)
            *m = (Mention){m->start, m->end, "", CUE_DATA, "", .sentence = m->sentence, .clause = m->clause};
    }
}

/* The column is the one named with the negative figures, which are then no condition on rows. */
static void read_mended_signs(const Rules *rules)
{
    Mentions *mentions = rules->wording->mentions;
    const Field *field = dataset_main_measure(rules->wording->dataset);
    mentions_each (m, mentions) {
        if (mention_means(m, CUE_SIGN, "below") && (mention_is_measure(m + 1) || mention_is_measure(m - 1)))
            field = m[mention_is_measure(m + 1) ? 1 : -1].field;
        if (!mention_means(m, CUE_TIDY, "sign"))
            continue;
        field = mention_is_measure(m - 1) ? m[-1].field : field;
        if (!field || !field->column || !field->column->negatives)
            wording_doubt(rules->wording, m);
        else
            json_append_text(list(rules, "positive"), field->name);
        for (Mention *before = m; before->cue != CUE_BORDER && before->sentence + 1 >= m->sentence; before--)
            before->used |= mention_means(before, CUE_SIGN, "below") ||
                            (before->sentence == m->sentence && !mention_picks_rows(before) &&
                             before->cue != CUE_DUPLICATE && before->cue != CUE_BLANK);
    }
}

json_t *rules_read(Wording *wording, const json_t *remedies)
{
    Rules rules = {wording, json_object_get(remedies, "form"), FALSE, FALSE};
    pass_quoted_fillers(wording->mentions);
    pass_examples(wording->mentions);
    read_mended_signs(&rules);
    json_decref(formulas_read(wording));
    g_autoptr(GArray) conditions = conditions_read(wording);
    for (guint i = 0; i < conditions->len; i++)
        read_condition(&rules, &g_array_index(conditions, Condition, i));
    gboolean ruled_blanks = rules.specific && !rules.judge_blanks;
    gboolean general = json_flag(remedies, "general");
    mentions_each (m, wording->mentions) {
        general |= m->cue == CUE_CLEAN;
        rules.judge_blanks |= m->cue == CUE_BLANK && (m->told || *m->sense) && !ruled_blanks;
        if (m->cue == CUE_CLEAN)
            json_set_text(rules.form, "duplicates", "exact");
    }
    rules.specific |= repeats_read(wording, rules.form) || json_flag(remedies, "mends");
    mentions_each (m, wording->mentions)
        if (m->cue == CUE_SORT && !m->used)
            read_sort(&rules, m);
    if ((rules.judge_blanks || (general && !rules.specific)) && !spares_blanks(wording))
        drop_rows_without_measure(&rules);
    if (general)
        clear_placeholders(&rules);
    return rules.form;
}

/* "Remove the currency signs", "drop empty rows" and "say how many were removed". */
static gboolean drops_no_rows(const Mention *drop)
{
    clause_each (m, drop)
        if (mention_means(m, CUE_TIDY, "what") || mention_means(m, CUE_BLANK, "rows") || m->cue == CUE_UNIT ||
            mention_means(m, CUE_MAKE, "say") || mention_means(m, CUE_FUNCTION, "count"))
            return TRUE;
    return FALSE;
}

static gboolean asks_for_column(const Mention *verb)
{
    return verb->cue == CUE_MAKE && !verb->told &&
           (g_str_has_prefix(verb->key, "add") || g_str_has_prefix(verb->key, "加") ||
            g_str_equal(verb->sense, "list") || g_str_equal(verb->sense, "compute"));
}

/* Only a verb that picks or changes rows can make a word matter to cleaning. */
static gboolean is_beside_the_rules(const Mention *m)
{
    if (IS(m, CUE_HARD, CUE_VALUE, CUE_DATE, CUE_UNIT, CUE_INSTEAD, CUE_DECIMALS) ||
        (m->cue == CUE_UNKNOWN && (m[1].exact || m[-1].exact || m[-1].cue == CUE_TO)))
        return FALSE;
    if ((m->cue == CUE_NUMBER || mention_means(m, CUE_SIGN, "is")) && m->number == 0 &&
        sentence_find(m, CUE_BLANK))
        return FALSE; /* it may be what the blanks become */
    clause_each (column, m)
        if (m->cue == CUE_NUMBER && !*m->sense && !m->span.year && mention_is_measure(column) && !m->told)
            return FALSE;
    gboolean is_listed = !clause_find(m, CUE_CLEAN) && !clause_find(m, CUE_TIDY) &&
                         !clause_find(m, CUE_DUPLICATE) && sentence_has(m, mention_picks_rows);
    return !clause_has(m, mention_picks_rows) && !is_listed &&
           !(m->cue == CUE_NOUN && asks_for_column(m - 1));
}

gboolean rules_cover(const Mention *m)
{
    if (is_beside_the_rules(m))
        return TRUE;
    switch (m->cue) {
    case CUE_DROP:
        return drops_no_rows(m);
    case CUE_FUNCTION:
        return m->field || g_str_equal(m->sense, "count");
    case CUE_NOUN:
        if (m->field && ((m[-1].used && m[-1].field == m->field) || mention_is_lack(m + 1)))
            return TRUE; /* "no amount billed", and "any bill with no date" */
        return !mention_is_test(m) &&
               (concept_is_kind(m->concept, CONCEPT_RECORD) || (m->field && m->field->role == FIELD_ID) ||
                g_str_equal(m->sense, "rows") || IS(m + 1, CUE_DATA, CUE_CLEAN) || clause_find(m, CUE_TIDY) ||
                !(clause_find(m, CUE_DROP) || clause_find(m, CUE_ONLY) || asks_for_column(m - 1)));
    case CUE_UNIT:
        return clause_find(m, CUE_DROP) || mention_means(m + 1, CUE_TIDY, "what") ||
               mention_means(m - 1, CUE_TIDY, "what");
    case CUE_GROUP:
        return m[1].cue == CUE_DATA || !m[1].field || m[1].field->formula;
    case CUE_PERIOD:
        return clause_find(m, CUE_TIDY) != NULL;
    default:
        return IS(m, CUE_CLEAN, CUE_TIDY, CUE_BLANK, CUE_DISTINCT);
    }
}
