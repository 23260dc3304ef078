/* The tables in a desk's files. A file is loaded only once SQLite asks for its table, so a bad or huge one
 * costs an unrelated query nothing. */
#pragma once

#include "documents/tables.h"
#include "tools/tool.h"

/* Owns all but the desk. */
typedef struct {
    const Desk *desk;
    Tables *tables;
    GPtrArray *unloaded; /* mounted paths */
} Library;

Library library_open(const Desk *desk);
void library_clear(Library *library);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Library, library_clear)

/* As tables_query. An error lists the real tables and columns. */
json_t *library_query(Library *library, const Query *query, gsize most, GError **error);

/* The same for a result that goes straight into a deliverable, where no model would see a warning: a query
 * that reads unreadable cells must deal with them. */
json_t *library_query_sound(Library *library, const Query *query, gsize most, GError **error);

/* A file that was not loaded and whose table would have had the same name, borrowed; else NULL. */
const char *library_namesake(const Library *library, const Table *table);

/* A query that ends with the call. It borrows both. */
Query call_query(const ToolCall *call, const char *sql);
