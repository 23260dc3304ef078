/* The keys of config.toml. Each area lists its own in a file under config/schemas/, as {dotted key: JSON
 * Schema}, where NAME stands for any name:
 *
 *   'role.NAME.skills': {is: 'texts'},  'mail.port': {is: 'count', default: 993},
 *
 * The tables along a key are made as needed, and refuse unknown keys. `is` brings in a common schema: text,
 * texts, flag, count (a whole number from 1), variable (the name of a key), or the name of a role, model or
 * tool, or a list of roles, models or tools. */
#pragma once

#include "base/json.h"

/* All the files as one schema, owned by the caller. It refers to "#/$defs/role", "model" and "tool". */
json_t *schemas_merged(void);

/* Gives `table` each `default` that it lacks. An absent table is made only to hold one, and never where it
 * has required keys. */
void schemas_fill_defaults(const json_t *schema, json_t *table);
