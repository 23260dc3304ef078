/* The owner's form: it turns a request into a draft plan. Code cuts the request into requirements and the
 * model only assigns them, so that each one reaches a step in the user's own words. */
#pragma once

#include "tools/forms/form.h"

/* The job's instruction is the whole request, its inputs are the task's material, and its feedback is the
 * change that a person asked for, or the fault in the last draft. The report's "data" is the draft:
 *   [{"id", "role", "brief", "after": [ids], "inputs": [paths], "outputs": [paths under outbox/],
 *     "form"?: "memo" or a name for form_find, "for_each"?: as in board/parts.h,
 *     "limits"?: {"characters"?, "words"?}}]
 * A brief holds one requirement to a line. The board validates the graph. */
Sheet *outline_prepare(const FormJob *job, GError **error);
