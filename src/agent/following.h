/* Helps a small model to the end of a skill. Left with its tools, it makes the same call again and again,
 * whether that worked or not. In a step whose "recalled" event has "after_scripts":
 *   - the first call must load a skill
 *   - a script that failed with no arguments must next be given some
 *   - once each script that the instructions name has succeeded, the tools are those in "after_scripts", and
 *     any that the instructions name and that run no code */
#pragma once

#include "tools/tool.h"

/* Changes `shown`, the tools that the model is about to be told of, accordingly. */
void following_narrow(GPtrArray *shown, const json_t *events);

/* The result of the latest skill that was loaded before the event numbered `until`, borrowed; or NULL. */
const json_t *following_skill(const json_t *events, gint64 until);
