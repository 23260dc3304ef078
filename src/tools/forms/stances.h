/* Whether the rows with a value that a request names are wanted or not. The verb that says so may stand in
 * another clause, among reasons that no list of words could hold. */
#pragma once

#include "tools/forms/mentions.h"

/* Gives each such value its `verb`, and silences the reasons and what only says the same again. No mentions
 * may be merged afterwards. */
void stances_read(Mentions *mentions);
