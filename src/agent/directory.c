#include "agent/directory.h"

#include "base/phrases.h"
#include "memory/terms.h"

#include <math.h>

enum {
    SUMMARY_TOKENS = 24,
    MOST_DESCRIBED = 8,
};

typedef struct {
    const Tool *tool;
    json_t *name_stems, *stems;
    double score;
    gboolean is_named; /* a word of its name is in the topic */
} Entry;

static void entry_clear(gpointer data)
{
    json_decref(((Entry *)data)->name_stems);
    json_decref(((Entry *)data)->stems);
}

static char *line_for(const Tool *tool)
{
    g_auto(GStrv) sentences = g_regex_split_simple(
        "(?<=\\.)\\s|\\n|(?<=。)", tool->description + strspn(tool->description, " \n"), 0, 0);
    g_autofree char *summary = text_clip(sentences[0] ?: "", SUMMARY_TOKENS);
    return g_strdup_printf("%s: %s\n", tool->name, summary);
}

static Entry entry_for(const Tool *tool)
{
    g_autoptr(GRegex) joints = g_regex_new("[_-]+|(?<=[a-z])(?=[A-Z])", 0, 0, NULL);
    g_autofree char *words = g_regex_replace_literal(joints, tool->name, -1, 0, " ", 0, NULL);
    Entry entry = {tool, terms_stems(words), terms_stems(tool->description), 0, FALSE};
    json_object_update(entry.stems, entry.name_stems);
    return entry;
}

/* A word counts for more the fewer tools have it, and double in a name. */
static void score_word(GArray *entries, const char *stem)
{
    guint holders = 0;
    for (guint i = 0; i < entries->len; i++)
        holders += json_object_get(g_array_index(entries, Entry, i).stems, stem) != NULL;
    for (guint i = 0; holders && i < entries->len; i++) {
        Entry *entry = &g_array_index(entries, Entry, i);
        gboolean is_in_name = json_object_get(entry->name_stems, stem) != NULL;
        int times = (json_object_get(entry->stems, stem) != NULL) + is_in_name;
        entry->is_named |= is_in_name;
        entry->score += times * log((double)entries->len / holders);
    }
}

static int best_first(gconstpointer a, gconstpointer b)
{
    double first = ((const Entry *)a)->score, second = ((const Entry *)b)->score;
    return (first < second) - (first > second);
}

static GArray *ranked(const GPtrArray *tools, const char *topic)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_array_set_clear_func(entries, entry_clear);
    for (guint i = 0; i < tools->len; i++) {
        Entry entry = entry_for(tools->pdata[i]);
        g_array_append_val(entries, entry);
    }
    g_autofree char *words = g_strdelimit(g_strdup(topic), "_-", ' ');
    g_autoptr(json_t) stems = terms_stems(words);
    const char *stem;
    json_t *unused;
    json_object_foreach (stems, stem, unused)
        score_word(entries, stem);
    g_array_sort(entries, best_first);
    return entries;
}

/* Takes over `text`. */
static gboolean add_within(GString *out, char *text, gsize *room)
{
    g_autofree char *owned = text;
    if (text_tokens(owned) > *room)
        return FALSE;
    *room -= text_tokens(owned);
    g_string_append(out, owned);
    return TRUE;
}

/* It does not depend on the topic, so the prompt's start stays cached from one brief to the next. */
static char *whole_directory(const GPtrArray *tools, gsize tokens)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (guint i = 0; i < tools->len; i++)
        if (!add_within(out, line_for(tools->pdata[i]), &tokens))
            return NULL;
    return g_strchomp(g_string_free(g_steal_pointer(&out), FALSE));
}

char *directory_of(const GPtrArray *tools, const char *topic, Language language, gsize tokens)
{
    char *whole = whole_directory(tools, tokens);
    if (whole)
        return whole;
    g_autoptr(GArray) entries = ranked(tools, topic);
    GString *out = g_string_new(NULL);
    guint listed = 0;
    for (; listed < entries->len; listed++) {
        const Entry *entry = &g_array_index(entries, Entry, listed);
        gboolean is_described = listed < MOST_DESCRIBED && entry->score > 0;
        if (!add_within(out,
                        is_described ? line_for(entry->tool) : g_strconcat(entry->tool->name, "\n", NULL),
                        &tokens))
            break;
    }
    if (listed < entries->len)
        phrase_append(out, language, "outside.more_tools", "count", NUMBER_TEXT(entries->len - listed), NULL);
    return g_strchomp(g_string_free(out, FALSE));
}

GPtrArray *directory_best(const GPtrArray *tools, const char *topic, guint most)
{
    g_autoptr(GArray) entries = ranked(tools, topic);
    GPtrArray *best = g_ptr_array_new();
    for (guint i = 0; i < entries->len && best->len < most; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        if (entry->is_named && entry->score > 0)
            g_ptr_array_add(best, (gpointer)entry->tool);
    }
    return best;
}
