/* Renders a conversation as a server's `messages`. A longer conversation only ever adds to the end of a
 * shorter one's rendering, which keeps the server's prompt cache valid. */
#pragma once

#include "base/json.h"
#include "base/text.h"

/* Owned by the caller. Calls and results go only in pairs. For a template with no tools, `as_text` writes
 * each call as the JSON that the model is asked for, and each result as the user's words. */
json_t *history_render(const json_t *messages, gboolean as_text, Language language);
