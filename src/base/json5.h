/* JSON as models and people write it: JSON5, plus raw line breaks in strings and Python's True, False and
 * None. Text that was cut short is never completed. The caller owns the result. */
#pragma once

#include "base/json.h"

/* With `end` NULL, only white space may follow the value. Otherwise *end is set to where it stopped. */
json_t *json5_parse(const char *text, const char **end, GError **error);
