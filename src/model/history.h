/* Renders a conversation as a server's `messages`. A longer conversation only ever adds to the end of a
 * shorter one's rendering, which keeps the server's prompt cache valid. */
#pragma once

#include "base/text.h"
#include "model/provider.h"

/* Who the messages are for. All members are borrowed. */
typedef struct {
    const char *model;
    guint quirks;
    Language language;
    const char *markers; /* as for markers_break */
} Reader;

/* Owned by the caller. Calls and results go only in pairs. For a template with no tools, each call is written
 * as the JSON that the model is asked for, and each result as the user's words. */
json_t *history_render(const json_t *messages, const Reader *reader);

/* The last change to rendered messages. It disarms control tokens in their text, and then adds what must not
 * be touched: pictures, and reasoning in the form in which it came. */
void history_seal(json_t *rendered, const Reader *reader);
