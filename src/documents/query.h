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

/* As tables_query, but ignores `output`. Every row goes to `take`, unless that is NULL. */
json_t *query_run(Tables *tables, const Query *query, gsize most, ResultFunc take, gpointer data,
                  GError **error);

/* Queries and the file that they go to. All members are borrowed. */
typedef struct {
    Tables *tables;
    const Query *queries;
    const char *const *titles; /* of a workbook's sheets; may be NULL */
    gsize count;
    gsize most; /* rows in the result that is returned */
    const char *name;
} Saving;

/* Writes a workbook straight to `path`. Returns the last query's result, which the caller owns. */
json_t *save_xlsx(const Saving *saving, const char *path, GError **error);

/* A cell of a result as text, owned by the caller. */
char *result_cell_text(const json_t *cell);

/* The width of `text` in Latin letters, of which a Chinese character takes two. */
gsize text_columns(const char *text);
