/* Small operations on valid UTF-8. The caller owns each returned `char *`. */
#pragma once

#include <glib.h>

/* The languages that Cadre has its own words in. Any other is prompted in English. */
typedef enum {
    LANGUAGE_EN,
    LANGUAGE_ZH,
} Language;

Language text_language(const char *text);
const char *language_code(Language language);
Language language_from_code(const char *code);

gboolean text_is_blank(const char *text);

/* Length as a reader is told it: every character but the white space at the two ends. */
glong text_characters(const char *text);

/* A Han character counts as one word. */
glong text_words(const char *text);

/* Errs high, for Chinese and digits too, so that text cut by it fits any tokenizer's count. */
gsize text_tokens(const char *text);

/* The number of bytes at the start of `text` that fit in `tokens`, ending between characters. */
gsize text_prefix_within(const char *text, gsize tokens);

/* Ends with an ellipsis where something was cut. */
char *text_clip(const char *text, gsize tokens);

/* How many edits turn one into the other, ignoring case. */
gsize text_distance(const char *a, const char *b);

/* The name that is the fewest edits away, ignoring case; NULL when `names` is empty. Borrowed. */
const char *text_nearest(const char *word, const char *const *names);
