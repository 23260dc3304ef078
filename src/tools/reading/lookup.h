/* A question about a few short documents, for a small model, which would as soon give the line beside the
 * right one. Code quotes the lines that answer it, or works it out from them. Where that takes reasoning
 * which code lacks, the model must say the same with the files in either order. Any other question does not
 * fit. */
#pragma once

#include "tools/forms/form.h"

extern const Form form_lookup;

/* Whether the job's instruction is such a question. Any other is left to the open loop. */
gboolean lookup_fits(const FormJob *job);
