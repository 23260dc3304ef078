#include "tools/forms/mentions.h"

#include "tools/forms/figures.h"
#include "tools/forms/filenames.h"
#include "tools/forms/spelling.h"

enum {
    LONGEST_SENTENCE = 250, /* words and signs */
    LONGEST_WORD = 16,      /* in units */
    UNKNOWN_COST = 100,
    WORD_COST = 10
};

gboolean mention_is_any(const Mention *mention, const Cue *cues)
{
    for (; *cues <= CUE_BORDER; cues++)
        if (mention->cue == *cues)
            return TRUE;
    return FALSE;
}

gboolean mention_means(const Mention *mention, Cue cue, const char *sense)
{
    return mention->cue == cue && g_str_equal(mention->sense, sense);
}

void mention_silence(Mention *m)
{
    *m = (Mention){m->start,    m->end, "", CUE_DATA, "", .sentence = m->sentence, .clause = m->clause,
                   .used = TRUE};
}

static gboolean is_han(const char *at)
{
    return g_unichar_get_script(g_utf8_get_char(at)) == G_UNICODE_SCRIPT_HAN;
}

gboolean mention_is_han(const Mention *mention)
{
    return is_han(mention->key);
}

gboolean mention_is_character(const Mention *mention)
{
    return mention_is_han(mention) && g_utf8_next_char(mention->start) == mention->end;
}

gboolean mention_is_break(const Mention *mention)
{
    return IS(mention, CUE_END, CUE_COMMA, CUE_AND, CUE_BORDER);
}

gboolean mention_is_grouped_by(const Mention *mention)
{
    gboolean is_of_kind = mention_means(mention - 1, CUE_PLAIN, "kind");
    if (mention[-1].cue == CUE_LINK && mention_means(mention - 2, CUE_PLAIN, "kind"))
        return mention[-3].cue == CUE_GROUP;
    return mention[-1 - is_of_kind].cue == CUE_GROUP;
}

const char *mention_column(const Mention *value)
{
    return json_object_iter_key(json_object_iter((json_t *)value->values));
}

char *mention_text(const Mention *mention)
{
    return g_strndup(mention->start, (gsize)(mention->end - mention->start));
}

Mention *mention_clause(const Mention *member)
{
    while (member[-1].cue != CUE_BORDER && member[-1].clause == member->clause)
        member--;
    return (Mention *)member;
}

Mention *clause_find(const Mention *member, Cue cue)
{
    clause_each (m, member)
        if (m->cue == cue)
            return m;
    return NULL;
}

Mention *sentence_find(const Mention *member, Cue cue)
{
    while (!IS(member - 1, CUE_BORDER, CUE_END))
        member--;
    for (; !IS(member, CUE_BORDER, CUE_END); member++)
        if (member->cue == cue)
            return (Mention *)member;
    return NULL;
}

void mentions_merge(Mentions *mentions, Mention *first, const Mention *last)
{
    first->end = last->end;
    g_array_remove_range(mentions->row, BORDERS + (guint)(first - mentions->first) + 1,
                         (guint)(last - first));
}

typedef struct {
    guint cost, length;
} Choice;

/* The "or below" of "blank or below zero" is two words, unlike that of "10 or below". */
static gboolean bounds_nothing(const GArray *units, guint first, guint count, const Word *word)
{
    if (!word || word->cue != CUE_BOUND || count != 2 || first + count >= units->len)
        return FALSE;
    const Unit *unit = &g_array_index(units, Unit, first);
    return g_ascii_isalpha(*unit->key) && (g_ascii_isdigit(*unit[2].key) || g_str_equal(unit[2].key, "zero"));
}

/* "A 3 sentence summary" does not name the id A3. */
static gboolean is_article_a(const Unit *unit)
{
    return g_str_equal(unit->key, "a") && *unit->end == ' ' && g_ascii_isdigit(unit->end[1]);
}

