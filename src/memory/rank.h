/* Ranks one file's passages by BM25, on SQLite's FTS5. Each file is ranked alone, so that a change to one
 * never changes what is chosen from another. */
#pragma once

#include "base/json.h"

/* The passages that bear most on `request`, best first, within `tokens` by text_tokens. Where the request
 * names no topic, the best are those that state a view on what the file itself is about. With `only`, the
 * name of a phrase that holds a pattern, no other passage is chosen. The caller owns the array. */
json_t *rank_best(const json_t *passages, const char *request, const char *only, gsize tokens,
                  GError **error);

/* The words of a request that name a topic, in an array that the caller owns. */
json_t *rank_topic_of(const char *request);
