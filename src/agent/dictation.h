/* A call whose one long argument the model writes as plain text. That spares a small model the list of tools
 * and JSON's escapes, which cost it time and which it gets wrong. A dictation has:
 *   "tool", "into"  the tool, and the argument that is dictated
 *   "arguments"     the others, if any
 *   "opening"       how the reply begins; after a code fence, only what the fence holds is the argument
 *   "stops"         texts before which the server ends the reply
 *   "is_brief"      the argument is one paragraph, with any list that it introduces */
#pragma once

#include "base/json.h"

/* The call's arguments for a reply, as JSON text owned by the caller; NULL if the reply says nothing. */
char *dictation_arguments(const json_t *dictation, const char *reply);

/* Whether `text` has come to say the same thing over and over. */
gboolean reply_is_looping(const char *text);

/* Whether `reply` has gone past all that `dictation`, which may be NULL, takes of it. */
gboolean dictation_is_over(const json_t *dictation, const char *reply);
