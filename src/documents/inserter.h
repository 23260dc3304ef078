/* Inserts rows on a thread of its own, while the caller parses the next ones. The connection is that thread's
 * until inserter_finish. */
#pragma once

#include "documents/column.h"
#include "documents/database.h"

typedef struct Inserter Inserter;

Inserter *inserter_start(sqlite3 *db, const char *table, guint width);

/* Copies one row of `width` values. */
void inserter_add(Inserter *inserter, const Value *values);

/* Waits for the last row, and frees the inserter. */
gboolean inserter_finish(Inserter *inserter, GError **error);
