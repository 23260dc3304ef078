/* Merges notes without a model, for when the model would only copy the first few. Notes that share uncommon
 * words make a theme, and its most typical note speaks for it. */
#pragma once

#include "base/json.h"

/* At most `most` notes, owned by the caller: first those that bear on `request`, then those that the most
 * files support. */
json_t *themes_of(const json_t *notes, const char *request, gsize most);
