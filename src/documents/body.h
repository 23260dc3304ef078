/* A sheet's data rows. Empty rows are passed over. Titles, repeated headers, units, totals and closing notes
 * are set aside, so that nothing is counted twice. */
#pragma once

#include "documents/header.h"

/* Hands on rows that start at the header's first column and are no wider than it. Appends the first rows that
 * were set aside to the array `asides`, as {"line", "text"}. */
gboolean body_read(const Worksheet *sheet, const Header *header, json_t *asides, RowFunc take, gpointer data,
                   GError **error);
