/* Charts as SVG that needs no script, font file or network. Labels stay text. */
#pragma once

#include "base/json.h"

typedef enum {
    CHART_BAR,
    CHART_LINE,
    CHART_PIE,
} ChartKind;

/* `result` is from tables_query, and must hold all of its rows. Its first column gives the labels, in order,
 * and each other column a series of numbers, where NULL is a gap. `title` may be NULL. The caller owns the
 * SVG. An error tells a model how to change its query. */
char *chart_svg(ChartKind kind, const char *title, const json_t *result, GError **error);

enum {
    CHART_MOST_ROWS = 2000 /* of a line; bars and slices are fewer */
};
