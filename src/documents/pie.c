/* Shares of a whole, clockwise from the top, with a key that gives each figure. */
#include "documents/canvas.h"

#include <math.h>

#define CENTRE_X 220.0
#define RADIUS 180.0

enum {
    KEY_X = 440,
    KEY_HEIGHT = 28,
    LONGEST_LABEL = 26,
};

static double value_of(const json_t *row)
{
    return json_number_value(json_array_get(row, 1));
}

/* In two arcs, because one cannot close a whole circle. The angles are shares of a turn. */
static void draw_slice(Canvas *canvas, double y, double from, double to, gsize index)
{
    canvas_draw(canvas, "<path fill='@' stroke='@' d='M# #", canvas_colour(index),
                to - from < 1 ? "white" : "none", CENTRE_X, y);
    for (int i = 0; i <= 2; i++) {
        double angle = 2 * G_PI * (from + (to - from) * i / 2);
        canvas_draw(canvas, i ? "A# # 0 0 1 " : "L", RADIUS, RADIUS);
        canvas_draw(canvas, "# #", CENTRE_X + RADIUS * sin(angle), y - RADIUS * cos(angle));
    }
    canvas_draw(canvas, "Z'/>\n");
}

void draw_pie(Canvas *canvas)
{
    double total = 0, before = 0;
    json_each (row, canvas->rows)
        total += value_of(row);
    double middle = (canvas->top + CANVAS_HEIGHT - CANVAS_MARGIN) / 2;
    double y = middle - KEY_HEIGHT * ((double)json_array_size(canvas->rows) - 1) / 2;
    json_each (row, canvas->rows) {
        double share = value_of(row) / total;
        if (share > 0)
            draw_slice(canvas, middle, before, before + share, row_index);
        g_autofree char *label = canvas_label(json_array_get(row, 0), LONGEST_LABEL);
        g_autofree char *figure = json_is_null(json_array_get(row, 1))
                                      ? g_strdup("—")
                                      : canvas_number(value_of(row), total < 10 ? 4 : 2);
        canvas_key(canvas, KEY_X, y, row_index, label);
        canvas_draw(canvas, "<text x='#' y='#' text-anchor='end'>@ (#%)</text>\n",
                    (double)CANVAS_WIDTH - CANVAS_MARGIN, y, figure, 100 * share);
        before += share;
        y += KEY_HEIGHT;
    }
}
