#include "base/text.h"

/* Token costs are kept in sixths, so that they stay whole numbers. */
enum {
    PARTS_PER_TOKEN = 6
};

static gboolean is_han(gunichar c)
{
    return g_unichar_get_script(c) == G_UNICODE_SCRIPT_HAN;
}

static gboolean is_kana(gunichar c)
{
    GUnicodeScript script = g_unichar_get_script(c);
    return script == G_UNICODE_SCRIPT_HIRAGANA || script == G_UNICODE_SCRIPT_KATAKANA;
}

Language text_language(const char *text)
{
    glong han = 0;
    glong kana = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        han += is_han(g_utf8_get_char(at));
        kana += is_kana(g_utf8_get_char(at));
    }
    /* Chinese requests quote English column names, and English ones quote Chinese file names. */
    glong other_words = text_words(text) - han;
    gboolean is_punctuated = han > 3 && (strstr(text, "，") || strstr(text, "。"));
    return (han > other_words || (is_punctuated && 3 * han > other_words)) && kana * 4 < han ? LANGUAGE_ZH
                                                                                             : LANGUAGE_EN;
}

const char *language_code(Language language)
{
    return language == LANGUAGE_ZH ? "zh" : "en";
}

Language language_from_code(const char *code)
{
    return g_strcmp0(code, "zh") == 0 ? LANGUAGE_ZH : LANGUAGE_EN;
}

gboolean text_is_blank(const char *text)
{
    for (const char *at = text; at && *at; at = g_utf8_next_char(at))
        if (!g_unichar_isspace(g_utf8_get_char(at)))
            return FALSE;
    return TRUE;
}

glong text_characters(const char *text)
{
    g_autofree char *stripped = g_strstrip(g_strdup(text));
    return g_utf8_strlen(stripped, -1);
}

glong text_words(const char *text)
{
    glong words = 0;
    gboolean counted = FALSE;
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (is_han(c) || g_unichar_isspace(c)) {
            words += is_han(c);
            counted = FALSE;
        } else if (g_unichar_isalnum(c) && !counted) {
            words++;
            counted = TRUE;
        }
    }
    return words;
}

static gsize token_parts(gunichar c)
{
    if (c > 0x7f)
        return 2 * (gsize)PARTS_PER_TOKEN;
    if (c == ' ')
        return 1;
    return g_ascii_isalpha(c) ? 2 : PARTS_PER_TOKEN;
}

gsize text_tokens(const char *text)
{
    gsize parts = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        parts += token_parts(g_utf8_get_char(at));
    return (parts + PARTS_PER_TOKEN - 1) / PARTS_PER_TOKEN;
}

gsize text_prefix_within(const char *text, gsize tokens)
{
    gsize parts = 0;
    const char *at = text;
    for (; *at; at = g_utf8_next_char(at)) {
        parts += token_parts(g_utf8_get_char(at));
        if (parts > tokens * PARTS_PER_TOKEN)
            break;
    }
    return (gsize)(at - text);
}

char *text_clip(const char *text, gsize tokens)
{
    gsize length = text_prefix_within(text, tokens);
    return g_strdup_printf("%.*s%s", (int)length, text, text[length] ? "…" : "");
}

gsize text_distance(const char *a, const char *b)
{
    enum {
        MOST_COMPARED = 200 /* bytes */
    };
    gsize width = strnlen(b, MOST_COMPARED);
    g_autofree gsize *row = g_new(gsize, width + 1);
    for (gsize j = 0; j <= width; j++)
        row[j] = j;
    for (const char *end = a + strnlen(a, MOST_COMPARED); a < end; a++) {
        gsize diagonal = row[0]++;
        for (gsize j = 1; j <= width; j++) {
            gsize replaced = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[width];
}

const char *text_nearest(const char *word, const char *const *names)
{
    const char *nearest = NULL;
    gsize least = G_MAXSIZE;
    for (; *names; names++) {
        gsize distance = text_distance(word, *names);
        if (distance < least) {
            least = distance;
            nearest = *names;
        }
    }
    return nearest;
}
