/* Plans the reading of many or long documents for a small model, which cannot choose that for itself. */
#pragma once

#include "tools/forms/form.h"

/* Whether the name is that of something to read, rather than of data or code. */
gboolean reading_is_document(const char *path);

/* Gives `step`, which has the whole request as its brief, the for_each and form that its material calls for.
 */
void reading_choose(json_t *step, const FormJob *job);

/* Whether `change` asks for a memo's file format, keywords or contents, and names no topic. */
gboolean reading_is_layout(const char *change);
