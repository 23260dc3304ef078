/* A JSON value for people and models. */
#pragma once

#include "base/json.h"

/* Text as it is, and anything else as JSON with its keys in order. Owned by the caller. */
char *value_text(const json_t *value);

/* What outsiders send may nest this deep. A journal puts it deeper still, and must be able to read it back.
 */
#define MOST_NESTING 100
gboolean value_nests_beyond(const json_t *value, int levels);