/* For each unit, how many the word that starts there should take. The caller owns the result. */
static Choice *choose_words(const GArray *units, const json_t *names)
{
    Choice *best = g_new0(Choice, units->len + 1);
    for (guint i = units->len; i-- > 0;) {
        g_autoptr(GString) key = g_string_new(NULL);
        best[i] = (Choice){UNKNOWN_COST + best[i + 1].cost, 1};
        for (guint n = 1; n <= LONGEST_WORD && i + n <= units->len; n++) {
            g_string_append_printf(key, "%s%s", n > 1 ? " " : "", g_array_index(units, Unit, i + n - 1).key);
            gboolean named =
                json_object_get(names, key->str) && !(n > 1 && is_article_a(&g_array_index(units, Unit, i)));
            guint cost = WORD_COST - (named ? 1 : 0) + best[i + n].cost;
            const Word *word = words_find(key->str);
            if ((named || word) && cost <= best[i].cost && !bounds_nothing(units, i, n, word))
                best[i] = (Choice){cost, n};
        }
    }
    return best;
}

static Mention mention_of(Mentions *mentions, const Unit *first, const Unit *last)
{
    g_autoptr(GString) key = g_string_new(first->key);
    for (const Unit *unit = first + 1; unit <= last; unit++)
        g_string_append_printf(key, " %s", unit->key);
    Mention mention = {first->start, last->end, g_string_chunk_insert(mentions->strings, key->str),
                       .sense = "", .joined = TRUE};
    const Word *word = words_find(key->str);
    if (word) {
        mention.cue = word->cue;
        mention.sense = word->sense;
        mention.concept = word->concept;
    } else if (first == last && is_file_name(key->str)) {
        mention.cue = CUE_FILE;
    } else if (first == last && !figures_read(&mention) && !g_unichar_isalnum(g_utf8_get_char(key->str))) {
        mention.cue = *key->str == '\n' ? CUE_END : CUE_STOP;
    }
    return mention;
}

static void join_unknown_characters(Mentions *mentions, const json_t *names)
{
    mentions_each (m, mentions)
        while (m->cue == CUE_UNKNOWN && m[1].cue == CUE_UNKNOWN && mention_is_han(m) &&
               mention_is_han(m + 1) && !json_object_get(names, m->key) &&
               !json_object_get(names, m[1].key)) {
            g_autofree char *key = g_strjoin(" ", m->key, m[1].key, NULL);
            m->key = g_string_chunk_insert(mentions->strings, key);
            mentions_merge(mentions, m, m + 1);
        }
}

/* The readers look through a whole sentence for each of its words. A cut is marked as beyond them, so that no
 * form takes the halves for what was meant. */
static void cut_endless_sentences(Mentions *mentions)
{
    guint length = 0;
    mentions_each (m, mentions) {
        if (length == LONGEST_SENTENCE - 1 && m->cue != CUE_END)
            *m = (Mention){m->start, m->end, m->key, CUE_HARD, .sense = ""};
        if (length == LONGEST_SENTENCE)
            *m = (Mention){m->start, m->end, m->key, CUE_END, .sense = ""};
        length = m->cue == CUE_END ? 0 : length + 1;
    }
}

static void add_borders(Mentions *mentions, const char *at)
{
    Mention border = {at, at, "", CUE_BORDER, "", .used = TRUE};
    for (int i = 0; i < BORDERS; i++)
        g_array_append_val(mentions->row, border);
}

Mentions *mentions_cut(const char *text, const json_t *names, const json_t *files)
{
    g_autoptr(GArray) units = words_units(text);
    filenames_join(units, text, files);
    Choice *best = choose_words(units, names);
    Mentions *mentions = g_new(Mentions, 1);
    *mentions = (Mentions){g_array_new(FALSE, FALSE, sizeof(Mention)), g_string_chunk_new(256), NULL};
    add_borders(mentions, text);
    for (guint i = 0; i < units->len; i += best[i].length) {
        const Unit *unit = &g_array_index(units, Unit, i);
        Mention mention = mention_of(mentions, unit, unit + best[i].length - 1);
        g_array_append_val(mentions->row, mention);
    }
    g_free(best);
    add_borders(mentions, text + strlen(text));
    mentions->first = &g_array_index(mentions->row, Mention, BORDERS);
    spelling_settle(mentions, text, names);
    join_unknown_characters(mentions, names);
    cut_endless_sentences(mentions);
    return mentions;
}

void mentions_free(Mentions *mentions)
{
    g_array_unref(mentions->row);
    g_string_chunk_free(mentions->strings);
    g_free(mentions);
}
