#include "documents/tally.h"

guint64 tally_mix(guint64 hash, guint64 word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93;
    return (hash ^ hash >> 29) + 1;
}

guint64 tally_hash(const char *bytes, gsize size)
{
    guint64 hash = tally_mix(0, size);
    guint64 word;
    for (; size >= sizeof word; bytes += sizeof word, size -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = tally_mix(hash, word);
    }
    for (word = 0; size; size--)
        word = word << 8 | (guchar)*bytes++;
    return tally_mix(hash, word);
}

static gsize find_slot(const Tally *tally, guint64 hash)
{
    gsize slot = hash & tally->mask;
    while (tally->hashes[slot] && tally->hashes[slot] != hash)
        slot = (slot + 1) & tally->mask;
    return slot;
}

void tally_reserve(Tally *tally, gsize count)
{
    gsize size = (gsize)2 << g_bit_storage(MAX(count, 31));
    Tally grown = {g_new0(guint64, size), g_new(guint32, size), size - 1, tally->count};
    for (gsize i = 0; tally->hashes && i <= tally->mask; i++)
        if (tally->hashes[i]) {
            gsize slot = find_slot(&grown, tally->hashes[i]);
            grown.hashes[slot] = tally->hashes[i];
            grown.indexes[slot] = tally->indexes[i];
        }
    Tally old = *tally;
    *tally = grown;
    tally_clear(&old);
}

guint32 tally_add(Tally *tally, guint64 hash, guint32 most)
{
    if (tally->count >= (tally->mask + 1) / 2)
        tally_reserve(tally, tally->count);
    hash += !hash;
    gsize slot = find_slot(tally, hash);
    if (tally->hashes[slot])
        return tally->indexes[slot];
    if (tally->count == most)
        return most;
    tally->hashes[slot] = hash;
    return tally->indexes[slot] = tally->count++;
}

void tally_clear(Tally *tally)
{
    g_free(tally->hashes);
    g_free(tally->indexes);
    *tally = (Tally){0};
}
