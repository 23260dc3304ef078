/* Carries out the clean form, as both a strong model and code fill it:
 *   {"duplicates": "exact" | "keep", "key": [columns],
 *    "keep": "first" | "last" | "earliest" | "latest" | "neither", "filters": as in filters.h,
 *    "fills": [{"column", "with": "value" | "mean" | "median" | "column", "value"}],
 *    "sort": [{"column", "descending"}], "positive"?: [columns], "cleared"?: [columns whose words go],
 *    "renames"?: [{"column", "from", "to"}]}
 * Empty rows go first, then exact duplicates, then what the filters remove, then repeats of the key. */
#pragma once

#include "tools/forms/dataset.h"

/* A form that changes nothing, owned by the caller. */
json_t *scrub_blank_form(void);

/* The form's properties for a strong model, owned by the caller. */
json_t *scrub_properties(const Dataset *dataset);

/* Writes the job's outputs. Returns the number of rows kept, or -1. Each removal and fill is appended to
 * `account` as a sentence, and each unreadable cell that stays to `notes`. */
gint64 scrub_run(const Dataset *dataset, const json_t *form, json_t *account, json_t *notes, GError **error);
