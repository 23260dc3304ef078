/* config.toml as checked JSON: its keys, and the messages for what is wrong with it. */
#pragma once

#include "config/origin.h"

/* The [reading] table, which a request's front matter may also give, in JSON5. */
#define READING_SCHEMA                                                                                       \
    "{type: 'object', additionalProperties: false, properties: {"                                            \
    " encoding: {type: 'string', minLength: 1},"                                                             \
    " date_order: {enum: ['dmy', 'mdy']},"                                                                   \
    " decimal: {enum: ['.', ',']},"                                                                          \
    " delimiter: {type: 'string', pattern: '^[\\t -~]$', examples: [';']}}}"

/* The schema of config.toml, owned by the caller. The valid names of tools, roles and models are its
 * arguments, which it takes over. */
json_t *settings_schema(json_t *tools, json_t *roles, json_t *models);

/* Reads origin->path and fills origin->lines. The caller owns the result. */
json_t *settings_load(const Origin *origin, const char *const *tools, GError **error);
