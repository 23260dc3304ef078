/* Words and sentences, by ICU's rules and its Chinese dictionary. The caller owns each result. */
#pragma once

#include "base/json.h"

/* The words that carry meaning, lower-cased and in order: no punctuation, numbers, stop words or single
 * characters, and nothing from a transcriber's {notes} or [notes]. */
json_t *terms_of(const char *text);

/* Those words without their endings, as the keys of an object. */
json_t *terms_stems(const char *text);

/* The share, from 0 to 1, of the words of `text` that `source` has too, in any inflection. */
double terms_shared(const char *text, const char *source);

gboolean terms_is_stop_word(const char *word);

/* For g_once: the words of the phrase with that name, in every language, as a GHashTable. */
gpointer terms_load_set(gpointer name);

/* Where each word or sentence of `text` ends, as byte offsets in a GArray of gsize. */
GArray *word_ends(const char *text);
GArray *sentence_ends(const char *text);
