/* The drawing that all kinds of chart share. Numbers are written with a point in any locale. */
#pragma once

#include "base/json.h"

enum {
    CANVAS_WIDTH = 800,
    CANVAS_HEIGHT = 480,
    CANVAS_MARGIN = 20,
    LETTER_WIDTH = 7,
};

typedef struct {
    GString *svg;
    const json_t *columns, *rows; /* borrowed */
    double top;                   /* below the title */
} Canvas;

/* Like printf, where each # is a double and each @ is a string to escape. */
void canvas_draw(Canvas *canvas, const char *format, ...);

const char *canvas_colour(gsize index);

/* A swatch and its label, with the baseline at `y`. */
void canvas_key(Canvas *canvas, double x, double y, gsize index, const char *label);

/* A cell as text of at most that many columns, and a number with its thousands parted. The caller owns both.
 */
char *canvas_label(const json_t *cell, gsize columns);
char *canvas_number(double value, int decimals);

void draw_plot(Canvas *canvas, gboolean bars);
void draw_pie(Canvas *canvas);
