/* The form that totals a table. Its report's "data" is the filled form, as in totals.h. */
#pragma once

#include "tools/forms/form.h"

Sheet *aggregate_prepare(const FormJob *job, GError **error);
