/* JSON from other programs. What JavaScript and Python write and jansson refuses becomes U+FFFD or a real
 * number, so the value can be journalled and read back. */
#pragma once

#include "base/json.h"

/* NULL for what is not JSON. The caller owns the result. */
json_t *json_parse_foreign(const char *text);
