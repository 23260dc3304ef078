/* The example tasks, which are compiled in from examples/. The caller owns each result. */
#pragma once

#include "base/json.h"

/* [{"name", "language", "request", "files": [names]}] */
json_t *examples_list(void);

/* Makes a task of the example, as workspace_add_task does, and returns its name. */
char *example_add(const char *workspace, const char *name, GError **error);
