#include "memory/topic.h"

#include "base/text.h"
#include "memory/grams.h"
#include "memory/terms.h"

enum {
    SHORTEST_STEM = 3,
    LONGEST_STEM = 6,
};

static gboolean is_paired(const char *word)
{
    return grams_is_paired(g_utf8_get_char(word));
}

static gboolean is_idle(const char *word)
{
    static GOnce idle = G_ONCE_INIT;
    return terms_is_stop_word(word) ||
           g_hash_table_contains(g_once(&idle, terms_load_set, "memory.idle_words"), word);
}

/* Cuts the word in place. */
static const char *stem(char *word)
{
    static const char *const endings[] = {"ies", "ing", "ed", "es", "s", "e", "y"};
    if (!g_str_is_ascii(word) || strpbrk(word, "0123456789"))
        return word;
    gsize length = strlen(word);
    for (gsize i = 0; i < G_N_ELEMENTS(endings) && word[length] == '\0'; i++)
        if (g_str_has_suffix(word, endings[i]) && length >= SHORTEST_STEM + strlen(endings[i]))
            length -= strlen(endings[i]);
    word[MIN(length, LONGEST_STEM)] = '\0';
    return word;
}

static json_t *spelled_words(const char *text, gboolean skips_idle)
{
    json_t *words = json_object();
    g_autofree char *grams = grams_of(text);
    for (char *rest = grams, *word; (word = strsep(&rest, " "));)
        if (*word && word[1] && !is_paired(word) && !(skips_idle && is_idle(word)))
            json_object_set_new(words, stem(word), json_true());
    return words;
}

json_t *topic_of(const char *text)
{
    json_t *topic = spelled_words(text, TRUE);
    g_autoptr(GArray) ends = g_str_is_ascii(text) ? NULL : word_ends(text);
    for (gsize i = 0, start = 0; ends && i < ends->len; start = g_array_index(ends, gsize, i++)) {
        g_autofree char *word = g_strndup(text + start, g_array_index(ends, gsize, i) - start);
        if (is_paired(word) && !is_idle(word))
            json_object_set_new(topic, word, json_true());
    }
    return topic;
}

gsize topic_shared(const json_t *topic, const char *text)
{
    g_autoptr(json_t) words = spelled_words(text, FALSE);
    gsize shared = 0;
    const char *word;
    json_t *present;
    json_object_foreach ((json_t *)topic, word, present)
        shared += is_paired(word) ? strstr(text, word) != NULL : json_object_get(words, word) != NULL;
    return shared;
}

/* The shorter of the two sets the measure, so that a short fact can bear on a long brief. */
gboolean topic_bears(const json_t *topic, const char *text, Bearing bearing)
{
    g_autoptr(json_t) own = topic_of(text);
    gsize shared = topic_shared(topic, text);
    gsize possible = MIN(json_object_size(topic), json_object_size(own));
    if (shared < 2)
        return shared && possible <= 2 && bearing == BEARS_LOOSELY;
    return shared * (bearing == BEARS_LOOSELY ? 4 : 2) >= possible;
}

const char *topic_focus(const json_t *topic, const char *text)
{
    g_autoptr(GArray) ends = sentence_ends(text);
    const char *focus = text;
    for (gsize i = 0, start = 0, most = 0; i < ends->len; start = g_array_index(ends, gsize, i++)) {
        g_autofree char *sentence = g_strndup(text + start, g_array_index(ends, gsize, i) - start);
        gsize shared = topic_shared(topic, sentence);
        focus = shared > most ? text + start : focus;
        most = MAX(most, shared);
    }
    return focus;
}

/* The first sentence from which the focus comes early enough, or from which all the rest fits. */
static const char *excerpt_start(const char *text, const char *focus, gsize tokens)
{
    g_autoptr(GArray) ends = sentence_ends(text);
    const char *start = text;
    for (guint i = 0; start + text_prefix_within(start, tokens / 3) < focus && text_tokens(start) > tokens;
         i++)
        start = text + g_array_index(ends, gsize, i);
    return start;
}

char *topic_excerpt(const json_t *topic, const char *text, gsize tokens)
{
    const char *start = excerpt_start(text, topic_focus(topic, text), tokens);
    g_autofree char *clipped = text_clip(start, tokens);
    return g_strconcat(start > text ? "…" : "", g_strdelimit(clipped, "\n", ' '), NULL);
}
