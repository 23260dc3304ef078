/* Text as the words that the index holds. Chinese, Japanese, Korean and Thai become single characters and
 * pairs, so that a word is found however a dictionary would have cut the sentence around it. */
#pragma once

#include <glib.h>

/* Those words in lower case, with one space after each, owned by the caller. They hold no punctuation, so
 * none can be syntax to FTS5. */
char *grams_of(const char *text);

/* Whether the character is of one of those scripts. */
gboolean grams_is_paired(gunichar c);
