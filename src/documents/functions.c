/* What analysts miss in SQLite. Each aggregate skips NULL, refuses other text than numbers, and also works
 * over a window. */
#include "documents/query.h"

#include <math.h>

typedef enum {
    SUM,
    TOTAL,
    AVERAGE,
    VARIANCE,
    DEVIATION,
    CORRELATION,
} Statistic;

/* SQLite aligns an aggregate's memory to eight bytes only. */
typedef long double Wide __attribute__((aligned(8)));

/* Sums of each value's distance from the first, in extended precision, which keeps variances exact enough. */
typedef struct {
    gint64 count, reals;
    Wide origin[2], sums[2], squares[2], products;
} Moments;

typedef struct {
    double *values; /* on SQLite's heap, whose size is capped */
    gsize end, room;
    gboolean sorted;
    double fraction;
} Values;

static gboolean is_number(sqlite3_context *context, sqlite3_value *value)
{
    int type = sqlite3_value_numeric_type(value);
    if (type == SQLITE_TEXT || type == SQLITE_BLOB) {
        g_autofree char *message = g_strdup_printf(
            "'%.60s' is not a number. Leave such cells out with typeof(column) != 'text', and report them.",
            sqlite3_value_text(value));
        sqlite3_result_error(context, message, -1);
    }
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

static void change_moments(sqlite3_context *context, int count, sqlite3_value **arguments, int sign)
{
    Moments *moments = sqlite3_aggregate_context(context, sizeof *moments);
    if (!moments || !is_number(context, arguments[0]) || (count > 1 && !is_number(context, arguments[1])))
        return;
    gboolean centred = GPOINTER_TO_INT(sqlite3_user_data(context)) >= VARIANCE;
    long double distances[2] = {0};
    for (int i = 0; i < count; i++) {
        gboolean real = sqlite3_value_type(arguments[i]) == SQLITE_FLOAT;
        long double value =
            real ? sqlite3_value_double(arguments[i]) : (long double)sqlite3_value_int64(arguments[i]);
        if (centred && !moments->count)
            moments->origin[i] = value;
        distances[i] = value - moments->origin[i];
        moments->sums[i] += sign * distances[i];
        moments->squares[i] += sign * distances[i] * distances[i];
        moments->reals += real;
    }
    moments->products += sign * distances[0] * distances[1];
    moments->count += sign;
    if (!moments->count)
        *moments = (Moments){0};
}

static void add_moments(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    change_moments(context, count, arguments, 1);
}

static void remove_moments(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    change_moments(context, count, arguments, -1);
}

static long double spread(const Moments *moments, int i)
{
    return fmaxl(0, moments->squares[i] - moments->sums[i] * moments->sums[i] / moments->count);
}

/* NaN, which SQLite stores as NULL, where there are too few values. */
static long double statistic_of(const Moments *moments, Statistic statistic)
{
    if (statistic == TOTAL)
        return moments->sums[0];
    if (moments->count < (statistic >= VARIANCE ? 2 : 1))
        return NAN;
    if (statistic <= AVERAGE)
        return moments->sums[0] / (statistic == SUM ? 1 : moments->count);
    if (statistic == CORRELATION)
        return (moments->products - moments->sums[0] * moments->sums[1] / moments->count) /
               sqrtl(spread(moments, 0) * spread(moments, 1));
    long double variance = spread(moments, 0) / (moments->count - 1);
    return statistic == VARIANCE ? variance : sqrtl(variance);
}

static void give_moments(sqlite3_context *context)
{
    const Moments *moments = sqlite3_aggregate_context(context, sizeof *moments);
    Statistic statistic = GPOINTER_TO_INT(sqlite3_user_data(context));
    long double result = moments ? statistic_of(moments, statistic) : NAN;
    if (moments && statistic == SUM && !moments->reals && fabsl(result) < 0x1p63L)
        sqlite3_result_int64(context, (gint64)result);
    else
        sqlite3_result_double(context, (double)result);
}

static void add_value(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    Values *values = sqlite3_aggregate_context(context, sizeof *values);
    if (!values || !is_number(context, arguments[0]))
        return;
    values->fraction = count > 1 ? sqlite3_value_double(arguments[1]) : 0.5;
    if (values->fraction < 0 || values->fraction > 1) {
        sqlite3_result_error(context, "quantile(column, fraction) takes a fraction from 0 to 1.", -1);
        return;
    }
    if (values->end == values->room) {
        double *grown = sqlite3_realloc64(values->values, (2 * values->room + 16) * sizeof *grown);
        if (!grown) {
            sqlite3_result_error_nomem(context);
            return;
        }
        values->values = grown;
        values->room = 2 * values->room + 16;
    }
    values->values[values->end++] = sqlite3_value_double(arguments[0]);
    values->sorted = FALSE;
}

static void remove_value(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    Values *values = sqlite3_aggregate_context(context, sizeof *values);
    if (!values || !is_number(context, arguments[0]))
        return;
    for (gsize i = 0; i < values->end; i++)
        if (values->values[i] == sqlite3_value_double(arguments[0])) {
            values->values[i] = values->values[--values->end];
            break;
        }
    values->sorted = FALSE;
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Interpolates between the two nearest values, as Excel and pandas do. */
static void give_quantile(sqlite3_context *context)
{
    Values *values = sqlite3_aggregate_context(context, 0);
    if (!values || !values->end)
        return;
    if (!values->sorted)
        qsort(values->values, values->end, sizeof(double), compare_doubles);
    values->sorted = TRUE;
    double place = values->fraction * (double)(values->end - 1);
    double below = values->values[(gsize)floor(place)], above = values->values[(gsize)ceil(place)];
    sqlite3_result_double(context, below + (above - below) * (place - floor(place)));
}

static void finish_quantile(sqlite3_context *context)
{
    give_quantile(context);
    Values *values = sqlite3_aggregate_context(context, 0);
    if (values)
        sqlite3_free(values->values);
}

static void free_regex(void *regex)
{
    g_regex_unref(regex);
}

/* `text REGEXP pattern` calls regexp(pattern, text). */
static void match_regexp(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **arguments)
{
    const char *pattern = (const char *)sqlite3_value_text(arguments[0]);
    const char *text = (const char *)sqlite3_value_text(arguments[1]);
    if (!pattern || !text || !g_utf8_validate(pattern, -1, NULL) || !g_utf8_validate(text, -1, NULL))
        return;
    g_autoptr(GError) error = NULL;
    GRegex *kept = sqlite3_get_auxdata(context, 0);
    GRegex *regex = kept ?: g_regex_new(pattern, 0, 0, &error);
    sqlite3_result_int(context, regex && g_regex_match_full(regex, text, -1, 0, 0, NULL, &error));
    if (error)
        sqlite3_result_error(context, error->message, -1);
    if (regex && !kept)
        sqlite3_set_auxdata(context, 0, regex, free_regex);
}

void functions_register(sqlite3 *db)
{
    static const char *const names[] = {
        [SUM] = "sum",           [TOTAL] = "total",      [AVERAGE] = "avg",
        [VARIANCE] = "variance", [DEVIATION] = "stddev", [CORRELATION] = "corr"};
    int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    for (int i = SUM; i <= CORRELATION; i++)
        sqlite3_create_window_function(db, names[i], 1 + (i == CORRELATION), flags, GINT_TO_POINTER(i),
                                       add_moments, give_moments, give_moments, remove_moments, NULL);
    for (int count = 1; count <= 2; count++)
        sqlite3_create_window_function(db, count == 1 ? "median" : "quantile", count, flags, NULL, add_value,
                                       finish_quantile, give_quantile, remove_value, NULL);
    sqlite3_create_function(db, "regexp", 2, flags, NULL, match_regexp, NULL, NULL);
}
