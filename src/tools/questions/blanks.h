/* The blanks of a request that lays out its own answer, as in "Mean age: ___", "total: <a number>" or
 * "@total[value]". A blank is
 *   {"name": a variable's, "label", "hint", "before", "after": the text around its value, "decimals"?,
 *    "options": [the only values that it may take], "single"?: it is one number,
 *    "numbers"?: it is one or several, as in "a and b are numbers"}
 * The caller owns each result. */
#pragma once

#include "base/json.h"

json_t *blanks_find(const char *request);

/* A blank of Cadre's own making, to the decimals that `request` asks for. */
json_t *blank_new(const char *name, const char *label, const char *before, const char *request);

/* The filled layout, with one blank to a line. `values` are as from notebook_run. */
char *blanks_fill(const json_t *blanks, const json_t *values);

/* The option that `value` stands for, borrowed; NULL if it is none of them. */
const char *blank_option(const json_t *blank, const char *value);

/* Whether an option says no, as "False" and "not normal" do. */
gboolean option_denies(const char *option);
