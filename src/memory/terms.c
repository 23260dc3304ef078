#include "memory/terms.h"

#include "base/phrases.h"

#include <unicode/ubrk.h>

enum {
    LONGEST_NOTE = 20, /* in brackets; anything longer is part of the text */
    HAN_BYTES = 3,
    STEM_LETTERS = 5, /* words that agree this far count as one word, inflected */
};

/* Opening an iterator loads its rules, so each thread keeps one of each kind. */
static void close_iterator(gpointer iterator)
{
    ubrk_close(iterator);
}

static GArray *breaks_in(const char *text, UBreakIteratorType kind, GPrivate *kept)
{
    UErrorCode status = U_ZERO_ERROR;
    if (!g_private_get(kept))
        g_private_set(kept, ubrk_open(kind, "en@ss=standard", NULL, 0, &status));
    UBreakIterator *iterator = g_private_get(kept);
    UText *source = utext_openUTF8(NULL, text, -1, &status);
    ubrk_setUText(iterator, source, &status);
    if (U_FAILURE(status))
        g_error("ICU cannot break text: %s", u_errorName(status));
    GArray *ends = g_array_new(FALSE, FALSE, sizeof(gsize));
    for (int32_t end; (end = ubrk_next(iterator)) != UBRK_DONE;)
        g_array_append_vals(ends, &(gsize){(gsize)end}, 1);
    utext_close(source);
    return ends;
}

GArray *sentence_ends(const char *text)
{
    static GPrivate kept = G_PRIVATE_INIT(close_iterator);
    return breaks_in(text, UBRK_SENTENCE, &kept);
}

GArray *word_ends(const char *text)
{
    static GPrivate kept = G_PRIVATE_INIT(close_iterator);
    return breaks_in(text, UBRK_WORD, &kept);
}

gpointer terms_load_set(gpointer name)
{
    GHashTable *set = g_hash_table_new(g_str_hash, g_str_equal);
    for (Language language = LANGUAGE_EN; language <= LANGUAGE_ZH; language++) {
        g_autofree char **words = g_strsplit_set(phrase_lookup(language, name), " \n", -1);
        for (char **word = words; *word; word++)
            if (!g_hash_table_add(set, *word))
                g_warning("the stop word “%s” is listed twice", *word);
    }
    return set;
}

gboolean terms_is_stop_word(const char *word)
{
    static GOnce stop_words = G_ONCE_INIT;
    return g_hash_table_contains(g_once(&stop_words, terms_load_set, "reading.stop_words"), word);
}

static gboolean carries_meaning(const char *word)
{
    /* Words such as "don't" and "we'll" are stop words whatever precedes the apostrophe. */
    return g_unichar_isalpha(g_utf8_get_char(word)) && *g_utf8_next_char(word) && !strpbrk(word, "'\"_") &&
           !strstr(word, "’") && !terms_is_stop_word(word);
}

static gsize note_length(const char *at)
{
    if (*at != '{' && *at != '[')
        return 0;
    const char *close = memchr(at, *at == '{' ? '}' : ']', strnlen(at, LONGEST_NOTE));
    return close ? (gsize)(close - at) : 0;
}

/* ICU's dictionary lacks many Chinese nouns that end in a suffix, and cuts 图书馆 into 图书 and 馆. */
static void join_suffixes(const char *text, GArray *ends)
{
    const char *suffixes = phrase_lookup(LANGUAGE_ZH, "reading.suffixes");
    guint kept = 0;
    for (gsize i = 0, start = 0; i < ends->len; start = g_array_index(ends, gsize, i++)) {
        gsize word_start = kept > 1 ? g_array_index(ends, gsize, kept - 2) : 0;
        gboolean is_suffix = g_array_index(ends, gsize, i) - start == HAN_BYTES &&
                             start - word_start == 2 * (gsize)HAN_BYTES &&
                             g_unichar_iswide(g_utf8_get_char(text + word_start)) &&
                             g_utf8_strchr(suffixes, -1, g_utf8_get_char(text + start));
        kept -= is_suffix;
        g_array_index(ends, gsize, kept++) = g_array_index(ends, gsize, i);
    }
    g_array_set_size(ends, kept);
}

json_t *terms_of(const char *text)
{
    g_autoptr(GArray) ends = word_ends(text);
    join_suffixes(text, ends);
    json_t *words = json_array();
    gsize note_end = 0;
    for (gsize i = 0, start = 0; i < ends->len; start = g_array_index(ends, gsize, i++)) {
        note_end = MAX(note_end, start + note_length(text + start));
        if (start < note_end || text[start] == ' ')
            continue;
        g_autofree char *word =
            g_utf8_casefold(text + start, (gssize)(g_array_index(ends, gsize, i) - start));
        /* Two letters are a word only as an abbreviation, such as TV; in speech they are a stammer. */
        if (carries_meaning(word) && (strlen(word) > 2 || g_ascii_isupper(text[start + 1])))
            json_append_text(words, word);
    }
    return words;
}

static char *stem_of(const json_t *word)
{
    const char *text = json_string_value(word);
    gsize length = strlen(text);
    return g_str_is_ascii(text) ? g_strndup(text, MIN(length - (text[length - 1] == 's'), STEM_LETTERS))
                                : g_strdup(text);
}

json_t *terms_stems(const char *text)
{
    g_autoptr(json_t) words = terms_of(text);
    json_t *stems = json_object();
    json_each (word, words) {
        g_autofree char *stem = stem_of(word);
        json_object_set_new(stems, stem, json_true());
    }
    return stems;
}

double terms_shared(const char *text, const char *source)
{
    g_autoptr(json_t) stems = terms_stems(text);
    g_autoptr(json_t) known = terms_stems(source);
    const char *stem;
    json_t *present;
    double shared = 0;
    json_object_foreach (stems, stem, present)
        shared += json_object_get(known, stem) != NULL;
    return shared / (double)MAX(json_object_size(stems), 1);
}
