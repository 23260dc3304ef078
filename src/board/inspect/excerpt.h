/* The lines of a text that bear a figure or a quotation out. */
#pragma once

#include "tools/grounding.h"

/* All members are borrowed. */
typedef struct {
    const char *claim;
    const char *context; /* the sentence or row that it stands in; may be empty */
    Match match;
} Sought;

gboolean text_bears_out(const Sought *sought, const char *text);

/* {"line", "last_line", "first_line", "text": with a few lines around those, "shared": how many words of the
 * context they have}, owned by the caller; NULL where there are none. Of several places, it is the first
 * that shares the most. The lines of `text` count from `first_line`. */
json_t *excerpt_find(const Sought *sought, const char *text, gint64 first_line);
