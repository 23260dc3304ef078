#include "documents/sheet.h"

typedef struct {
    guint start, count;
    gint64 line;
} HeldRow;

enum {
    BYTES_PER_CELL = 64 /* a long text counts against the limit as several cells */
};

static const Cell EMPTY = {.text = ""};

static void sheet_free(gpointer data)
{
    Worksheet *sheet = data;
    g_free(sheet->name);
    g_clear_pointer(&sheet->names, g_ptr_array_unref);
    g_array_unref(sheet->cells);
    g_array_unref(sheet->rows);
    g_string_chunk_free(sheet->texts);
    g_free(sheet);
}

GPtrArray *sheets_new(void)
{
    return g_ptr_array_new_with_free_func(sheet_free);
}

Worksheet *sheet_add(GPtrArray *sheets, const Source *source, const char *name, GError **error)
{
    if (sheets->len == MOST_TABLES) {
        fail(error, CADRE_ERROR_INPUT, _("%s is over the limit of %d tables. Split it into smaller files."),
             source->name, MOST_TABLES);
        return NULL;
    }
    Worksheet *sheet = g_new(Worksheet, 1);
    *sheet =
        (Worksheet){source, g_strdup(name), .cells = g_array_new(FALSE, FALSE, sizeof(Cell)),
                    .rows = g_array_new(FALSE, FALSE, sizeof(HeldRow)), .texts = g_string_chunk_new(1 << 16)};
    sheet->spent = sheets->len ? ((Worksheet *)sheets->pdata[sheets->len - 1])->spent : 0;
    g_ptr_array_add(sheets, sheet);
    return sheet;
}

void sheet_start_row(Worksheet *sheet, gint64 line)
{
    HeldRow row = {sheet->cells->len, 0, line};
    g_array_append_val(sheet->rows, row);
}

static gboolean has_room(Worksheet *sheet, guint column, gsize cells, GError **error)
{
    sheet->spent += cells;
    return (column < MOST_COLUMNS && sheet->spent <= MOST_HELD_CELLS) ||
           fail(error, CADRE_ERROR_INPUT,
                _("%s is over the limit of %d columns or %d cells. Split it, or save it as CSV."),
                sheet->source->name, MOST_COLUMNS, MOST_HELD_CELLS);
}

/* A row's cells lie together, so one that is not last moves to the end before it grows. */
static void widen(Worksheet *sheet, HeldRow *row, guint count)
{
    GArray *cells = sheet->cells;
    guint start = row->start + row->count == cells->len ? row->start : cells->len;
    g_array_set_size(cells, start + count);
    for (guint i = start == row->start ? row->count : 0; i < count; i++)
        g_array_index(cells, Cell, start + i) =
            i < row->count ? g_array_index(cells, Cell, row->start + i) : EMPTY;
    row->start = start;
    row->count = count;
}

gboolean sheet_put(Worksheet *sheet, guint index, guint column, const char *text, gboolean native,
                   GError **error)
{
    gsize size = strlen(text);
    if (!has_room(sheet, column, index - MIN(index, sheet->rows->len) + size / BYTES_PER_CELL, error))
        return FALSE;
    while (sheet->rows->len <= index)
        sheet_start_row(sheet, sheet->rows->len + 1);
    HeldRow *row = &g_array_index(sheet->rows, HeldRow, index);
    guint before = sheet->cells->len;
    if (column >= row->count)
        widen(sheet, row, column + 1);
    Cell *cell = &g_array_index(sheet->cells, Cell, row->start + column);
    /* The text that is replaced keeps its room. */
    gboolean replaces = cell->text != EMPTY.text;
    *cell = (Cell){g_string_chunk_insert(sheet->texts, text), size, native};
    return has_room(sheet, column, sheet->cells->len - before + replaces, error);
}

gboolean sheet_set(Worksheet *sheet, guint column, const char *text, gboolean native, GError **error)
{
    return sheet_put(sheet, sheet->rows->len - 1, column, text, native, error);
}

Row sheet_row(const Worksheet *sheet, guint index)
{
    const HeldRow *held =
        index < sheet->rows->len ? &g_array_index(sheet->rows, HeldRow, index) : &(HeldRow){0};
    return (Row){held->count ? &g_array_index(sheet->cells, Cell, held->start) : NULL, held->count,
                 held->line};
}

gboolean sheet_read(const Worksheet *sheet, RowFunc take, gpointer data, GError **error)
{
    if (sheet->delimiter)
        return delimited_read(sheet->source, sheet->delimiter, take, data, error);
    GError *failure = NULL;
    for (guint i = 0; i < sheet->rows->len; i++) {
        Row row = sheet_row(sheet, i);
        if (!take(&row, data, &failure))
            break;
    }
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

Cell row_cell(const Row *row, guint column)
{
    return column < row->count ? cell_trim(row->cells[column]) : EMPTY;
}
