/* Runs a few lines of pandas in the sandbox, with the dataset already loaded as `df`. notebook.py has the
 * functions that those lines may call. */
#pragma once

#include "tools/forms/dataset.h"

/* Whether the desk's role may run Python, and pandas and SciPy are installed. */
gboolean notebook_is_available(const Role *role);

/* The variable of each of `blanks` (blanks.h) once `code` has run: a text, a list of texts or a table as from
 * tables_query. The caller owns the array. */
json_t *notebook_run(const Dataset *dataset, const char *code, const json_t *blanks, gint64 deadline,
                     GError **error);
