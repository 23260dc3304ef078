/* The aggregate form, as both a strong model and layout.h fill it:
 *   {"computed": [{"name", "formula"}], "decimals"?, "tables": [table]}
 * where a table is
 *   {"filters": as in filters.h, "groups": [{"column", "period"?}], "measures": [{"function", "column"?}],
 *    "order"?, "top"?, "extremes"?, "share"?, "change"?: "previous" | "year", "margins"?}
 * Order, top, extremes and change go by the first measure. With several groups, top cuts the last one within
 * the others. The caller owns each result. */
#pragma once

#include "tools/forms/dataset.h"

/* The form's properties, for a strong model. */
json_t *totals_properties(const Dataset *dataset);

/* One query for the table: its groups, its measures, then shares and change, under headings for people. A
 * blank group comes last, under a label. `decimals` is -1 for the usual two. The error is for the model. */
char *totals_sql(const Dataset *dataset, const json_t *table, int decimals, GError **error);

/* SQL for a group's label, and for its period as a number that counts up by one. */
char *group_sql(const Dataset *dataset, const json_t *group);
char *group_ordinal_sql(const Dataset *dataset, const json_t *group);
char *measure_sql(const Dataset *dataset, const json_t *measure);

/* The group's period, or NULL. Borrowed. */
const char *group_period(const json_t *group);

/* Whether the groups' values add up to the whole. */
gboolean measure_adds_up(const json_t *measure);
