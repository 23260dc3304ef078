#include "tools/forms/predicates.h"

#include "tools/forms/states.h"

static void append_number(json_t *values, double number)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    json_append_text(values, g_ascii_formatd(text, sizeof text, "%.15g", number));
}

static gboolean is_date(const Mention *m)
{
    return m->cue == CUE_DATE || (m->cue == CUE_NUMBER && m->span.year && m[1].cue != CUE_UNIT);
}

/* A date without a year takes it from its sentence, or from data that lies within twelve months. 0 if
 * neither. */
static int year_of(const Mention *date, const Field *field)
{
    for (int step = -1; step <= 1; step += 2)
        for (const Mention *m = date; !IS(m, CUE_BORDER, CUE_END); m += step)
            if (is_date(m) && m->span.year)
                return m->span.year;
    const char *first = field->column->minimum, *last = field->column->maximum;
    if (!first)
        return 0;
    int year = (int)g_ascii_strtoll(first, NULL, 10);
    int years = (int)g_ascii_strtoll(last, NULL, 10) - year;
    if (years > 1 || (years && strncmp(last + 4, first + 4, strlen("-MM")) >= 0))
        return 0;
    return year + (years && date->span.last_month < g_ascii_strtoll(first + strlen("YYYY-"), NULL, 10));
}

static gboolean append_day(json_t *values, const Mention *date, const Field *field, gboolean last)
{
    Span span = date->span;
    int year = year_of(date, field);
    int month = !span.first_month ? (last ? 12 : 1) : last ? span.last_month : span.first_month;
    if (!year || !g_date_valid_dmy(MAX(span.day, 1), month, year))
        return FALSE;
    int day = span.day ? span.day : last ? g_date_get_days_in_month(month, year) : 1;
    g_autofree char *text = g_strdup_printf("%04d-%02d-%02d", year, month, day);
    json_append_text(values, text);
    return TRUE;
}

static const Field *date_field_near(const Wording *wording, const Mention *date)
{
    for (const Mention *m = date; m >= mention_clause(date); m--)
        if (m->field && m->field->role == FIELD_DATE && !concept_is(m->concept, "order"))
            return m->field;
    return dataset_main_date(wording->dataset);
}

/* A table without dates may have a column of years. */
static gboolean read_year(const Wording *wording, Mention *m, Predicate *predicate)
{
    fields_each (field, wording->dataset)
        if (mention_means(field->head, CUE_PERIOD, "year") && !m->span.first_month &&
            !IS(m - 1, CUE_WHEN, CUE_BETWEEN)) {
            predicate->field = field;
            predicate->test = "is";
            append_number(predicate->values, m->span.year);
        }
    return predicate->field != NULL;
}

static gboolean read_dates(const Wording *wording, Mention *m, Predicate *predicate)
{
    const Field *field = predicate->field = date_field_near(wording, m);
    if (!field)
        return read_year(wording, m, predicate);
    gboolean range = is_date(m + 2) &&
                     (m[1].cue == CUE_TO || (m[1].cue == CUE_AND && mention_means(m - 1, CUE_BETWEEN, "")));
    predicate->test = "between";
    if (range) {
        predicate->last = m + 2;
    } else if (IS(m - 1, CUE_WHEN, CUE_COMPARE) || mention_means(m - 1, CUE_TO, "until")) {
        predicate->first = m - 1;
        predicate->test = m[-1].cue == CUE_TO ? "at_most" : m[-1].sense;
    }
    if (!range && m[1].cue == CUE_BOUND)
        predicate->test = (predicate->last = m + 1)->sense;
    /* "6月前" and "6月后" could also be "the first..." and "then". */
    if (m[1].joined && mention_is_han(m + 1) && m[1].cue == CUE_RANK && m[2].cue != CUE_NUMBER)
        return FALSE;
    if (g_str_equal(predicate->test, "between"))
        return append_day(predicate->values, m, field, FALSE) &&
               append_day(predicate->values, predicate->last, field, TRUE);
    return append_day(predicate->values, m, field,
                      g_str_equal(predicate->test, "above") || g_str_equal(predicate->test, "at_most"));
}

