/* Reaches into nested JSON whose shape is not to be trusted. */
#pragma once

#include "base/json.h"

/* The value at a path such as "choices/0/delta", borrowed; NULL if any step is missing. */
json_t *json_at(const json_t *value, const char *path);
