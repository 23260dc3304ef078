#include "documents/encoding.h"

#include <unicode/ucsdet.h>
#include <unistd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(UCharsetDetector, ucsdet_close)

enum {
    SAMPLE_SIZE = 1 << 16,
    LEAST_CONFIDENCE = 20, /* of ICU's 100; it gives 10 to whatever is merely possible */
    LEAST_LEAD = 10,
    FEWEST_HANZI = 4,
};

typedef struct {
    char bytes[SAMPLE_SIZE];
    gssize size;
} Sample;

static UConverter *open_strict(const char *name)
{
    UErrorCode status = U_ZERO_ERROR;
    UConverter *converter = ucnv_open(name, &status);
    ucnv_setToUCallBack(converter, UCNV_TO_U_CALLBACK_STOP, NULL, NULL, NULL, &status);
    return converter;
}

static gboolean is_ascii(const Sample *sample)
{
    guint64 bits = 0;
    for (gssize at = 0; at < SAMPLE_SIZE; at += sizeof bits) {
        guint64 word;
        memcpy(&word, sample->bytes + at, sizeof word);
        bits |= word;
    }
    return !(bits & 0x8080808080808080) && !memchr(sample->bytes, 0, sample->size);
}

static void read_sample(int fd, off_t start, Sample *sample)
{
    memset(sample->bytes, 0, SAMPLE_SIZE);
    sample->size = pread(fd, sample->bytes, SAMPLE_SIZE, start);
    sample->size = MAX(sample->size, 0);
}

/* Moves on to the first stretch that is not ASCII, which alone tells encodings apart. */
static void find_sample(int fd, Sample *sample)
{
    off_t start = 0;
    while (sample->size && is_ascii(sample))
        read_sample(fd, start += SAMPLE_SIZE, sample);
    gssize plain = 0;
    while (plain < sample->size && (signed char)sample->bytes[plain] > 0)
        plain++;
    if (plain > SAMPLE_SIZE / 2)
        read_sample(fd, start + (plain & ~3), sample);
}

/* NULL where the sample is not text in that encoding. It may end within a character. */
static GBytes *decode(const Sample *sample, const char *name)
{
    g_autoptr(UConverter) converter = open_strict(name);
    g_autofree UChar *text = g_new0(UChar, 2 * (gsize)SAMPLE_SIZE);
    UChar *end = text;
    const char *from = sample->bytes;
    UErrorCode status = U_ZERO_ERROR;
    ucnv_toUnicode(converter, &end, text + 2 * (gsize)SAMPLE_SIZE, &from, from + sample->size, NULL,
                   (UBool)(sample->size < SAMPLE_SIZE), &status);
    for (const UChar *at = text; at < end; at++)
        if (!*at)
            return NULL;
    return U_SUCCESS(status) ? g_bytes_new(text, (end - text) * sizeof *text) : NULL;
}

/* ICU rates a one-byte encoding by the ASCII words, so it would take a few Chinese cells for accents. */
static gboolean has_double_bytes(const Sample *sample)
{
    gssize balance = 0;
    for (gssize i = 0; i < sample->size; i++)
        if (sample->bytes[i] & 0x80)
            balance += ++i < sample->size && sample->bytes[i] & 0x80 ? 1 : -1;
    g_autoptr(GBytes) text = balance > 0 ? decode(sample, "GB18030") : NULL;
    return text != NULL;
}

/* Big5's second bytes are often letters, but no Western text has two signs such as ¥x¥_ in a row. */
static gboolean has_big5_word(const Sample *sample)
{
    const guchar *bytes = (const guchar *)sample->bytes;
    gboolean found = FALSE;
    for (gssize i = 0; i + 3 < sample->size && !found; i += 1 + (bytes[i] > 0x7F))
        found = bytes[i] >= 0xA4 && bytes[i] <= 0xC6 && bytes[i + 2] >= 0xA4 && bytes[i + 2] <= 0xC6;
    g_autoptr(GBytes) text = found ? decode(sample, "Big5") : NULL;
    return text != NULL;
}

static gboolean is_one_byte(const char *name)
{
    g_autoptr(UConverter) converter = open_strict(name);
    return !converter || ucnv_getMaxCharSize(converter) == 1;
}

