/* Markdown tables whose cells stay text. */
#pragma once

#include "base/json.h"

/* `cells` is an array of strings, numbers and nulls. A header gets the rule under it too. */
void markdown_append_row(GString *out, const json_t *cells, gboolean header);
