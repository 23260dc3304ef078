/* Mistakes in a model's pandas that run without an error, and that two attempts can share. */
#pragma once

#include "tools/forms/dataset.h"

/* Fails with what is wrong with `code` as an answer to the dataset's job. */
gboolean slips_check(const Dataset *dataset, const char *code, GError **error);
