/* One measure over the values of one group, and what is true of it. */
#pragma once

#include "tools/forms/dataset.h"

typedef enum {
    TREND_UNTESTED, /* it is not over time, or has too few whole periods */
    TREND_NONE,
    TREND_RISING,
    TREND_FALLING,
} Trend;

typedef struct {
    char *name;   /* for prose */
    json_t *cell; /* the measure */
    double value;
    gint64 ordinal;
    gboolean partial; /* a first or last period that the data covers only in part */
} Point;

/* Owns its points. Rows whose group is blank are in no point. */
typedef struct {
    GArray *points; /* Point; periods in order */
    Trend trend;
} Series;

Series *series_new(const Dataset *dataset, const json_t *filters, const json_t *group, const json_t *measure,
                   GError **error);
void series_free(Series *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Series, series_free)

/* By the Mann-Kendall test, or else by the t test of the slope, which sees more in few values. */
Trend trend_of(const double *values, gsize count);
