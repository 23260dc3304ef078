/* Plans the reading of many or long documents for a small model, which cannot choose that for itself. */
#pragma once

#include "tools/forms/form.h"

/* Gives `step`, which has the whole request as its brief, the for_each and form that its material calls for.
 */
void reading_choose(json_t *step, const FormJob *job);
