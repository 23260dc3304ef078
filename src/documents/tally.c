#include "documents/tally.h"

guint64 tally_hash(const char *bytes, gsize size)
{
    guint64 hash = tally_mix(0, size);
    guint64 word = 0;
    if (size < sizeof word) {
        while (size--)
            word = word << 8 | (guchar)*bytes++;
        return tally_mix(hash, word);
    }
    /* The last word may overlap the one before it. */
    for (const char *last = bytes + size - sizeof word;; bytes += sizeof word) {
        memcpy(&word, MIN(bytes, last), sizeof word);
        hash = tally_mix(hash, word);
        if (bytes >= last)
            return hash;
    }
}

static TallySlot *find_slot(const Tally *tally, guint64 hash)
{
    gsize place = hash & tally->mask;
    while (tally->slots[place].hash != hash && tally->slots[place].hash)
        place = (place + 1) & tally->mask;
    return &tally->slots[place];
}

void tally_reserve(Tally *tally, gsize count)
{
    gsize size = (gsize)2 << g_bit_storage(MAX(count, 31));
    Tally grown = {g_new0(TallySlot, size), size - 1, tally->count};
    for (gsize i = 0; tally->slots && i <= tally->mask; i++)
        if (tally->slots[i].hash)
            *find_slot(&grown, tally->slots[i].hash) = tally->slots[i];
    g_free(tally->slots);
    *tally = grown;
}

guint32 tally_add(Tally *tally, guint64 hash, guint32 most)
{
    if (tally->count >= (tally->mask + 1) / 2)
        tally_reserve(tally, tally->count);
    hash += !hash;
    TallySlot *slot = find_slot(tally, hash);
    if (slot->hash)
        return slot->index;
    if (tally->count == most)
        return most;
    *slot = (TallySlot){hash, tally->count};
    return tally->count++;
}

void tally_clear(Tally *tally)
{
    g_free(tally->slots);
    *tally = (Tally){0};
}
