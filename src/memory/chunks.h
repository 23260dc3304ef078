/* A text cut into the stretches that the index ranks: whole paragraphs where they fit, else whole lines,
 * else whole sentences. Together they hold every word, and the cost is linear in the text. */
#pragma once

#include <glib.h>

typedef enum {
    CUT_DOCUMENT, /* short paragraphs are joined, up to the next heading */
    CUT_TABLE,    /* the same, under the first line as their title */
    CUT_NOTES,    /* each paragraph and each item of a list stands alone */
} Cutting;

/* A chunk borrows from the text, and neither of its strings is ended by a NUL. */
typedef struct {
    const char *text;
    gsize length;
    gint64 line;
    const char *title; /* the last heading or page mark before it, which may be empty */
    gsize title_length;
} Chunk;

/* Chunk, in an array that the caller owns. */
GArray *chunks_of(const char *text, Cutting cutting);
