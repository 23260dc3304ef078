/* What a reader must know about the data behind a table of totals. */
#pragma once

#include "tools/forms/dataset.h"

/* Why no totals can be trusted for the table, or for any if it is NULL. NULL when they can. The caller owns
 * it. */
char *caveats_obstacle(const Dataset *dataset, const json_t *table);

/* Appends the sentences that are not in `notes` yet: duplicates, joins, blank and unreadable cells. */
gboolean caveats_note(const Dataset *dataset, const json_t *table, json_t *notes, GError **error);
