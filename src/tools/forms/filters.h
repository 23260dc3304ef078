/* A filter is {"action": "keep" | "drop", "column", "test", "values": [texts]}. A row stays if it passes
 * every "keep" and no "drop". A blank cell passes only the tests for blanks. The caller owns each result. */
#pragma once

#include "tools/forms/dataset.h"

/* The schema of a list of filters, and of the name of a column. */
json_t *filters_schema(const Dataset *dataset);
json_t *column_schema(const Dataset *dataset);

/* `value` as SQL, if it suits the field's type. */
char *filter_literal(const Field *field, const char *value, GError **error);

/* SQL that is true for the rows that the filter removes, and never NULL. The error is for the model. */
char *filter_removes(const Dataset *dataset, const json_t *filter, GError **error);

/* SQL that is true for the rows that stay. */
char *filters_sql(const Dataset *dataset, const json_t *filters, GError **error);

/* "amount is below 0", or "amount is not below 0" for the rows that a "keep" removes. */
char *filter_reason(const json_t *filter, Language language);

/* "only rows where..., without rows where..."; empty for no filters. */
char *filters_words(const json_t *filters, Language language);
