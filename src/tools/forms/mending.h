/* Writes the remedy for one fault into the cleaning form. */
#pragma once

#include "tools/forms/verdicts.h"

/* FALSE if the run gives no remedy that suits the fault. */
gboolean mend_fault(json_t *form, Run run, const Part *part, const Fault *fault);
