#include "memory/grams.h"

typedef struct {
    GString *out;
    gunichar previous; /* the last character, if it is one that is paired; else 0 */
} Grams;

gboolean grams_is_paired(gunichar c)
{
    static const GUnicodeScript scripts[] = {G_UNICODE_SCRIPT_HAN, G_UNICODE_SCRIPT_HIRAGANA,
                                             G_UNICODE_SCRIPT_KATAKANA, G_UNICODE_SCRIPT_HANGUL,
                                             G_UNICODE_SCRIPT_THAI};
    GUnicodeScript script = c < 0x80 ? G_UNICODE_SCRIPT_COMMON : g_unichar_get_script(c);
    for (gsize i = 0; i < G_N_ELEMENTS(scripts); i++)
        if (script == scripts[i])
            return TRUE;
    return FALSE;
}

static void end_word(GString *out)
{
    if (out->len && out->str[out->len - 1] != ' ')
        g_string_append_c(out, ' ');
}

static void add_paired(Grams *grams, gunichar c)
{
    end_word(grams->out);
    if (grams->previous)
        end_word(g_string_append_unichar(g_string_append_unichar(grams->out, grams->previous), c));
    end_word(g_string_append_unichar(grams->out, c));
    grams->previous = c;
}

static void add_character(Grams *grams, gunichar c)
{
    if (c >= 0x80 && grams_is_paired(c)) {
        add_paired(grams, c);
        return;
    }
    /* Chinese is wrapped between any two characters. */
    grams->previous = c == '\n' ? grams->previous : 0;
    if (c < 0x80 && g_ascii_isalnum(c))
        g_string_append_c(grams->out, g_ascii_tolower((char)c));
    else if (c >= 0x80 && (g_unichar_isalnum(c) || g_unichar_ismark(c)))
        g_string_append_unichar(grams->out, g_unichar_tolower(c));
    else
        end_word(grams->out);
}

/* Full-width letters, and the ligatures and radicals that PDFs give in place of ordinary characters. */
static gboolean is_variant(gunichar c)
{
    return (c >= 0x2e80 && c < 0x2fe0) || (c >= 0xf900 && c < 0xfff0);
}

char *grams_of(const char *text)
{
    Grams grams = {g_string_sized_new(strlen(text) + 1), 0};
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        gunichar plain[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
        plain[0] = *at & 0x80 ? g_utf8_get_char(at) : (gunichar)*at;
        gsize count =
            is_variant(plain[0]) ? g_unichar_fully_decompose(plain[0], TRUE, plain, G_N_ELEMENTS(plain)) : 1;
        for (gsize i = 0; i < count; i++)
            add_character(&grams, plain[i]);
    }
    end_word(grams.out);
    return g_string_free(grams.out, FALSE);
}