/* The number at `m` with its currency. Returns its last mention, or NULL if there is none. */
static Mention *read_amount(Mention *m, json_t *values)
{
    m += m->cue == CUE_UNIT;
    if (m->cue != CUE_NUMBER && !mention_means(m, CUE_SIGN, "is"))
        return NULL;
    append_number(values, m->number);
    return m + (m[1].cue == CUE_UNIT);
}

static gboolean read_comparison(Mention *m, Predicate *predicate)
{
    gboolean cued = IS(m, CUE_COMPARE, CUE_BETWEEN);
    Mention *last = read_amount(m + cued, predicate->values);
    if (!last || (m->cue == CUE_BETWEEN && is_date(m + 1) && (is_date(m + 3) || *m->sense)))
        return FALSE;
    predicate->last = last;
    if (m->cue == CUE_COMPARE) {
        predicate->test = m->sense;
    } else if (last[1].cue == CUE_BOUND && !is_date(m)) {
        predicate->test = (predicate->last = last + 1)->sense;
    } else if ((last[1].cue == CUE_TO && !is_date(m)) || (cued && last[1].cue == CUE_AND)) {
        predicate->test = "between";
        predicate->negated = mention_means(m, CUE_BETWEEN, "outside");
        predicate->last = read_amount(last + 2, predicate->values);
    } else {
        const Mention *before = m - 1 - (m[-1].cue == CUE_EQUALS);
        predicate->test = "is";
        return !cued && !*m->sense && !is_date(m) && before->field && before->cue == CUE_NOUN && !m[1].field;
    }
    return predicate->last != NULL;
}

static gboolean read_value(const Wording *wording, Mention *m, Predicate *predicate)
{
    const char *name = json_object_size(m->values) == 1 ? mention_column(m) : NULL;
    for (int side = 1; side >= -2; side--)
        if (m[side].field && json_object_get(m->values, m[side].field->name))
            name = m[side].field->name;
    predicate->field = dataset_field(wording->dataset, name);
    predicate->test = "is";
    return name && !json_array_extend(predicate->values, json_object_get(m->values, name));
}

static gboolean read_start(Mention *m, Predicate *predicate)
{
    gboolean follows = mention_means(m + 1, CUE_STARTS, "after");
    if (!follows && !mention_means(m, CUE_STARTS, ""))
        return FALSE;
    predicate->last = m + 1;
    const Mention *start = follows ? m : m + 1;
    g_autofree char *text = mention_text(start);
    json_append_text(predicate->values, text);
    predicate->test = "starts_with";
    return IS(start, CUE_UNKNOWN, CUE_NUMBER, CUE_VALUE) || concept_is(start->concept, "test");
}

static gboolean read_any(const Wording *wording, Mention *m, Predicate *predicate)
{
    if (m->cue == CUE_STARTS || mention_means(m + 1, CUE_STARTS, "after"))
        return read_start(m, predicate);
    if (m->cue == CUE_VALUE)
        return read_value(wording, m, predicate);
    if (m->cue == CUE_SIGN) {
        json_append_text(predicate->values, "0");
        predicate->test = m->sense;
        return TRUE;
    }
    if (state_read(wording->dataset, m, predicate))
        return TRUE;
    if (mention_is_lack(m) || (m->cue == CUE_BLANK && !g_str_equal(m->sense, "rows"))) {
        predicate->test = g_str_equal(m->sense, "invalid") ? "invalid" : "blank";
        return TRUE;
    }
    if (read_comparison(m, predicate))
        return TRUE;
    json_array_clear(predicate->values);
    predicate->last = m;
    return is_date(m) && read_dates(wording, m, predicate);
}

gboolean predicate_read(const Wording *wording, Mention *m, Predicate *predicate)
{
    *predicate = (Predicate){m, m, .values = json_array()};
    if (!read_any(wording, m, predicate)) {
        g_clear_pointer(&predicate->values, json_decref);
        return FALSE;
    }
    if (predicate->first[-1].cue == CUE_NOT) {
        predicate->first--;
        predicate->negated = !predicate->negated;
    }
    return TRUE;
}
