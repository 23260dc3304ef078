/* Clauses that order nothing: greetings, headings, reasons, deadlines, and what the file is. They are known
 * by their shape, since no list could hold their words. */
#pragma once

#include "tools/forms/wording.h"

/* Marks them as used, so that no reader takes "Thursday" or "the boss" for a condition. */
void scene_pass(Wording *wording);
