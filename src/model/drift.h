/* Takes out of a reply's text what the model should have sent another way. */
#pragma once

#include "base/json.h"

/* Moves an opening <think> block, closed or not, to `reasoning`. Returns a whole block as it was written,
 * owned by the caller; otherwise NULL. */
char *drift_take_thinking(GString *content, GString *reasoning);

/* Finds the first call to one of `tools` that is written as JSON or as tags, and returns its name and
 * arguments as a reply has them, owned by the caller; NULL if there is none. `content` keeps only the words
 * before the call, since anything after it is made up. */
json_t *drift_take_call(GString *content, const json_t *tools);

/* Whether the text, outside code, holds the marks that models put around a call. */
gboolean drift_has_markup(const char *text);

/* The number of bytes before anything that is, or may grow into, a call or a mark of thinking. */
gsize drift_plain_length(const char *text);

/* Removes a fence or words around a JSON value. */
void drift_keep_json(GString *content);
