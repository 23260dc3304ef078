/* Rows of cells as a file lays them out, before anything is known of headers or types. A sheet can be read
 * any number of times: a delimited file is streamed anew, and any other is held in memory. */
#pragma once

#include "documents/cell.h"
#include "documents/source.h"

/* Borrowed for the length of a call. */
typedef struct {
    const Cell *cells;
    guint count;
    gint64 line; /* where the user finds it: the line, the spreadsheet's row or the record's number */
} Row;

/* Returning FALSE stops the reading, and is a failure only if it sets `error`. */
typedef gboolean (*RowFunc)(const Row *row, gpointer data, GError **error);

typedef struct {
    const Source *source; /* borrowed */
    char *name;           /* NULL for a file's only or main sheet */
    char delimiter;       /* set where the file is streamed */
    GPtrArray *names;     /* set where the format names the columns, so that every row is data */
    GArray *cells, *rows;
    GStringChunk *texts;
    gsize spent; /* of the file's limit of cells, by this sheet and those before it */
} Worksheet;

/* An array for sheets, which owns them. */
GPtrArray *sheets_new(void);

/* Adds an empty sheet to `sheets`, or fails where they are too many. */
Worksheet *sheet_add(GPtrArray *sheets, const Source *source, const char *name, GError **error);

void sheet_start_row(Worksheet *sheet, gint64 line);

/* Copies `text` into the last row. Fails where the sheet is too large. */
gboolean sheet_set(Worksheet *sheet, guint column, const char *text, gboolean native, GError **error);

/* The same for any row, counted from 0. Missing rows are added. */
gboolean sheet_put(Worksheet *sheet, guint index, guint column, const char *text, gboolean native,
                   GError **error);

/* A held row, whose texts end with a NUL. It lasts until the sheet changes, and is empty past the end. */
Row sheet_row(const Worksheet *sheet, guint index);

gboolean sheet_read(const Worksheet *sheet, RowFunc take, gpointer data, GError **error);

/* Trimmed, and empty beyond the row's end. */
Cell row_cell(const Row *row, guint column);

/* A reader for each format: it adds the file's sheets. */
typedef gboolean (*SheetsFunc)(const Source *source, GPtrArray *sheets, GError **error);
gboolean delimited_sheets(const Source *source, GPtrArray *sheets, GError **error);
gboolean json_sheets(const Source *source, GPtrArray *sheets, GError **error);
gboolean json_lines_sheets(const Source *source, GPtrArray *sheets, GError **error);
gboolean xlsx_sheets(const Source *source, GPtrArray *sheets, GError **error);
gboolean xls_sheets(const Source *source, GPtrArray *sheets, GError **error);
gboolean html_sheets(const Source *source, GPtrArray *sheets, GError **error);

gboolean delimited_read(const Source *source, char delimiter, RowFunc take, gpointer data, GError **error);

/* Whether a spreadsheet would run text that starts so. Saving puts an apostrophe first; reading takes it off.
 */
gboolean starts_like_formula(const char *text);
