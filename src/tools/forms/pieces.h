/* Cuts a request at every place where another requirement could start, and decides whose each piece is. */
#pragma once

#include "tools/forms/mentions.h"
#include "tools/forms/requirements.h"

typedef struct {
    Mention *first, *end; /* `end` is the first mention of the next piece */
    Work work;
} Piece;

/* An array of Piece over condensed mentions, owned by the caller. `cleans` says that cleaning is asked for in
 * other words than these. */
GArray *pieces_cut(Mentions *mentions, gboolean cleans);

/* The work that a word such as "summary" names, or WORK_ANY. */
Work work_named(const Mention *mention);

/* Whether it is the "summary" of "no summary". */
gboolean work_is_declined(const Mention *mention);
