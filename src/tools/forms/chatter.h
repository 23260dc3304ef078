/* What a request says besides its orders: greetings, reasons, deadlines, and what it does not want. */
#pragma once

#include "tools/forms/wording.h"

/* Marks those clauses as used, so that no reader takes "Thursday" or "the boss" for a condition. */
void chatter_pass(Mentions *mentions);
