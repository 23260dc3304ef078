/* What a request says about duplicates: whether they go, by which key, and which one stays. */
#pragma once

#include "tools/forms/wording.h"

/* Fills "duplicates", "key" and "keep" in a cleaning form. Returns whether their removal is ordered outright.
 */
gboolean repeats_read(Wording *wording, json_t *form);

/* Whether a few of the ids come again in rows that differ. */
gboolean repeats_in_other_rows(const Dataset *dataset, const Field *id);

/* Whether the column names each row, by its heading or because most of its values occur once. */
gboolean repeats_identifies(const Dataset *dataset, const Field *field);