/* ICU's best match among those that decode, unless one that gives other text comes close. */
static char *detect(const Sample *sample)
{
    UErrorCode status = U_ZERO_ERROR;
    g_autoptr(UCharsetDetector) detector = ucsdet_open(&status);
    ucsdet_setText(detector, sample->bytes, (int)sample->size, &status);
    int count = 0;
    const UCharsetMatch **matches = ucsdet_detectAll(detector, &count, &status);
    g_autoptr(GBytes) best_text = NULL;
    const UCharsetMatch *best = NULL;
    gboolean doubled = has_double_bytes(sample) || has_big5_word(sample);
    for (int i = 0; i < count; i++) {
        if (doubled && is_one_byte(ucsdet_getName(matches[i], &status)))
            continue;
        int confidence = ucsdet_getConfidence(matches[i], &status);
        if (best && confidence + LEAST_LEAD <= ucsdet_getConfidence(best, &status))
            break;
        g_autoptr(GBytes) text = decode(sample, ucsdet_getName(matches[i], &status));
        if (text && (best ? !g_bytes_equal(text, best_text) : confidence < LEAST_CONFIDENCE))
            return NULL;
        if (text && !best) {
            best = matches[i];
            best_text = g_steal_pointer(&text);
        }
    }
    return best ? g_strdup(ucsdet_getName(best, &status)) : NULL;
}

/* Words that head many tables, and that are gibberish in any other encoding. */
static gboolean has_usual_heading(const Sample *sample)
{
    g_autofree char *text = g_convert(sample->bytes, sample->size, "UTF-8", "GB18030", NULL, NULL, NULL);
    return text && g_regex_match_simple(
                       "日期|金额|名称|编号|单价|价格|地区|部门|产品|年龄|城市|成绩|类别|客户", text, 0, 0);
}

/* For text that is too short for ICU. Ordinary Chinese keeps to GB 2312's punctuation (rows A1 to A3) and
 * common characters (B0 to D7). Japanese would show kana (A4, A5), Korean and Big5 stop short of row C9, and
 * Cyrillic that fits is all in one case (C0 to DF). */
static gboolean is_ordinary_chinese(const Sample *sample)
{
    gssize common = 0, late = 0, rare = 0, cyrillic = 0;
    for (const guchar *at = (const guchar *)sample->bytes, *end = at + sample->size; at + 1 < end; at++) {
        if (*at < 0x80)
            continue;
        guchar row = *at++, place = *at;
        if (place < 0xA1 || row < 0xA1 || row > 0xD7 || (row > 0xA3 && row < 0xB0)) {
            rare++;
        } else if (row >= 0xB0) {
            common++;
            late += row >= 0xC9;
            cyrillic += row >= 0xC0 && place >= 0xC0 && place <= 0xDF;
        }
    }
    g_autoptr(GBytes) text = decode(sample, "GB18030");
    return text && common >= FEWEST_HANZI && 8 * rare <= common && 8 * late >= common && cyrillic < common;
}

static char *choose(const Source *source, int fd, GError **error)
{
    g_autofree Sample *sample = g_new(Sample, 1);
    read_sample(fd, 0, sample);
    UErrorCode status = U_ZERO_ERROR;
    const char *marked = ucnv_detectUnicodeSignature(sample->bytes, (int)sample->size, NULL, &status);
    if (marked && !g_str_equal(marked, "UTF-7"))
        return g_strdup(marked);
    find_sample(fd, sample);
    g_autoptr(GBytes) utf8 = decode(sample, "UTF-8");
    const char *setting = source_setting(source, "encoding");
    char *name = utf8 ? g_strdup("UTF-8") : setting ? g_strdup(setting) : detect(sample);
    if (!name && (is_ordinary_chinese(sample) || has_usual_heading(sample)))
        return g_strdup("GB18030");
    if (!name && memchr(sample->bytes, 0, sample->size))
        fail(error, CADRE_ERROR_INPUT, _("%s is neither text nor a kind of file that Cadre reads."),
             source->name);
    else if (!name)
        fail(error, CADRE_ERROR_INPUT,
             _("%s is not UTF-8, and its encoding is unclear. Save it as UTF-8, or set `encoding` under "
               "[reading] in config.toml, such as \"GB18030\" or \"windows-1252\"."),
             source->name);
    return name;
}

UConverter *encoding_open(const Source *source, int fd, GError **error)
{
    g_autofree char *name = choose(source, fd, error);
    UConverter *converter = name ? open_strict(name) : NULL;
    if (name && !converter)
        fail(error, CADRE_ERROR_INPUT,
             _("The `encoding` setting \"%s\" is unknown. Use a name such as \"GB18030\" or "
               "\"windows-1252\"."),
             name);
    return converter;
}
