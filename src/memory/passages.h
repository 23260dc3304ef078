/* A text cut into passages that can be ranked, shown and quoted. */
#pragma once

#include "base/json.h"

/* [{"line", "speaker"?, "text"}], owned by the caller. A passage is a few whole sentences of one paragraph,
 * word for word, and together they hold the whole text. "speaker" is the label of a transcript's line. */
json_t *passages_of(const char *text);

/* The passage as a model sees it, owned by the caller. */
char *passage_line(const json_t *passage);

gboolean passage_is_question(const char *text);
