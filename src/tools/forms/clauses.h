/* Finds the sentences and clauses among mentions, and what each is for. */
#pragma once

#include "tools/forms/mentions.h"

/* Numbers the clauses, drops the words that say nothing, and puts negations, numbers, dates and limits
 * together. */
void mentions_condense(Mentions *mentions);
