#include "documents/chart.h"

#include "documents/canvas.h"
#include "documents/query.h"

#include <math.h>

#define FONTS                                                                                                \
    "'Noto Sans', 'Noto Sans CJK SC', 'PingFang SC', 'Microsoft YaHei', 'WenQuanYi Micro Hei', sans-serif"

enum {
    LONGEST_TITLE = 80
};

static const struct {
    gsize rows, series;
} LIMITS[] = {[CHART_BAR] = {40, 8}, [CHART_LINE] = {CHART_MOST_ROWS, 8}, [CHART_PIE] = {12, 1}};

static gboolean check_shape(ChartKind kind, const json_t *result, GError **error)
{
    gsize columns = json_array_size(json_object_get(result, "columns"));
    gsize rows = json_array_size(json_object_get(result, "rows"));
    if (columns < 2 || columns - 1 > LIMITS[kind].series)
        return fail(error, CADRE_ERROR_FAILED, "Select one column of labels, then 1 to %zu of numbers.",
                    LIMITS[kind].series);
    return (rows <= LIMITS[kind].rows && json_int(result, "total") <= (gint64)rows) ||
           fail(error, CADRE_ERROR_FAILED,
                "This kind of chart shows at most %zu rows. Group the rows, or keep the largest.",
                LIMITS[kind].rows);
}

static gboolean check_values(ChartKind kind, const json_t *rows, GError **error)
{
    gboolean any = FALSE;
    json_each (row, rows)
        for (gsize i = 1; i < json_array_size(row); i++) {
            const json_t *cell = json_array_get(row, i);
            double value = json_number_value(cell);
            if (json_is_string(cell) || (value != 0 && fabs(log10(fabs(value))) > 100))
                return fail(error, CADRE_ERROR_FAILED,
                            "Row %zu, column %zu is not a number that can be drawn. Only the first column "
                            "holds labels.",
                            row_index + 1, i + 1);
            if (kind == CHART_PIE && value < 0)
                return fail(error, CADRE_ERROR_FAILED,
                            "A pie cannot show a negative value. Use a bar chart.");
            any |= kind == CHART_PIE ? value > 0 : json_is_number(cell);
        }
    return any || fail(error, CADRE_ERROR_FAILED, "The query gave nothing to draw.");
}

char *chart_svg(ChartKind kind, const char *title, const json_t *result, GError **error)
{
    if (!check_shape(kind, result, error) || !check_values(kind, json_object_get(result, "rows"), error))
        return NULL;
    g_autoptr(json_t) whole = json_string(title);
    g_autofree char *heading = whole ? canvas_label(whole, LONGEST_TITLE) : g_strdup("");
    Canvas canvas = {g_string_new(NULL), json_object_get(result, "columns"), json_object_get(result, "rows"),
                     *heading ? 58 : 26};
    double width = CANVAS_WIDTH, height = CANVAS_HEIGHT;
    canvas_draw(&canvas,
                "<svg xmlns='http://www.w3.org/2000/svg' role='img' width='#' height='#' viewBox='0 0 # #' "
                "font-family='@' font-size='12' fill='@'>\n"
                "<title>@</title>\n<rect width='100%' height='100%' fill='white'/>\n"
                "<text x='#' y='32' font-size='17' font-weight='bold'>@</text>\n",
                width, height, width, height, FONTS, "#222", heading, (double)CANVAS_MARGIN, heading);
    if (kind == CHART_PIE)
        draw_pie(&canvas);
    else
        draw_plot(&canvas, kind == CHART_BAR);
    canvas_draw(&canvas, "</svg>\n");
    return g_string_free(canvas.svg, FALSE);
}
