/* Bars and lines against an axis that starts at zero or passes through it. */
#include "documents/canvas.h"
#include "documents/query.h"

#include <math.h>

#define SLANT 0.88 /* the sine of 45 degrees, and a quarter more for capitals */

enum {
    TICKS = 5,
    LONGEST_LABEL = 24,
    LINE_HEIGHT = 18,
    MOST_DOTS = 60,
};

typedef struct {
    Canvas *canvas;
    gsize count, series;
    double step, low, high; /* of the axis */
    int decimals;
    double left, top, bottom, band;
    double label_width;
} Plot;

static const json_t *cell_at(const Plot *plot, gsize row, gsize column)
{
    return json_array_get(json_array_get(plot->canvas->rows, row), column);
}

static double x_of(const Plot *plot, gsize row)
{
    return plot->left + plot->band * ((double)row + 0.5);
}

static double y_of(const Plot *plot, double value)
{
    return plot->bottom - (value - plot->low) / (plot->high - plot->low) * (plot->bottom - plot->top);
}

/* Steps of 1, 2 or 5 times a power of ten. */
static void choose_axis(Plot *plot)
{
    double least = 0, greatest = 0;
    for (gsize row = 0; row < plot->count; row++)
        for (gsize column = 1; column <= plot->series; column++) {
            least = fmin(least, json_number_value(cell_at(plot, row, column)));
            greatest = fmax(greatest, json_number_value(cell_at(plot, row, column)));
        }
    double rough = (greatest > least ? greatest - least : 1) / TICKS;
    double power = pow(10, floor(log10(rough)));
    plot->step = power * (rough <= power ? 1 : rough <= 2 * power ? 2 : rough <= 5 * power ? 5 : 10);
    plot->low = floor(least / plot->step) * plot->step;
    plot->high = fmax(ceil(greatest / plot->step) * plot->step, plot->low + plot->step);
    plot->decimals = (int)fmax(2, 2 - log10(power));
}

static double number_width(const Plot *plot, double value)
{
    g_autofree char *text = canvas_number(value, plot->decimals);
    return LETTER_WIDTH * (double)strlen(text);
}

static gboolean is_slanted(const Plot *plot)
{
    return plot->label_width + 4 > plot->band;
}

static void lay_out(Plot *plot)
{
    for (gsize row = 0; row < plot->count; row++) {
        g_autofree char *label = canvas_label(cell_at(plot, row, 0), LONGEST_LABEL);
        plot->label_width = fmax(plot->label_width, LETTER_WIDTH * (double)text_columns(label));
    }
    for (int i = 0; plot->low + i * plot->step <= plot->high; i++)
        plot->left = fmax(plot->left, CANVAS_MARGIN + 8 + number_width(plot, plot->low + i * plot->step));
    plot->band = (CANVAS_WIDTH - CANVAS_MARGIN - plot->left) / (double)plot->count;
    double drop = is_slanted(plot) ? plot->label_width * SLANT : 0;
    plot->left = fmax(plot->left, drop - plot->band / 2 + 8);
    plot->band = (CANVAS_WIDTH - CANVAS_MARGIN - plot->left) / (double)plot->count;
    plot->label_width = drop ? plot->label_width : fmin(plot->label_width, plot->band - 4);
    plot->bottom = CANVAS_HEIGHT - CANVAS_MARGIN - 2 * LINE_HEIGHT - drop - (plot->low < 0 ? LINE_HEIGHT : 0);
}

static void draw_legend(Plot *plot)
{
    double x = CANVAS_MARGIN, y = plot->canvas->top;
    for (gsize i = 0; i < plot->series; i++) {
        g_autofree char *name =
            canvas_label(json_array_get(plot->canvas->columns, i + 1), 2UL * LONGEST_LABEL);
        double width = 34 + LETTER_WIDTH * (double)text_columns(name);
        if (x + width > CANVAS_WIDTH) {
            x = CANVAS_MARGIN;
            y += LINE_HEIGHT;
        }
        canvas_key(plot->canvas, x, y, i, name);
        x += width;
    }
    plot->top = y + 1.5 * LINE_HEIGHT;
}

static void draw_grid(const Plot *plot)
{
    for (long i = lround(plot->low / plot->step); i <= lround(plot->high / plot->step); i++) {
        double y = y_of(plot, (double)i * plot->step);
        g_autofree char *label = canvas_number((double)i * plot->step, plot->decimals);
        canvas_draw(plot->canvas,
                    "<path d='M# #H#' stroke='@'/><text x='#' y='#' text-anchor='end'>@</text>\n", plot->left,
                    y, (double)CANVAS_WIDTH - CANVAS_MARGIN, i ? "#e3e6ea" : "#555", plot->left - 8, y + 4,
                    label);
    }
}

