/* A call whose one long argument the model writes as plain text. That spares a small model the list of tools
 * and JSON's escapes, which cost it time and which it gets wrong. A dictation is
 *   {"tool", "into": the argument, "arguments"?: the others, "opening": how the reply begins, "stops":
 * [texts]} Where the opening has a code fence, only what the fence holds is the argument. */
#pragma once

#include "base/json.h"

/* The call's arguments for a reply, as JSON text owned by the caller; NULL if the reply says nothing. */
char *dictation_arguments(const json_t *dictation, const char *reply);

/* Whether `text` has come to say the same thing over and over. It serves as Chat.stop. */
gboolean reply_is_looping(const char *text, gpointer unused);
