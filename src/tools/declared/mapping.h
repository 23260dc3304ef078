/* A company's own names for the fields of standard objects. A mapping is {object: {standard name: theirs}},
 * where the object "" holds the rows that name none. Arguments are borrowed, and the caller owns each result.
 */
#pragma once

#include "documents/document.h"

/* Reads a sheet whose columns are an optional object, the standard field, and then one for each company.
 * `company` is a column's heading; NULL means the first. */
json_t *mapping_read(const Reading *reading, const char *path, const char *company, GError **error);

/* That sheet with every company: {"columns": [headings], "rows": [[texts]], "standard": the field's column}.
 */
json_t *mapping_sheet(const Reading *reading, const char *path, GError **error);

/* {standard name: theirs} for the listed objects. */
json_t *mapping_names(const json_t *mapping, const json_t *objects);

/* `value` with its keys renamed at every depth: to the company's names, or from them. */
json_t *mapping_outward(const json_t *names, const json_t *value);
json_t *mapping_inward(const json_t *names, const json_t *value);
