/* Runs one statement that can only read, within its deadline and a bound on memory. */
#pragma once

#include "documents/database.h"
#include "documents/tables.h"

/* Borrowed from `tables`. */
sqlite3 *tables_database(Tables *tables, GError **error);

/* Gives a new connection its limits and functions. */
void query_set_up(sqlite3 *db);
void functions_register(sqlite3 *db);

/* Gets each row as a borrowed JSON array, the column names first. */
typedef gboolean (*ResultFunc)(json_t *cells, gpointer data, GError **error);

/* Hands on at most `most` rows. Returns the number of all rows, or -1. */
gint64 query_run(Tables *tables, const Query *query, gsize most, ResultFunc take, gpointer data,
                 GError **error);

/* tables_save for a workbook, written straight to `path`. */
gint64 save_xlsx(Tables *tables, const Query *query, const char *path, GError **error);

/* A cell of a result as text, owned by the caller. */
char *result_cell_text(const json_t *cell);

/* The width of `text` in Latin letters, of which a Chinese character takes two. */
gsize text_columns(const char *text);
