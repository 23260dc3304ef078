/* JSON Schema (2020-12): the one validator for settings, plans, forms and tool calls. A schema that needs
 * what is not here (a reference to another document, a custom $schema, $recursiveRef) refuses every value
 * that reaches that part, and names the keyword. As the standard says, `format` is not checked. Arguments are
 * borrowed, and the caller owns each result. */
#pragma once

#include "base/json.h"

/* The message names the field, what it must be and, for a wrong name, the valid or the nearest ones.
 * If `where` is not NULL, a failure sets it to the JSON Pointer of the field. */
gboolean schema_validate(const json_t *schema, const json_t *value, char **where, GError **error);

/* A copy of `value` with harmless differences put right where only one reading fits the schema: "3" for
 * 3, " Writer " for "writer", one item for a list of one, null for an absent optional member. */
json_t *schema_normalise(const json_t *schema, const json_t *value);

/* A looser copy that servers can turn into a grammar. Callers still validate against the original. */
json_t *schema_simplify(const json_t *schema);

/* Adds one step to a JSON Pointer. */
void pointer_append(GString *pointer, const char *key);
