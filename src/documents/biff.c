#include "documents/biff.h"

enum {
    HEADER_SIZE = 4,
    CONTINUE = 0x3C,
    WIDE = 1,
    PHONETIC = 4,
    RICH = 8,
};

guint biff_next(Biff *biff)
{
    biff->broken |= biff->end + HEADER_SIZE > biff->size;
    if (biff->broken)
        return 0;
    const guint8 *header = biff->data + biff->end;
    biff->at = biff->end + HEADER_SIZE;
    biff->end = biff->at + (header[2] | header[3] << 8);
    biff->broken = biff->end > biff->size;
    return biff->broken ? 0 : header[0] | header[1] << 8;
}

static guint8 next_byte(Biff *biff)
{
    while (!biff->broken && biff->at == biff->end)
        biff->broken = biff_next(biff) != CONTINUE;
    return biff->broken ? 0 : biff->data[biff->at++];
}

guint64 biff_integer(Biff *biff, int bytes)
{
    guint64 value = 0;
    for (int i = 0; i < bytes; i++)
        value |= (guint64)next_byte(biff) << 8 * i;
    return value;
}

static void biff_skip(Biff *biff, gsize bytes)
{
    for (; bytes && !biff->broken; bytes--)
        next_byte(biff);
}

char *biff_string(Biff *biff, int length_bytes)
{
    gsize length = biff_integer(biff, length_bytes);
    guint flags = next_byte(biff);
    gsize extra = flags & RICH ? 4 * biff_integer(biff, 2) : 0;
    extra += flags & PHONETIC ? biff_integer(biff, 4) : 0;
    gunichar2 *units = g_new0(gunichar2, length + 1);
    for (gsize i = 0; i < length && !biff->broken; i++) {
        /* Each CONTINUE says anew how wide the characters are. */
        if (biff->at == biff->end)
            flags = next_byte(biff);
        units[i] = biff_integer(biff, flags & WIDE ? 2 : 1);
    }
    biff_skip(biff, extra);
    char *text = g_utf16_to_utf8(units, -1, NULL, NULL, NULL);
    g_free(units);
    biff->broken |= !text;
    return text ?: g_strdup("");
}
