/* JSON as models and people write it: JSON5, plus raw line breaks in strings and Python's True, False and
 * None. An unknown escape such as \d keeps its backslash. Infinity, NaN and U+0000 are refused, and text that
 * was cut short is never completed. The caller owns the result. */
#pragma once

#include "base/json.h"

/* With `end` NULL, only white space may follow the value. Otherwise *end is set to where it stopped. */
json_t *json5_parse(const char *text, const char **end, GError **error);
