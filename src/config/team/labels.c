/* The words and names of a team file. */
#include "config/team/outline.h"

#include "base/phrases.h"

const char *const member_fields[] = {"post",      "level",        "superiors", "human",       "tools",
                                     "deny",      "skills",       "model",     "personality", "duties",
                                     "standards", "prohibitions", NULL};

static GStrv labels_of(const char *key, Language language)
{
    g_autofree char *name = g_strconcat("team.", key, NULL);
    return g_strsplit(phrase_lookup(language, name), "|", -1);
}

static char *essence(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    GString *kept = g_string_new(NULL);
    for (const char *at = folded; *at; at = g_utf8_next_char(at))
        if (g_unichar_isalnum(g_utf8_get_char(at)))
            g_string_append_unichar(kept, g_utf8_get_char(at));
    return g_string_free(kept, FALSE);
}

gboolean member_names_equal(const char *a, const char *b)
{
    g_autofree char *first = essence(a);
    g_autofree char *second = essence(b);
    return g_str_equal(first, second);
}

char *member_id(const char *name)
{
    g_auto(GStrv) words = g_regex_split_simple("[^\\p{L}\\p{N}_-]+", name, 0, 0);
    g_autofree char *spaced = g_strjoinv(" ", words);
    return g_strdelimit(g_strdup(g_strstrip(spaced)), " ", '_');
}

gboolean outline_label_is(const char *key, const char *label)
{
    for (Language language = LANGUAGE_EN; language <= LANGUAGE_ZH; language++) {
        g_auto(GStrv) labels = labels_of(key, language);
        for (char **known = labels; *known; known++)
            if (member_names_equal(*known, label))
                return TRUE;
    }
    return FALSE;
}

const char *outline_key(const char *const *keys, const char *label)
{
    while (*keys && !outline_label_is(*keys, label))
        keys++;
    return *keys;
}

char *outline_label(const char *key, Language language)
{
    g_auto(GStrv) labels = labels_of(key, language);
    return g_strdup(labels[0]);
}

json_t *outline_items(const char *text)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("[,，、;；\\n]|\\s(?:and|和)\\s|^\\s*[-*+]\\s", text, G_REGEX_MULTILINE, 0);
    json_t *items = json_array();
    for (char **part = parts; *part; part++) {
        const char *item = g_strstrip(g_strdelimit(*part, "`\"[]", ' '));
        if (*item && !g_str_equal(item, "-") && !outline_label_is("none", item) &&
            !json_has_text(items, item))
            json_append_text(items, item);
    }
    return items;
}

int outline_line(const json_t *object, const char *key)
{
    const json_t *lines = json_object_get(object, "lines");
    return (int)MAX(json_int(lines, json_object_get(lines, key) ? key : "name"), 1);
}

/* The list is kept in the order of the lines. */
void mistakes_add(json_t *mistakes, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_t *mistake = json_pack("{si}", "line", line);
    json_set_text(mistake, "text", text);
    gsize place = json_array_size(mistakes);
    while (place && json_int(json_array_get(mistakes, place - 1), "line") > line)
        place--;
    json_array_insert_new(mistakes, place, mistake);
}
