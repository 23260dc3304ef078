/* Puts a summary together from the facts of facts.h, for a model that cannot be trusted to write one. */
#pragma once

#include "tools/forms/wording.h"

/* What the instruction asks for, then the most telling other facts that fit the job's limits. NULL if what it
 * asks for does not fit, or is not among the facts. The caller owns it. */
char *digest_write(const Wording *wording, const json_t *facts);

gboolean digest_fits(const char *text, const json_t *limits);
