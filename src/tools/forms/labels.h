/* The parts of an aggregate form, and its results, in the request's language. The caller owns each. */
#pragma once

#include "tools/forms/dataset.h"

char *group_heading(const Dataset *dataset, const json_t *group);
char *measure_heading(const Dataset *dataset, const json_t *measure);

/* "By month and region". */
char *table_title(const Dataset *dataset, const json_t *table);

/* All that the table's query does, with the columns' real names. */
char *table_words(const Dataset *dataset, const json_t *table);

/* A cell, with a number's thousands apart. `decimals` is as for totals_sql. */
char *cell_text(const json_t *cell, int decimals);

/* Appends `text` to a list in prose, and frees it. */
void list_append(GString *list, Language language, char *text);
