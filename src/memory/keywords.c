#include "memory/keywords.h"

#include "memory/terms.h"

static void add(json_t *object, const char *key, gint64 amount)
{
    json_object_set_new(object, key, json_integer(json_int(object, key) + amount));
}

void keywords_count(json_t *counts, const json_t *passages)
{
    g_autoptr(json_t) in_file = json_object();
    json_each (passage, passages) {
        g_autoptr(json_t) words = terms_of(json_text(passage, "text"));
        json_each (word, words)
            add(in_file, json_string_value(word), 1);
    }
    const char *word;
    json_t *count;
    json_object_foreach (in_file, word, count) {
        if (!json_object_get(counts, word))
            json_object_set_new(counts, word, json_pack("{ss}", "word", word));
        add(json_object_get(counts, word), "count", json_integer_value(count));
        add(json_object_get(counts, word), "files", 1);
    }
}

static int commonest_first(gconstpointer a, gconstpointer b)
{
    const json_t *first = *(json_t *const *)a;
    const json_t *second = *(json_t *const *)b;
    gint64 difference = json_int(second, "count") - json_int(first, "count");
    return difference ? (difference > 0) - (difference < 0)
                      : strcmp(json_text(first, "word"), json_text(second, "word"));
}

json_t *keywords_top(const json_t *counts, gsize most)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    const char *word;
    json_t *entry;
    json_object_foreach ((json_t *)counts, word, entry)
        g_ptr_array_add(entries, entry);
    g_ptr_array_sort(entries, commonest_first);
    json_t *top = json_array();
    for (guint i = 0; i < MIN(entries->len, most); i++)
        json_array_append(top, entries->pdata[i]);
    return top;
}
