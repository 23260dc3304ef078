/* Finds what an instruction groups by and what it counts. */
#pragma once

#include "tools/forms/wording.h"

/* Turns each such mention into a CUE_KEY with its field, whose sense is a period or "". Each count gets the
 * field whose distinct values it counts, or none for rows. Call it after the conditions are read. */
void keys_read(Wording *wording);

/* {"column", "period"?} for a CUE_KEY, owned by the caller. */
json_t *key_group(const Mention *key);

gboolean mention_is_measure(const Mention *mention);
gboolean mention_crosses(const Mention *mention); /* it asks for a table by two things at once */

/* The nearest unused mention on one side (`step` is 1 or -1), or the break that ends its phrase. */
Mention *mention_beside(Mention *mention, int step);
