#include "documents/canvas.h"

#include "documents/cell.h"
#include "documents/query.h"
#include "documents/xml.h"

#include <math.h>

void canvas_draw(Canvas *canvas, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    for (char number[NUMBER_TEXT_SIZE]; *format; format++)
        if (*format == '#')
            g_string_append(canvas->svg, number_format(round(va_arg(values, double) * 10) / 10, number));
        else if (*format == '@')
            xml_append_escaped(canvas->svg, va_arg(values, const char *));
        else
            g_string_append_c(canvas->svg, (char)(*format == '\'' ? '"' : *format));
    va_end(values);
}

const char *canvas_colour(gsize index)
{
    static const char *const colours[] = {"#2f6fb0", "#e58a1f", "#2e9c78", "#c8504f", "#8569b5", "#56b4d9",
                                          "#b59a1e", "#d47fb0", "#6b7b8c", "#8a5a3c", "#8fbf54", "#27406b"};
    return colours[index % G_N_ELEMENTS(colours)];
}

void canvas_key(Canvas *canvas, double x, double y, gsize index, const char *label)
{
    canvas_draw(canvas, "<rect x='#' y='#' width='12' height='12' fill='@'/><text x='#' y='#'>@</text>\n", x,
                y - 10, canvas_colour(index), x + 17, y, label);
}

char *canvas_label(const json_t *cell, gsize columns)
{
    g_autofree char *text = json_is_null(cell) ? g_strdup("—") : result_cell_text(cell);
    if (text_columns(text) <= columns)
        return g_steal_pointer(&text);
    const char *end = text;
    for (gsize used = 0; (used += 1 + g_unichar_iswide(g_utf8_get_char(end))) < columns;)
        end = g_utf8_next_char(end);
    return g_strdup_printf("%.*s…", (int)(end - text), text);
}

char *canvas_number(double value, int decimals)
{
    char digits[NUMBER_TEXT_SIZE];
    double scale = pow(10, decimals);
    GString *text = g_string_new(number_format(round(value * scale) / scale, digits));
    for (gssize at = (gssize)strcspn(digits, ".e") - 3; at > (*digits == '-'); at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}
