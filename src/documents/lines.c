#include "documents/lines.h"

#include "base/files.h"
#include "documents/encoding.h"

#include <fcntl.h>

enum {
    BLOCK_SIZE = 1 << 16,
    PIVOT_SIZE = 1024,
};

typedef struct {
    const Source *source;
    UConverter *from, *to;
    UChar pivot[PIVOT_SIZE], *pivot_start, *pivot_end;
    GString *text; /* decoded, and not yet handed on */
    gboolean after_return;
    gint64 lines;
} Decoder;

/* Turns CRLF and CR into LF, from `start` on. */
static void unify_line_ends(Decoder *decoder, gsize start)
{
    GString *text = decoder->text;
    char *kept = text->str + start, *end = text->str + text->len;
    for (const char *at = kept; at < end;) {
        at += decoder->after_return && *at == '\n';
        const char *stop = memchr(at, '\r', end - at) ?: end;
        memmove(kept, at, stop - at);
        kept += stop - at;
        decoder->after_return = stop < end;
        if (decoder->after_return)
            *kept++ = '\n';
        at = stop + decoder->after_return;
    }
    g_string_truncate(text, kept - text->str);
}

/* Appends what is valid of the block, which is empty at the end of the file. */
static gboolean decode_block(Decoder *decoder, const char *block, gsize size)
{
    GString *text = decoder->text;
    gsize start = text->len;
    g_string_set_size(text, start + 4 * (size + PIVOT_SIZE));
    char *end = text->str + start;
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(decoder->to, decoder->from, &end, text->str + text->len, &block, block + size,
                   decoder->pivot, &decoder->pivot_start, &decoder->pivot_end, decoder->pivot + PIVOT_SIZE,
                   FALSE, (UBool)(size == 0), &status);
    gsize decoded = end - text->str - start;
    gsize clean = strnlen(text->str + start, decoded);
    g_string_truncate(text, start + clean);
    unify_line_ends(decoder, start);
    return U_SUCCESS(status) && clean == decoded;
}

static gboolean hand_on(Decoder *decoder, gboolean last, LineFunc take, gpointer data, GError **error)
{
    const char *at = decoder->text->str;
    const char *end = at + decoder->text->len;
    while (at < end) {
        const char *newline = memchr(at, '\n', end - at);
        if (!newline && !last)
            break;
        const char *next = newline ? newline + 1 : end;
        while (strncmp(at, "\uFEFF", 3) == 0)
            at += 3;
        if (!take(at, next - at, ++decoder->lines, data, error))
            return FALSE;
        at = next;
    }
    g_string_erase(decoder->text, 0, at - decoder->text->str);
    return decoder->text->len <= (gsize)MOST_LINE_MIB * MEBIBYTE ||
           fail(error, CADRE_ERROR_INPUT, _("%s, line %ld: the line is over the limit of %d MiB."),
                decoder->source->name, (long)decoder->lines + 1, MOST_LINE_MIB);
}

/* Returns FALSE at the end, at a stop and on failure. */
static gboolean read_block(Decoder *decoder, int fd, LineFunc take, gpointer data, GError **error)
{
    /* Blocks grow with an unfinished line, so that a long one is not searched over and over. */
    gsize wanted = CLAMP(decoder->text->len / 4, BLOCK_SIZE, (gsize)4 * MEBIBYTE);
    g_autofree char *block = g_malloc(wanted);
    gssize size = read(fd, block, wanted);
    if (size < 0)
        return fail_errno(error, decoder->source->name);
    gboolean valid = decode_block(decoder, block, size);
    if (!hand_on(decoder, valid && !size, take, data, error))
        return FALSE;
    UErrorCode status = U_ZERO_ERROR;
    return valid
               ? size > 0
               : fail(error, CADRE_ERROR_INPUT,
                      _("%s, line %ld: this is not %s text. Save the file again as UTF-8."),
                      decoder->source->name, (long)decoder->lines + 1, ucnv_getName(decoder->from, &status));
}

gboolean lines_read(const Source *source, LineFunc take, gpointer data, GError **error)
{
    g_auto(Fd) fd = open(source->path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return fail_errno(error, source->name);
    g_autoptr(UConverter) from = encoding_open(source, fd, error);
    if (!from)
        return FALSE;
    UErrorCode status = U_ZERO_ERROR;
    g_autoptr(UConverter) to = ucnv_open("UTF-8", &status);
    g_autoptr(GString) text = g_string_new(NULL);
    Decoder decoder = {.source = source, .from = from, .to = to, .text = text};
    decoder.pivot_start = decoder.pivot_end = decoder.pivot;
    GError *failure = NULL;
    while (read_block(&decoder, fd, take, data, &failure))
        continue;
    if (failure)
        g_propagate_error(error, failure);
    return !failure;
}

static gboolean append_line(const char *text, gsize size, G_GNUC_UNUSED gint64 number, gpointer all,
                            G_GNUC_UNUSED GError **error)
{
    g_string_append_len(all, text, (gssize)size);
    return TRUE;
}

char *lines_read_all(const Source *source, GError **error)
{
    GString *all = g_string_new(NULL);
    gboolean read = source_fits(source, MOST_HELD_MIB, error) && lines_read(source, append_line, all, error);
    return g_string_free(all, !read);
}
