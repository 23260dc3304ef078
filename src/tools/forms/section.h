/* One table of an aggregate form as a section of a Markdown report. */
#pragma once

#include "tools/forms/dataset.h"

/* Appends its title, what it shows, its rows and their total. `decimals` is as for totals_sql. */
gboolean section_append(GString *report, const Dataset *dataset, const json_t *table, int decimals,
                        GError **error);
