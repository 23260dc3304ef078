/* Reads arithmetic on columns, such as "revenue = quantity × price × (1 - discount)". */
#pragma once

#include "tools/forms/wording.h"

/* Adds each formula's field to the dataset, and ties the words that name it to that field. Returns them as
 * [{"name", "formula"}], owned by the caller. */
json_t *formulas_read(Wording *wording);
