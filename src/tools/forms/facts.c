#include "tools/forms/facts.h"

#include "base/phrases.h"
#include "tools/forms/filters.h"
#include "tools/forms/labels.h"
#include "tools/forms/series.h"
#include "tools/forms/totals.h"

#include <math.h>

enum {
    MOST_NAMED = 3,
    MOST_DETAILED = 36
};

/* One series, with the words that its sentences share. All members are borrowed. */
typedef struct {
    json_t *facts;
    Language language;
    const json_t *table;
    const Series *series;
    const char *group, *measure;
    double whole; /* 0 where shares mean nothing */
} Subject;

json_t *fact_add(json_t *facts, const char *kind, char *text)
{
    g_autofree char *owned = text;
    *text = g_ascii_toupper(*text);
    json_each (fact, facts)
        if (json_text_is(fact, "text", text))
            return fact;
    json_t *fact = json_pack("{ss ss}", "kind", kind, "text", text);
    json_array_append_new(facts, fact);
    return fact;
}

static void mark_asked(json_t *fact, const json_t *table)
{
    if (json_flag(table, "asked"))
        json_object_set_new(fact, "asked", json_true());
}

static const Point *point_at(const Series *series, guint index)
{
    return &g_array_index(series->points, Point, index);
}

static char *percent_text(double ratio)
{
    char text[400];
    return g_strconcat(g_ascii_formatd(text, sizeof text, "%.1f", 100 * ratio), "%", NULL);
}

static char *value_text(const Subject *subject, const Point *point, gboolean with_share)
{
    g_autofree char *value = cell_text(point->cell, -1);
    g_autofree char *share =
        with_share && subject->whole ? percent_text(point->value / subject->whole) : NULL;
    return phrase(subject->language,
                  point->partial ? "describe.partial"
                  : share        ? "describe.with_share"
                                 : "describe.value",
                  "value", value, "share", share, NULL);
}

static const Point *extreme_point(const Series *series, int sign)
{
    const Point *best = point_at(series, 0);
    for (guint i = 1; i < series->points->len; i++)
        if (sign * point_at(series, i)->value > sign * best->value)
            best = point_at(series, i);
    return best;
}

/* All that tie with the point. */
static char *tied_names(const Subject *subject, const Point *point)
{
    g_autoptr(GString) names = g_string_new(NULL);
    guint count = 0;
    for (guint i = 0; i < subject->series->points->len; i++)
        if (point_at(subject->series, i)->value == point->value && count++ < MOST_NAMED)
            list_append(names, subject->language, g_strdup(point_at(subject->series, i)->name));
    return phrase(subject->language,
                  count > MOST_NAMED ? "describe.many_tied"
                  : count > 1        ? "describe.tied"
                                     : "describe.untied",
                  "names", names->str, "count", NUMBER_TEXT(count), NULL);
}

static void add_extremes(const Subject *subject, gboolean over_time, gboolean names_measure)
{
    const Point *high = extreme_point(subject->series, 1);
    const Point *low = extreme_point(subject->series, -1);
    g_autofree char *highs = tied_names(subject, high);
    g_autofree char *lows = tied_names(subject, low);
    g_autofree char *most = value_text(subject, high, !over_time || json_flag(subject->table, "share"));
    g_autofree char *least = value_text(subject, low, FALSE);
    const char *name = high->value == low->value ? "describe.level"
                       : names_measure           ? "describe.extremes_of"
                       : over_time               ? "describe.extremes"
                                                 : "describe.extremes_by";
    mark_asked(fact_add(subject->facts, "extremes",
                        phrase(subject->language, name, "group", subject->group, "measure", subject->measure,
                               "high", highs, "most", most, "low", lows, "least", least, NULL)),
               subject->table);
    if (high->value != low->value && !low->partial)
        fact_add(subject->facts, "advice",
                 phrase(subject->language, "describe.advice", "high", highs, "low", lows, NULL));
}

static int compare_points(gconstpointer a, gconstpointer b, gpointer sign)
{
    double first = ((const Point *)a)->value;
    double second = ((const Point *)b)->value;
    return GPOINTER_TO_INT(sign) * ((first < second) - (first > second));
}

/* The first `count` points and any that tie with the last, in the order of `sign`, or as they are for 0. */
static char *list_points(const Subject *subject, guint count, int sign)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(Point));
    g_array_append_vals(points, subject->series->points->data, subject->series->points->len);
    g_array_sort_with_data(points, compare_points, GINT_TO_POINTER(sign));
    GString *list = g_string_new(NULL);
    for (const Point *first = (Point *)points->data, *point = first; point < first + points->len; point++) {
        if (point >= first + count && point->value != point[-1].value)
            break;
        g_autofree char *value = value_text(subject, point, !sign);
        list_append(list, subject->language,
                    phrase(subject->language, "describe.point", "name", point->name, "value", value, NULL));
    }
    return g_string_free(list, FALSE);
}

static void add_lists(const Subject *subject)
{
    guint top = (guint)json_int(subject->table, "top");
    gboolean smallest = json_text_is(subject->table, "order", "smallest");
    g_autofree char *ranked = top ? list_points(subject, top, smallest ? -1 : 1) : NULL;
    if (ranked)
        mark_asked(fact_add(subject->facts, "ranking",
                            phrase(subject->language, smallest ? "describe.bottom" : "describe.top",
                                   "measure", subject->measure, "list", ranked, NULL)),
                   subject->table);
    g_autofree char *all =
        subject->series->points->len <= MOST_DETAILED ? list_points(subject, MOST_DETAILED, 0) : NULL;
    if (all)
        fact_add(subject->facts, "detail",
                 phrase(subject->language, "describe.detail", "group", subject->group, "measure",
                        subject->measure, "list", all, NULL));
}

