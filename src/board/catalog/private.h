/* What the files behind catalog.h share. */
#pragma once

#include "board/catalog/catalog.h"
#include "documents/database.h"

/* It owns its members, but for the board and the sight. */
struct Catalog {
    Board *board;
    const char *workspace;

    GMutex lock; /* guards all but `stirred` */
    sqlite3 *db; /* NULL until the first query, and after a failure */
    GHashTable *statements;
    gboolean is_damaged;
    const Sight *sight;  /* of the query under way */
    gboolean has_looked; /* at every task, since the file was opened */
    gint64 listed;       /* the time of tasks/ when it was last read; 0 where it must be read again */

    GMutex stirring; /* is taken under ledgers' locks, so nothing else is taken under it */
    json_t *stirred; /* the set of tasks with news */
};

/* Ends with NULL. */
extern const CatalogPart *const catalog_parts[];
extern const CatalogPart catalog_entries, catalog_mail, catalog_threads, catalog_finished, catalog_stages;

/* statements.c */
void catalog_add_functions(Catalog *catalog);
gboolean catalog_fail(Catalog *catalog, GError **error);

/* refresh.c. Within a transaction. */
gboolean catalog_refresh(Catalog *catalog, GError **error);

/* entries.c. The row of a task whose journal cannot be read. */
gboolean catalog_enter_damaged(Catalog *catalog, const char *name, const char *why, GError **error);
