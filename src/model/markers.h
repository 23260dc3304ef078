/* Keeps text such as <|im_start|> from becoming the model's control token, by a zero-width space after its
 * first character. */
#pragma once

#include "base/json.h"

/* Changes every string in `value`. `known` is text in which more of this model's control tokens appear. */
void markers_break(json_t *value, const char *known);

/* Undoes that in text that the model copied. */
void markers_mend(GString *text);
