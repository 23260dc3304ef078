/* Profiles and inserts rows on a thread of its own, while the caller parses the next ones. All that it is
 * given is that thread's until inserter_finish. */
#pragma once

#include "documents/column.h"
#include "documents/database.h"

typedef struct Inserter Inserter;

/* `columns` holds each column's ColumnCounts, and `row_hashes` gets a guint64 for each row. */
Inserter *inserter_start(sqlite3 *db, const char *table, GPtrArray *columns, GArray *row_hashes);

/* Copies one row, with a cell for each column. */
void inserter_add(Inserter *inserter, const Parsed *cells);

/* Waits for the last row, and frees the inserter. */
gboolean inserter_finish(Inserter *inserter, GError **error);
