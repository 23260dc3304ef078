/* What the engine worked out from the opening of a prompt, kept on disk so that the next run need not read it
 * again. An opening is all that comes before the brief: a role's prompt, its tools and a form's examples. */
#pragma once

#include "model/attempt.h"

/* Puts the opening of `body` in the engine's slot, from its file or else by having it read and saved. Call it
 * with a seat in the queue, in the engine's `life`. Returns how many tokens were read. A failure costs only
 * time, and so is not reported. */
gsize prefixes_prepare(const Attempt *attempt, const json_t *body, guint life);
