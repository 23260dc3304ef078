/* True sentences about a dataset, in the request's language. */
#pragma once

#include "tools/forms/dataset.h"

/* Appends {"kind", "text", "asked"} for each fact about a table as in totals.h, unless the list has it. The
 * kinds are total, figure, scope, extremes, ranking, trend, change, advice, chart and detail. A trend has its
 * "direction", as in series.h. "asked" is copied from the table to its total and extremes. */
gboolean facts_add(json_t *facts, const Dataset *dataset, const json_t *table, GError **error);

/* Takes over `text`. Returns the fact, borrowed. */
json_t *fact_add(json_t *facts, const char *kind, char *text);
