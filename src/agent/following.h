/* Helps a small model to the end of a skill. Left with its tools, it runs a script that has worked again and
 * again. So once each script that the instructions name has succeeded, it keeps only the tools in the
 * "after_scripts" of the step's "recalled" event, and those that the instructions name and that run no code.
 */
#pragma once

#include "tools/tool.h"

/* Removes the others from `shown`. */
void following_narrow(GPtrArray *shown, const json_t *events);
