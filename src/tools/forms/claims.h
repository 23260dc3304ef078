/* Checks a model's prose against the facts of facts.h. */
#pragma once

#include "base/json.h"

/* Refuses a figure that is neither in the facts nor in `instruction`, even rounded, and a trend that the
 * facts do not show. The error is for the model. */
gboolean claims_check(const char *text, const json_t *facts, const char *instruction, GError **error);
