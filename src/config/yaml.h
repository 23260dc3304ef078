/* YAML as JSON values. The caller owns the result. */
#pragma once

#include "base/value.h"
#include "config/origin.h"

enum {
    LARGEST_YAML_MIB = 4
};

/* Parses `text` and checks it against `schema`. An error starts with "PATH:LINE: ", where the text's
 * first line is `first_line`. */
json_t *yaml_load(const char *text, const json_t *schema, const char *path, int first_line, GError **error);

/* The same for origin->path, and fills origin->lines. */
json_t *yaml_load_from(const char *text, const json_t *schema, const Origin *origin, int first_line,
                       GError **error);

/* `value` as a document that reads back the same. */
char *yaml_dump(const json_t *value);