/* Takes over `sentence`. One that is not about the headline's figure must say which it is about. */
static char *about_measure(const Subject *subject, gboolean names_measure, char *sentence)
{
    g_autofree char *owned = sentence;
    return names_measure ? phrase(subject->language, "describe.about", "measure", subject->measure,
                                  "sentence", owned, NULL)
                         : g_steal_pointer(&owned);
}

static void add_course(const Subject *subject, gboolean names_measure)
{
    static const char *const trends[] = {"describe.untested", "describe.no_trend", "describe.rising",
                                         "describe.falling"};
    const Series *series = subject->series;
    json_t *trend = fact_add(
        subject->facts, "trend",
        about_measure(subject, names_measure,
                      phrase(subject->language, trends[series->trend], "group", subject->group, NULL)));
    json_object_set_new(trend, "direction", json_integer(series->trend));
    guint count = series->points->len - point_at(series, series->points->len - 1)->partial;
    if (count < 2)
        return;
    const Point *last = point_at(series, count - 1);
    const Point *before = last - 1;
    if (before->partial || before->value <= 0 || before->ordinal + 1 != last->ordinal ||
        before->value == last->value)
        return;
    g_autofree char *change = percent_text(fabs(last->value / before->value - 1));
    fact_add(
        subject->facts, "change",
        about_measure(subject, names_measure,
                      phrase(subject->language, last->value > before->value ? "describe.up" : "describe.down",
                             "last", last->name, "before", before->name, "change", change, NULL)));
}

static gboolean add_series(json_t *facts, const Dataset *dataset, const json_t *table, const json_t *group,
                           const json_t *whole, GError **error)
{
    const json_t *measure = json_array_get(json_object_get(table, "measures"), 0);
    g_autoptr(Series) series = series_new(dataset, json_object_get(table, "filters"), group, measure, error);
    if (!series || series->points->len < 2)
        return series != NULL;
    g_autofree char *group_name = group_heading(dataset, group);
    g_autofree char *measure_name = measure_heading(dataset, measure);
    gboolean has_shares = measure_adds_up(measure) && extreme_point(series, -1)->value >= 0;
    Subject subject = {facts,
                       dataset->job->desk->language,
                       table,
                       series,
                       group_name,
                       measure_name,
                       has_shares ? json_number_value(whole) : 0};
    const json_t *headline = json_array_get(facts, 0);
    gboolean names_measure = !json_equal(json_object_get(headline, "measure"), measure);
    add_extremes(&subject, group_period(group) != NULL, names_measure);
    add_lists(&subject);
    if (group_period(group))
        add_course(&subject, names_measure);
    gboolean line = group_period(group) && series->points->len > 3;
    fact_add(facts, "chart",
             phrase(subject.language, line ? "describe.line" : "describe.bar", "group", group_name, "measure",
                    measure_name, NULL));
    return TRUE;
}

static json_t *query_whole(const Dataset *dataset, const json_t *table, GError **error)
{
    g_autofree char *where = filters_sql(dataset, json_object_get(table, "filters"), error);
    g_autoptr(GString) measures = g_string_new("count(*)");
    json_each (measure, json_object_get(table, "measures")) {
        g_autofree char *sql = measure_sql(dataset, measure);
        g_string_append_printf(measures, ", %s", sql);
    }
    return where ? dataset_query(dataset, 1, error, "SELECT %s FROM %s WHERE %s", measures->str,
                                 dataset->from->str, where)
                 : NULL;
}

static void add_total(json_t *facts, const Dataset *dataset, const json_t *table, const json_t *whole)
{
    Language language = dataset->job->desk->language;
    const json_t *measures = json_object_get(table, "measures");
    g_autofree char *scope = filters_words(json_object_get(table, "filters"), language);
    g_autofree char *count = cell_text(result_cell(whole, 0, 0), -1);
    json_each (measure, measures) {
        g_autofree char *heading = measure_heading(dataset, measure);
        g_autofree char *value = cell_text(result_cell(whole, 0, measure_index + 1), -1);
        gboolean opens = !json_array_size(facts);
        gboolean counts = json_text_is(measure, "function", "count");
        gboolean known =
            !*value ||
            (!opens && (counts || json_equal(json_object_get(json_array_get(facts, 0), "measure"), measure)));
        if (known)
            continue;
        const char *name = !opens   ? "describe.figure"
                           : counts ? "describe.count"
                           : *scope ? "describe.total_filtered"
                                    : "describe.total";
        json_t *fact =
            fact_add(facts, opens ? "total" : "figure",
                     phrase(language, name, "measure", heading, "value", value, "count", count, NULL));
        json_object_set(fact, "measure", measure);
        if (!json_array_size(json_object_get(table, "groups")))
            mark_asked(fact, table);
    }
    if (*scope)
        fact_add(facts, "scope", phrase(language, "describe.scope", "filters", scope, NULL));
}

gboolean facts_add(json_t *facts, const Dataset *dataset, const json_t *table, GError **error)
{
    g_autoptr(json_t) whole = query_whole(dataset, table, error);
    if (!json_integer_value(result_cell(whole, 0, 0)))
        return whole != NULL;
    add_total(facts, dataset, table, whole);
    json_each (group, json_object_get(table, "groups"))
        if (!add_series(facts, dataset, table, group, result_cell(whole, 0, 1), error))
            return FALSE;
    return TRUE;
}
