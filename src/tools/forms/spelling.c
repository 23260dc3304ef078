#include "tools/forms/spelling.h"

#include "base/phrases.h"
#include "memory/terms.h"

/* One letter added, lost or changed, or two swapped. */
static gboolean is_one_slip(const char *typed, const char *word)
{
    for (; *typed && *typed == *word; word++)
        typed++;
    if (!*typed || !*word)
        return strlen(typed) + strlen(word) == 1;
    gboolean is_swap = typed[1] == *word && *typed == word[1] && g_str_equal(typed + 2, word + 2);
    return is_swap || g_str_equal(typed + 1, word + 1) || g_str_equal(typed + 1, word) ||
           g_str_equal(typed, word + 1);
}

static void correct_slip(Mention *m, const char *const *common)
{
    for (; *common && strlen(m->key) >= strlen("clean"); common++) {
        const Word *word = *m->key == **common && is_one_slip(m->key, *common) ? words_find(*common) : NULL;
        if (word) {
            m->cue = word->cue;
            m->sense = word->sense;
            m->concept = word->concept;
            return;
        }
    }
}

static gboolean is_lone_character(const Mention *m, const json_t *names)
{
    return mention_is_character(m) && !json_object_get(names, m->key);
}

static void join_chinese_word(Mentions *mentions, Mention *first, const char *end, const json_t *names)
{
    gboolean has_unknown = FALSE;
    Mention *last = first;
    for (; last->end <= end && last->cue != CUE_BORDER; last++) {
        /* Beside 每 or 各, and in 不含 or 只算, the known character still does its work. */
        if (!is_lone_character(last, names) || IS(last, CUE_GROUP, CUE_DROP, CUE_ONLY, CUE_NOT))
            return;
        has_unknown |= last->cue == CUE_UNKNOWN ||
                       (last->cue == CUE_SIGN && IS(first, CUE_PLAIN, CUE_SIGN) && last[-1].cue != CUE_STOP);
    }
    if (!has_unknown || last - first < 2 || last[-1].end != end)
        return;
    g_autofree char *written = g_strndup(first->start, (gsize)(end - first->start));
    g_autofree char *key = words_key(written);
    /* 货款 is a sum of money, whatever its first character. */
    const Concept *money = concept_is_kind(last[-1].concept, CONCEPT_MONEY) ? last[-1].concept : NULL;
    *first = (Mention){first->start,
                       first->end,
                       g_string_chunk_insert(mentions->strings, key),
                       money ? CUE_NOUN : CUE_UNKNOWN,
                       "",
                       money,
                       .joined = TRUE};
    mentions_merge(mentions, first, last - 1);
}

void spelling_settle(Mentions *mentions, const char *text, const json_t *names)
{
    g_auto(GStrv) common = g_strsplit(phrase_lookup(LANGUAGE_EN, "words.often_mistyped"), " ", -1);
    g_autoptr(GArray) ends = g_str_is_ascii(text) ? NULL : word_ends(text);
    guint next = 0;
    mentions_each (m, mentions) {
        while (ends && next < ends->len && text + g_array_index(ends, gsize, next) <= m->start)
            next++;
        if (ends && mention_is_han(m) && m->start == text + (next ? g_array_index(ends, gsize, next - 1) : 0))
            join_chinese_word(mentions, m, text + g_array_index(ends, gsize, next), names);
        else if (m->cue == CUE_UNKNOWN && !json_object_get(names, m->key))
            correct_slip(m, (const char *const *)common);
    }
}
