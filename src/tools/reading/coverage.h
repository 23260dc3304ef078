/* How much of the material a model read. A coverage is an object from each file's path to
 *   {"size": tokens, "read": tokens, "failed"?: why, "result": text, "notes": [as in notes.h]}. */
#pragma once

#include "base/json.h"
#include "base/text.h"

/* The share that was read and the name of each file that failed, in a sentence or two owned by the caller. */
char *coverage_text(const json_t *coverage, Language language);
