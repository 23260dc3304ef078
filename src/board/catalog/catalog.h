/* An index of every task, in .cadre/tasks.db, so that lists and searches read no journal. It holds nothing
 * that the journals do not, and is made again where it is missing, damaged or of another version. Nothing is
 * read until the first query, and each query first takes in what has changed. Safe from any thread that
 * holds no ledger's lock. */
#pragma once

#include "board/board.h"
#include "board/task.h"

typedef struct Catalog Catalog;

/* `board` must outlive the result. */
Catalog *catalog_new(Board *board);
void catalog_free(Catalog *catalog);

/* Answers may_see(scope) in SQL, for the scopes of board/scope.h. */
typedef struct {
    gboolean (*may_see)(const char *scope, gconstpointer data);
    gconstpointer data;
} Sight;

/* The rows as [{column: value}], owned by the caller. NULLs are left out, and a column that is declared
 * JSON_TEXT is parsed. Each :name in `sql` is that member of `values`, where a missing one is NULL and an
 * array or object is JSON text. Besides may_see, the SQL may call
 *
 *   grams(text)      the text as an FTS5 table with CATALOG_TOKENIZER should hold it
 *   sought(text)     what a person typed, as the query that finds rows with all its words
 *
 * `sql` must be a constant, as its statement is kept. entries.c has the tables of tasks and questions. */
json_t *catalog_query(Catalog *catalog, const Sight *sight, const char *sql, const json_t *values,
                      GError **error);

#define CATALOG_TOKENIZER "tokenize = \"unicode61 remove_diacritics 2 categories 'L* N* M*'\""

/* Tables that are filled from each task. The parts are listed in catalog.c, and a change to any schema makes
 * the whole index again. */
typedef struct {
    const char *schema;
    /* Brings the task's rows up to date. Its journal has only grown since the last call, unless `forget`
     * came between. It may run under the ledger's lock. */
    gboolean (*update)(Catalog *catalog, const Task *task, GError **error);
    gboolean (*forget)(Catalog *catalog, const char *task, GError **error);
} CatalogPart;

/* For parts only. As catalog_query, but these take over `values`, which may be NULL. */
json_t *catalog_rows(Catalog *catalog, const char *sql, json_t *values, GError **error);
gboolean catalog_run(Catalog *catalog, const char *sql, json_t *values, GError **error);
