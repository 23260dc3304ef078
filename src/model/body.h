/* The body of a chat request, in OpenAI's format and shaped for one server. All text in it has passed the
 * filter for secrets. */
#pragma once

#include "model/attempt.h"

/* Owned by the caller. It has no length limit yet, because that depends on the size of this prompt. */
json_t *body_build(const Attempt *attempt);

/* A new quirk that the server's refusal of `body` points to; 0 if it points to none. */
guint body_blame(const Attempt *attempt, const json_t *body, const char *refusal);