static void draw_labels(const Plot *plot)
{
    double y = plot->bottom + (plot->low < 0 ? 2 : 1) * LINE_HEIGHT;
    for (gsize row = 0; row < plot->count; row += (gsize)ceil(LINE_HEIGHT / plot->band)) {
        g_autofree char *label = canvas_label(cell_at(plot, row, 0), LONGEST_LABEL);
        canvas_draw(plot->canvas, "<text transform='translate(# #)@' text-anchor='@'>@</text>\n",
                    x_of(plot, row), y, is_slanted(plot) ? " rotate(-45)" : "",
                    is_slanted(plot) ? "end" : "middle", label);
    }
    g_autofree char *name = canvas_label(json_array_get(plot->canvas->columns, 0), 2UL * LONGEST_LABEL);
    canvas_draw(plot->canvas, "<text x='#' y='#' text-anchor='middle'>@</text>\n",
                (plot->left + CANVAS_WIDTH - CANVAS_MARGIN) / 2, CANVAS_HEIGHT - CANVAS_MARGIN / 2.0, name);
}

/* Figures are written for every mark or for none. */
static gboolean figures_fit(const Plot *plot, double room)
{
    for (gsize row = 0; row < plot->count; row++)
        for (gsize column = 1; column <= plot->series; column++)
            if (number_width(plot, json_number_value(cell_at(plot, row, column))) > room)
                return FALSE;
    return TRUE;
}

static void draw_figure(const Plot *plot, double x, double value)
{
    g_autofree char *text = canvas_number(value, plot->decimals);
    canvas_draw(plot->canvas, "<text x='#' y='#' text-anchor='middle' font-size='11'>@</text>\n", x,
                y_of(plot, value) + (value < 0 ? 15 : -7), text);
}

static void draw_bars(const Plot *plot, gsize series)
{
    double width = fmin(80, 0.8 * plot->band / (double)plot->series);
    gboolean figures = figures_fit(plot, plot->series > 1 ? width : plot->band);
    for (gsize row = 0; row < plot->count; row++) {
        const json_t *cell = cell_at(plot, row, series + 1);
        double value = json_number_value(cell);
        double x = x_of(plot, row) + width * ((double)series - (double)plot->series / 2);
        if (json_is_null(cell))
            continue;
        canvas_draw(plot->canvas, "<rect x='#' y='#' width='#' height='#' fill='@'/>\n", x,
                    y_of(plot, fmax(value, 0)), width, fabs(y_of(plot, value) - y_of(plot, 0)),
                    canvas_colour(series));
        if (figures)
            draw_figure(plot, x + width / 2, value);
    }
}

static void draw_line(const Plot *plot, gsize series)
{
    canvas_draw(
        plot->canvas,
        "<path fill='none' stroke='@' stroke-width='2' stroke-linecap='round' stroke-linejoin='round' d='",
        canvas_colour(series));
    for (gsize row = 0; row < plot->count; row++) {
        const json_t *cell = cell_at(plot, row, series + 1);
        gboolean joined = row && !json_is_null(cell_at(plot, row - 1, series + 1));
        if (!json_is_null(cell))
            canvas_draw(plot->canvas, joined ? "L# #" : "M# #h0", x_of(plot, row),
                        y_of(plot, json_number_value(cell)));
    }
    canvas_draw(plot->canvas, "'/>\n");
    gboolean figures = plot->series == 1 && figures_fit(plot, plot->band);
    for (gsize row = 0; row < plot->count && plot->count <= MOST_DOTS; row++) {
        const json_t *cell = cell_at(plot, row, series + 1);
        if (json_is_null(cell))
            continue;
        canvas_draw(plot->canvas, "<circle cx='#' cy='#' r='3.5' fill='@'/>\n", x_of(plot, row),
                    y_of(plot, json_number_value(cell)), canvas_colour(series));
        if (figures)
            draw_figure(plot, x_of(plot, row), json_number_value(cell));
    }
}

void draw_plot(Canvas *canvas, gboolean bars)
{
    Plot plot = {.canvas = canvas,
                 .count = json_array_size(canvas->rows),
                 .series = json_array_size(canvas->columns) - 1};
    choose_axis(&plot);
    lay_out(&plot);
    draw_legend(&plot);
    draw_grid(&plot);
    draw_labels(&plot);
    for (gsize series = 0; series < plot.series; series++)
        (bars ? draw_bars : draw_line)(&plot, series);
}
