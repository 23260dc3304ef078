/* Queries' results as a workbook. Text is written as text, so it never runs; ISO dates become Excel's dates.
 */
#include "documents/cell.h"
#include "documents/query.h"

#include <xlsxwriter.h>

enum {
    NARROWEST = 10,
    WIDEST = 50,
    FIRST_YEAR = 1901,
    LONGEST_TITLE = 31, /* in UTF-16 units */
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

/* Excel refuses some characters, an apostrophe at either end, and more than its length. */
static char *valid_title(const char *wanted, const char *suffix)
{
    g_autofree char *text = g_strstrip(g_strdelimit(g_utf8_make_valid(wanted, -1), "[]:*?/\\\t\r\n", ' '));
    char *start = text + strspn(text, "' "), *end = start;
    for (gsize units = strlen(suffix); *end; end = g_utf8_next_char(end)) {
        units += 1 + (g_utf8_get_char(end) > G_MAXUINT16);
        if (units > LONGEST_TITLE)
            break;
    }
    while (end > start && strchr("' ", end[-1]))
        end--;
    *end = '\0';
    return g_strconcat(*start ? start : "Sheet", suffix, NULL);
}

/* Excel compares titles without case. */
static char *distinct_title(GHashTable *taken, const char *wanted)
{
    char *title = valid_title(wanted, "");
    for (int i = 2; !g_hash_table_add(taken, g_utf8_casefold(title, -1)); i++) {
        g_autofree char *suffix = g_strdup_printf(" %d", i);
        g_free(title);
        title = valid_title(wanted, suffix);
    }
    return title;
}

static json_t *write_sheet(const Saving *saving, gsize index, Writer writer, GError **error)
{
    if (!writer.sheet) {
        fail(error, CADRE_ERROR_FAILED, "The workbook's temporary file could not be made.");
        return NULL;
    }
    g_autoptr(GArray) widths = g_array_new(FALSE, TRUE, sizeof(gsize));
    writer.widths = widths;
    worksheet_freeze_panes(writer.sheet, 1, 0);
    json_t *result =
        query_run(saving->tables, &saving->queries[index], saving->most, take_row, &writer, error);
    for (guint i = 0; i < widths->len; i++)
        worksheet_set_column(writer.sheet, i, i,
                             (double)CLAMP(g_array_index(widths, gsize, i) + 2, NARROWEST, WIDEST), NULL);
    return result;
}

static json_t *write_sheets(const Saving *saving, lxw_workbook *book, GError **error)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(taken, g_strdup("history")); /* Excel keeps this one for itself */
    Writer writer = {.bold = workbook_add_format(book),
                     .day = add_format(book, "yyyy-mm-dd"),
                     .moment = add_format(book, "yyyy-mm-dd hh:mm:ss")};
    format_set_bold(writer.bold);
    json_t *result = NULL;
    for (gsize i = 0; i < saving->count && (result || !i); i++) {
        g_autofree char *title = saving->titles ? distinct_title(taken, saving->titles[i] ?: "") : NULL;
        writer.sheet = workbook_add_worksheet(book, title);
        json_decref(result);
        result = write_sheet(saving, i, writer, error);
    }
    return result;
}

json_t *save_xlsx(const Saving *saving, const char *path, GError **error)
{
    lxw_workbook *book = workbook_new_opt(path, &(lxw_workbook_options){.constant_memory = LXW_TRUE});
    if (!book) {
        fail(error, CADRE_ERROR_FAILED, "The workbook could not be made.");
        return NULL;
    }
    g_autoptr(json_t) result = write_sheets(saving, book, error);
    lxw_error status = workbook_close(book);
    if (result && status && !fail(error, CADRE_ERROR_FAILED, "%s", lxw_strerror(status)))
        return NULL;
    return g_steal_pointer(&result);
}
