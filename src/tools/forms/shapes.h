/* Turns of phrase that no list of words could hold, such as "knock it into shape".
 * prompts/LANGUAGE/shapes.txt has their patterns. */
#pragma once

#include "tools/forms/mentions.h"

/* Makes one mention of each, unless it takes in one of the table's own names or values. */
void shapes_read(Mentions *mentions);
