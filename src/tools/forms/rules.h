/* Fills the clean form from an instruction. */
#pragma once

#include "tools/forms/wording.h"

/* Adds to the form of `remedies` (remedies.h), and returns it, borrowed. Where the instruction leaves blanks
 * to judgement, only rows that lack the main measure are dropped. */
json_t *rules_read(Wording *wording, const json_t *remedies);

/* Whether cleaning accounts for mentions of this kind without marking them. */
gboolean rules_cover(const Mention *mention);
