/* Where a sheet's table starts, and what its columns are called. */
#pragma once

#include "documents/sheet.h"

typedef struct {
    GPtrArray *names;             /* distinct in SQL's eyes; none for an empty sheet */
    guint first_column;           /* empty columns before it are no part of the table */
    gint64 first_line, last_line; /* of the header; before them come titles, and after them data */
    gint64 units_line;            /* of a row of units under the header, or 0 */
} Header;

/* The caller owns `header->names`, on failure too. */
gboolean header_find(const Worksheet *sheet, Header *header, GError **error);
