/* Counting distinct things by a 64-bit hash. Among a million rows, the chance that two different ones are
 * taken for equal is about one in thirty million. GHashTable would hash each cell again, and compare text. */
#pragma once

#include <glib.h>

/* Starts zeroed. */
typedef struct {
    guint64 *hashes; /* 0 marks a free slot */
    guint32 *indexes;
    gsize mask;
    guint32 count;
} Tally;

guint64 tally_mix(guint64 hash, guint64 word);
guint64 tally_hash(const char *bytes, gsize size);

/* The number of distinct hashes that were added before this one first was. Once there are `most`, a new one
 * is not kept, and gives `most`. */
guint32 tally_add(Tally *tally, guint64 hash, guint32 most);

/* Makes room for more than `count`, which is at least what it holds. */
void tally_reserve(Tally *tally, gsize count);
void tally_clear(Tally *tally);
