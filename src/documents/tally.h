/* Counting distinct things by a 64-bit hash. Among a million rows, the chance that two different ones are
 * taken for equal is about one in thirty million. GHashTable would hash each cell again, and compare text. */
#pragma once

#include <glib.h>

typedef struct __attribute__((packed)) {
    guint64 hash; /* 0 marks a free slot */
    guint32 index;
} TallySlot;

/* Starts zeroed. */
typedef struct {
    TallySlot *slots;
    gsize mask;
    guint32 count;
} Tally;

/* Folds the halves of a wide product together, so that each bit of the result depends on all of the input. */
static inline guint64 tally_mix(guint64 hash, guint64 word)
{
    unsigned __int128 product = (unsigned __int128)(hash ^ word ^ 0xD6E8FEB86659FD93) * 0x9E3779B97F4A7C15;
    return (guint64)product ^ (guint64)(product >> 64);
}

guint64 tally_hash(const char *bytes, gsize size);

/* The number of distinct hashes that were added before this one first was. Once there are `most`, a new one
 * is not kept, and gives `most`. */
guint32 tally_add(Tally *tally, guint64 hash, guint32 most);

/* Starts fetching from memory what tally_add will need for this hash. */
static inline void tally_prefetch(const Tally *tally, guint64 hash)
{
    if (tally->slots)
        __builtin_prefetch(&tally->slots[hash & tally->mask]);
}

/* Makes room for more than `count`, which is at least what it holds. */
void tally_reserve(Tally *tally, gsize count);
void tally_clear(Tally *tally);
