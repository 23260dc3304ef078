/* The form that writes a summary of a table. Every figure, extreme and trend in it comes from code. */
#pragma once

#include "tools/forms/form.h"

Sheet *describe_prepare(const FormJob *job, GError **error);
