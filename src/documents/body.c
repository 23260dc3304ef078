#include "documents/body.h"

#include "documents/totals.h"

enum {
    MOST_ASIDES = 20,
    ASIDE_TOKENS = 80,
};

typedef struct {
    const Worksheet *sheet;
    const Header *header;
    json_t *asides;
    RowFunc take;
    gpointer data;
    GPtrArray *held; /* a sheet of rows that are data only if more data follows: "Total", and notes */
    Group group;
    gboolean after_total;
    gboolean total_seen;
    gboolean stopped;
} Body;

static gboolean set_aside(const Row *row, gpointer data, G_GNUC_UNUSED GError **error)
{
    Body *body = data;
    if (json_array_size(body->asides) == MOST_ASIDES)
        return TRUE;
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < row->count; i++) {
        Cell cell = row_cell(row, i);
        if (cell.size)
            g_string_append_printf(text, "%s%.*s", text->len ? " | " : "", (int)cell.size, cell.text);
    }
    g_autofree char *clipped = text_clip(text->str, ASIDE_TOKENS);
    json_array_append_new(body->asides, json_pack("{sI ss}", "line", (json_int_t)row->line, "text", clipped));
    return TRUE;
}

/* The row's length where there is none. */
static guint next_filled(const Row *row, guint column)
{
    while (column < row->count && !row_cell(row, column).size)
        column++;
    return column;
}

static gboolean hand_on(const Row *row, gpointer data, GError **error)
{
    Body *body = data;
    guint start = MIN(body->header->first_column, row->count);
    guint end = MIN(start + body->header->names->len, row->count);
    if (next_filled(row, end) < row->count || (start && next_filled(row, 0) < start))
        return fail(
            error, CADRE_ERROR_INPUT,
            _("%s, line %ld: the row has a cell that the header does not name. Put quotation marks around "
              "cells that hold \"%c\", or set `delimiter` under [reading] in config.toml."),
            body->sheet->source->name, (long)row->line, body->sheet->delimiter);
    body->stopped = !body->take(&(Row){start ? row->cells + start : row->cells, end - start, row->line},
                                body->data, error);
    return !body->stopped;
}

static gboolean repeats_header(const Body *body, const Row *row)
{
    const GPtrArray *names = body->header->names;
    for (guint i = 0; i < names->len; i++)
        if (!cell_is_one_of(row_cell(row, body->header->first_column + i),
                            (const char *[]){names->pdata[i], NULL}))
            return FALSE;
    return names->len > 1;
}

/* A lone cell that follows a total, has a label, or stands on a line with no delimiter. */
static gboolean is_note(const Body *body, const Row *row, guint first)
{
    if (body->header->names->len < 2 || next_filled(row, first + 1) < row->count)
        return FALSE;
    Cell cell = row->cells[first];
    return body->after_total || body->held->len || (body->sheet->delimiter && row->count == 1) ||
           g_strstr_len(cell.text, cell.size, "：") || g_strstr_len(cell.text, cell.size, ": ");
}

static gboolean hold(Body *body, const Row *row, GError **error)
{
    Worksheet *held =
        body->held->len ? body->held->pdata[0] : sheet_add(body->held, body->sheet->source, NULL, error);
    sheet_start_row(held, row->line);
    for (guint i = 0; i < row->count; i++) {
        g_autofree char *text = g_strndup(row->cells[i].text, row->cells[i].size);
        if (!sheet_set(held, i, text, row->cells[i].native, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean release(Body *body, RowFunc take, GError **error)
{
    gboolean read = !body->held->len || sheet_read(body->held->pdata[0], take, body, error);
    g_ptr_array_set_size(body->held, 0);
    return read && !body->stopped;
}

static gboolean take_row(const Row *row, gpointer data, GError **error)
{
    Body *body = data;
    guint first = next_filled(row, 0);
    if (first == row->count)
        return body->header->names->len > 1 || row->count != 1 || row->line <= body->header->last_line ||
               hand_on(row, body, error);
    if (row->line <= body->header->last_line)
        return row->line >= body->header->first_line || set_aside(row, body, error);
    if (row->line == body->header->units_line || repeats_header(body, row))
        return set_aside(row, body, error);
    TotalKind total = total_kind(row, first, &body->group);
    if (total == TOTAL_SURE) {
        body->after_total = TRUE;
        return set_aside(row, body, error);
    }
    if (!body->total_seen && total == TOTAL_IF_LAST) {
        body->total_seen = body->after_total = TRUE;
        return hold(body, row, error);
    }
    if ((total == TOTAL_COMPANION && body->after_total) || is_note(body, row, first))
        return hold(body, row, error);
    body->after_total = FALSE;
    if (first == body->header->first_column && next_filled(row, first + 1) < row->count)
        group_add(&body->group, row_cell(row, first));
    return (!body->held->len || release(body, hand_on, error)) && hand_on(row, body, error);
}

gboolean body_read(const Worksheet *sheet, const Header *header, json_t *asides, RowFunc take, gpointer data,
                   GError **error)
{
    if (sheet->names)
        return sheet_read(sheet, take, data, error);
    g_autoptr(GPtrArray) held = sheets_new();
    Body body = {sheet, header, asides, take, data, .held = held};
    if (!sheet_read(sheet, take_row, &body, error))
        return FALSE;
    release(&body, set_aside, NULL);
    return TRUE;
}
