/* TOML as JSON values, through toml++. Dates and times become text. */
#pragma once

#include <jansson.h>

#include <glib.h>

G_BEGIN_DECLS

/* Returns the document, owned by the caller, and fills `lines` as in config/origin.h. On failure it sets
 * *line and *problem instead; the caller owns *problem. */
json_t *toml_parse(const char *text, json_t *lines, int *line, char **problem);

/* An object without nulls as a document, owned by the caller. */
char *toml_format(const json_t *document);

G_END_DECLS
