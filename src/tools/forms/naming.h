/* Ties the words of an instruction to a dataset's columns and to the values in its cells. */
#pragma once

#include "tools/forms/dataset.h"

/* {key: {field's name: [cells]}} for every column name, word of a name and common value; the object of a
 * name is empty. It serves as the `names` of mentions_cut. The caller owns it. */
json_t *naming_index(const Dataset *dataset);

/* Gives each mention, not yet condensed, its field or its values. A word that fits two columns equally well
 * gets neither. `names` must outlive the mentions. */
void naming_bind(Mentions *mentions, const Dataset *dataset, const json_t *names);
