/* Turns of phrase whose words mean something else together than apart. */
#pragma once

#include "tools/forms/mentions.h"

/* Before the small words are dropped: "leave the refunds out". */
void idioms_read_split_verbs(Mentions *mentions);

/* After: negations, charts to draw, and orders to fill blanks or to mend signs. */
void idioms_read(Mentions *mentions);
