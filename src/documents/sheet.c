#include "documents/sheet.h"

typedef struct {
    guint start, count;
    gint64 line;
} HeldRow;

static const Cell EMPTY = {.text = ""};

static void sheet_free(gpointer data)
{
    Sheet *sheet = data;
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

Sheet *sheet_add(GPtrArray *sheets, const Source *source, const char *name, GError **error)
{
    if (sheets->len == MOST_TABLES) {
        fail(error, CADRE_ERROR_INPUT, _("%s is over the limit of %d tables. Split it into smaller files."),
             source->name, MOST_TABLES);
        return NULL;
    }
    Sheet *sheet = g_new(Sheet, 1);
    *sheet =
        (Sheet){source, g_strdup(name), .cells = g_array_new(FALSE, FALSE, sizeof(Cell)),
                .rows = g_array_new(FALSE, FALSE, sizeof(HeldRow)), .texts = g_string_chunk_new(1 << 16)};
    g_ptr_array_add(sheets, sheet);
    return sheet;
}

void sheet_start_row(Sheet *sheet, gint64 line)
{
    HeldRow row = {sheet->cells->len, 0, line};
    g_array_append_val(sheet->rows, row);
}

gboolean sheet_set(Sheet *sheet, guint column, const char *text, gboolean native, GError **error)
{
    if (column >= MOST_COLUMNS || sheet->cells->len >= MOST_HELD_CELLS)
        return fail(
            error, CADRE_ERROR_INPUT,
            _("%s has a table over the limit of %d columns or %d cells. Split it, or save it as CSV."),
            sheet->source->name, MOST_COLUMNS, MOST_HELD_CELLS);
    HeldRow *row = &g_array_index(sheet->rows, HeldRow, sheet->rows->len - 1);
    for (; row->count <= column; row->count++)
        g_array_append_val(sheet->cells, EMPTY);
    g_array_index(sheet->cells, Cell, row->start + column) =
        (Cell){g_string_chunk_insert(sheet->texts, text), strlen(text), native};
    return TRUE;
}

gboolean sheet_read(const Sheet *sheet, RowFunc take, gpointer data, GError **error)
{
    if (sheet->delimiter)
        return delimited_read(sheet->source, sheet->delimiter, take, data, error);
    GError *failure = NULL;
    for (guint i = 0; i < sheet->rows->len; i++) {
        const HeldRow *held = &g_array_index(sheet->rows, HeldRow, i);
        Row row = {held->count ? &g_array_index(sheet->cells, Cell, held->start) : NULL, held->count,
                   held->line};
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
