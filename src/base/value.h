/* A JSON value for people and models. */
#pragma once

#include "base/json.h"

/* Text as it is, and anything else as JSON with its keys in order. Owned by the caller. */
char *value_text(const json_t *value);
