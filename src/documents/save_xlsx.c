/* A query's result as a workbook. Text is written as text, so it never runs; ISO dates become Excel's dates.
 */
#include "documents/cell.h"
#include "documents/query.h"

#include <xlsxwriter.h>

enum {
    NARROWEST = 10,
    WIDEST = 50,
    FIRST_YEAR = 1901,
};

typedef struct {
    lxw_worksheet *sheet;
    lxw_format *bold, *day, *moment;
    lxw_row_t row;
    GArray *widths;
} Writer;

static lxw_error write_text(Writer *writer, lxw_col_t column, const char *text)
{
    Date date;
    char iso[DATE_TEXT_SIZE];
    if (!writer->row || !date_parse(text, CLUE_NONE, &date) || !date.real || date.microseconds ||
        date.year < FIRST_YEAR || !date_format(&date, TRUE, iso) || !g_str_equal(iso, text))
        return worksheet_write_string(writer->sheet, writer->row, column, text,
                                      writer->row ? NULL : writer->bold);
    lxw_datetime moment = {
        date.year, date.month, date.day, date.seconds / 3600, date.seconds / 60 % 60, date.seconds % 60};
    return worksheet_write_datetime(writer->sheet, writer->row, column, &moment,
                                    date.timed ? writer->moment : writer->day);
}

static gboolean take_row(json_t *cells, gpointer data, GError **error)
{
    Writer *writer = data;
    g_array_set_size(writer->widths, json_array_size(cells));
    json_each (cell, cells) {
        g_autofree char *text = result_cell_text(cell);
        /* Excel keeps fifteen digits. */
        gboolean number = json_is_real(cell) || (json_is_integer(cell) && strlen(text) <= DBL_DIG);
        lxw_error status = number ? worksheet_write_number(writer->sheet, writer->row, cell_index,
                                                           json_number_value(cell), NULL)
                                  : write_text(writer, cell_index, text);
        if (status)
            return fail(error, CADRE_ERROR_FAILED, "Row %u does not fit in a workbook: %s Save it as CSV.",
                        writer->row, lxw_strerror(status));
        gsize *width = &g_array_index(writer->widths, gsize, cell_index);
        *width = MAX(*width, text_columns(text));
    }
    writer->row++;
    return TRUE;
}

static lxw_format *add_format(lxw_workbook *book, const char *code)
{
    lxw_format *format = workbook_add_format(book);
    format_set_num_format(format, code);
    return format;
}

gint64 save_xlsx(Tables *tables, const Query *query, const char *path, GError **error)
{
    lxw_workbook *book = workbook_new_opt(path, &(lxw_workbook_options){.constant_memory = LXW_TRUE});
    lxw_worksheet *sheet = book ? workbook_add_worksheet(book, NULL) : NULL;
    if (!sheet) {
        lxw_workbook_free(book);
        fail(error, CADRE_ERROR_FAILED, "The workbook's temporary file could not be made.");
        return -1;
    }
    g_autoptr(GArray) widths = g_array_new(FALSE, TRUE, sizeof(gsize));
    Writer writer = {sheet,
                     workbook_add_format(book),
                     add_format(book, "yyyy-mm-dd"),
                     add_format(book, "yyyy-mm-dd hh:mm:ss"),
                     0,
                     widths};
    format_set_bold(writer.bold);
    worksheet_freeze_panes(sheet, 1, 0);
    gint64 rows = query_run(tables, query, G_MAXSIZE, take_row, &writer, error);
    for (guint i = 0; i < widths->len; i++)
        worksheet_set_column(sheet, i, i,
                             (double)CLAMP(g_array_index(widths, gsize, i) + 2, NARROWEST, WIDEST), NULL);
    lxw_error status = workbook_close(book);
    return rows < 0 || (status && !fail(error, CADRE_ERROR_FAILED, "%s", lxw_strerror(status))) ? -1 : rows;
}
