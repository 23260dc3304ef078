#include "tools/forms/series.h"

#include "base/error.h"
#include "base/phrases.h"
#include "tools/forms/filters.h"
#include "tools/forms/totals.h"

#include <math.h>

enum {
    MOST_POINTS = 50000,
    FEWEST_TESTED = 5, /* four values are in order by chance one time in twelve */
    MOST_TESTED = 5000
};

static Trend trend_of_ranks(const double *values, gsize count)
{
    double score = 0;
    for (gsize i = 0; i < count; i++)
        for (gsize j = i + 1; j < count; j++)
            score += (values[j] > values[i]) - (values[j] < values[i]);
    /* Ties would lower the variance, so leaving them out errs towards no trend. */
    double n = (double)count;
    double z = (fabs(score) - 1) / sqrt(n * (n - 1) * (2 * n + 5) / 18);
    return z < 1.96 ? TREND_NONE : score > 0 ? TREND_RISING : TREND_FALLING;
}

static Trend trend_of_slope(const double *values, gsize count)
{
    double n = (double)count;
    double mean = 0;
    for (gsize i = 0; i < count; i++)
        mean += values[i] / n;
    double together = 0;
    double spread = 0;
    for (gsize i = 0; i < count; i++) {
        together += ((double)i - (n - 1) / 2) * (values[i] - mean);
        spread += (values[i] - mean) * (values[i] - mean);
    }
    double explained = together * together / (n * (n * n - 1) / 12);
    /* Student's t at 5%, to within 1% from three degrees of freedom up. */
    double freedom = n - 2;
    double critical = 1.96 + 2.3 / freedom + 4 / (freedom * freedom);
    if (explained * freedom <= critical * critical * (spread - explained) ||
        spread <= 1e-18 * mean * mean * n)
        return TREND_NONE;
    return together > 0 ? TREND_RISING : TREND_FALLING;
}

Trend trend_of(const double *values, gsize count)
{
    if (count < FEWEST_TESTED || count > MOST_TESTED)
        return TREND_UNTESTED;
    Trend ranks = trend_of_ranks(values, count);
    return ranks == TREND_NONE ? trend_of_slope(values, count) : ranks;
}

static char *point_name(const json_t *cell, const json_t *group, Language language)
{
    g_autofree char *text = json_is_string(cell) ? g_strdup(json_string_value(cell)) : json_to_text(cell);
    if (json_text_is(group, "period", "week"))
        return phrase(language, "describe.week", "day", text, NULL);
    if (!json_text_is(group, "period", "month"))
        return g_strdup(g_strdelimit(text, "\r\n", ' '));
    g_auto(GStrv) months = g_strsplit(phrase_lookup(language, "describe.months"), " ", -1);
    guint64 month = g_ascii_strtoull(text + strlen("YYYY-"), NULL, 10);
    text[strlen("YYYY")] = '\0';
    return phrase(language, "describe.month", "year", text, "month", months[CLAMP(month, 1, 12) - 1], NULL);
}

/* An end period is partial if the days that it lacks are over a fifth of it, and longer than any gap in the
 * data. */
static gboolean mark_partial(Series *series, const Dataset *dataset, const char *where, const json_t *group,
                             GError **error)
{
    static const char *const bounds[][3] = {
        {"week", "date(@, '-6 days', 'weekday 1')", "+7 days"},
        {"month", "date(@, 'start of month')", "+1 month"},
        {"quarter", "date(@, 'start of month', -((substr(@, 6, 2) - 1) % 3) || ' months')", "+3 months"},
        {"year", "date(@, 'start of year')", "+1 year"}};
    for (guint i = 0; i < G_N_ELEMENTS(bounds) && series->points->len; i++) {
        if (!json_text_is(group, "period", bounds[i][0]))
            continue;
        g_auto(GStrv) pieces = g_strsplit(bounds[i][1], "@", -1);
        g_autofree char *start = g_strjoinv("day", pieces);
        g_autoptr(json_t) result = dataset_query(
            dataset, 1, error,
            "SELECT min(now) - min(opens) > max(max(gap), (min(closes) - min(opens)) / 5), "
            "max(closes) - 1 - max(now) > max(max(gap), (max(closes) - max(opens)) / 5) "
            "FROM (SELECT julianday(day) AS now, julianday(%s) AS opens, julianday(%s, '%s') AS closes, "
            "coalesce(julianday(day) - lag(julianday(day)) OVER (ORDER BY day), 0) AS gap "
            "FROM (SELECT DISTINCT date(%s) AS day FROM %s WHERE %s) WHERE day IS NOT NULL)",
            start, start, bounds[i][2], dataset_field(dataset, json_text(group, "column"))->sql,
            dataset->from->str, where);
        g_array_index(series->points, Point, 0).partial = json_integer_value(result_cell(result, 0, 0)) != 0;
        g_array_index(series->points, Point, series->points->len - 1).partial |=
            json_integer_value(result_cell(result, 0, 1)) != 0;
        return result != NULL;
    }
    return TRUE;
}

static void test_trend(Series *series)
{
    double *values = g_new(double, series->points->len + 1);
    gsize count = 0;
    for (guint i = 0; i < series->points->len; i++)
        if (!g_array_index(series->points, Point, i).partial)
            values[count++] = g_array_index(series->points, Point, i).value;
    series->trend = trend_of(values, count);
    g_free(values);
}

static void clear_point(gpointer data)
{
    Point *point = data;
    g_free(point->name);
    json_decref(point->cell);
}

Series *series_new(const Dataset *dataset, const json_t *filters, const json_t *group, const json_t *measure,
                   GError **error)
{
    g_autofree char *where = filters_sql(dataset, filters, error);
    g_autofree char *key = group_sql(dataset, group);
    g_autofree char *ordinal = group_ordinal_sql(dataset, group);
    g_autofree char *value = measure_sql(dataset, measure);
    g_autoptr(json_t) result = where
                                   ? dataset_query(dataset, MOST_POINTS, error,
                                                   "SELECT %s, min(%s), %s FROM %s WHERE %s AND %s IS NOT "
                                                   "NULL GROUP BY 1 HAVING %s IS NOT NULL ORDER BY 1",
                                                   key, ordinal, value, dataset->from->str, where, key, value)
                                   : NULL;
    if (!result || (json_int(result, "total") > MOST_POINTS &&
                    !fail(error, CADRE_ERROR_FAILED, _("%s has too many values to summarise."),
                          json_text(group, "column"))))
        return NULL;
    Series *series = g_new0(Series, 1);
    series->points = g_array_new(FALSE, FALSE, sizeof(Point));
    g_array_set_clear_func(series->points, clear_point);
    json_each (row, json_object_get(result, "rows")) {
        json_t *cell = json_array_get(row, 2);
        Point point = {point_name(json_array_get(row, 0), group, dataset->job->desk->language),
                       json_incref(cell), round(json_number_value(cell) * 1e6) / 1e6,
                       json_integer_value(json_array_get(row, 1)), FALSE};
        g_array_append_val(series->points, point);
    }
    if (!mark_partial(series, dataset, where, group, error)) {
        series_free(series);
        return NULL;
    }
    if (group_period(group))
        test_trend(series);
    return series;
}

void series_free(Series *series)
{
    g_array_unref(series->points);
    g_free(series);
}
