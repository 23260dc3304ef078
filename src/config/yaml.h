/* YAML as JSON values. The caller owns the result. */
#pragma once

#include "base/json.h"

/* Parses `text` and checks it against `schema`. An error starts with "PATH:LINE: ", where the text's
 * first line is `first_line`. */
json_t *yaml_load(const char *text, const json_t *schema, const char *path, int first_line, GError **error);
