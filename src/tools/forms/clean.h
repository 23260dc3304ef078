/* The form that cleans a table. Its report's "data" is {"original", "cleaned", "rows", "kept"}. */
#pragma once

#include "tools/forms/form.h"

Sheet *clean_prepare(const FormJob *job, GError **error);
