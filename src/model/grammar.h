/* Turns a simplified JSON Schema into llama.cpp's GBNF. The engine's own conversion lets a model indent its
 * JSON, which can double the tokens written; this one allows only a space after a colon or a comma. */
#pragma once

#include "base/json.h"

/* Members come in their declared order. The caller owns the result, which is NULL for a schema with a
 * keyword that only the engine's conversion enforces. */
char *grammar_from_schema(const json_t *schema);
