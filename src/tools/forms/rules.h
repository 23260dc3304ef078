/* Fills the clean form from an instruction. */
#pragma once

#include "tools/forms/wording.h"

/* The form of scrub.h, owned by the caller. Where the instruction leaves blanks to judgement, only rows that
 * lack the main measure are dropped. */
json_t *rules_read(Wording *wording);

/* Whether cleaning accounts for mentions of this kind without marking them. */
gboolean rules_cover(const Mention *mention);
