#include "tools/questions/blanks.h"

#include "base/phrases.h"
#include "documents/tables.h"

enum {
    MOST_BLANKS = 24,
    LONGEST_OPTION = 40,
};

/* Each has four groups: what stands before the value, the label within that, the hint and what follows. */
#define TAGGED "(@(\\w+)\\[)([^\\]\\n]*)(\\])"
#define LISTED                                                                                               \
    "^[-* \\t]*(([^:：=\\n]{1,40}?) *[:：=] *)(?|<([^>\\n]*)>|\\[([^\\]\\n]*)\\]|_{3,}())()[ \\t]*$"
#define QUOTED "(?<!\\w)[\"'“‘]([^\"'“”‘’\\n]+)[\"'”’](?!\\w)"

static json_t *find_blank(const json_t *blanks, const char *key, const char *value)
{
    json_each (blank, blanks)
        if (json_text_is(blank, key, value))
            return blank;
    return NULL;
}

/* The first count of decimal places in `text`, or -1. */
static int decimals_in(const char *text)
{
    g_auto(GStrv) found = phrase_search("calculate.decimals", text);
    g_auto(GStrv) words = g_strsplit(phrase_lookup(LANGUAGE_EN, "calculate.counting"), " ", -1);
    for (guint i = 0; found && words[i]; i++)
        if (g_regex_match_simple(words[i], found[1], G_REGEX_CASELESS, 0))
            return (int)i;
    return -1;
}

json_t *blank_new(const char *name, const char *label, const char *before, const char *request)
{
    json_t *blank = json_pack("{ss ss ss ss ss s[]}", "name", name, "label", label, "hint", "", "before",
                              before, "after", "", "options");
    if (decimals_in(request) >= 0)
        json_object_set_new(blank, "decimals", json_integer(decimals_in(request)));
    return blank;
}

static void add_option(json_t *blank, const char *option)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(option));
    if (strlen(trimmed) <= LONGEST_OPTION && !json_has_text(json_object_get(blank, "options"), trimmed))
        json_append_text(json_object_get(blank, "options"), trimmed);
}

/* What the text after the layout says of a blank: from where it is named to the end of that sentence. */
static char *explanation_of(const json_t *blank, const char *text)
{
    const char *names[] = {json_text(blank, "hint"), json_text(blank, "label")};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *name = g_regex_escape_string(names[i], -1);
        g_autofree char *pattern =
            g_strdup_printf("(?<![\\w@\\[])%s(?![\\w\\[])[\"'”’]?(.*?)(?:\\.\\s|$)", name);
        g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (*name && g_regex_match(regex, text, 0, &match))
            return g_match_info_fetch(match, 1);
    }
    return g_strdup("");
}

/* Quoted words are options until another blank is named. */
static void add_quoted_options(json_t *blank, const json_t *blanks, const char *explanation)
{
    g_autoptr(GRegex) quoted = g_regex_new(QUOTED, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(quoted, explanation, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *word = g_match_info_fetch(match, 1);
        const json_t *named = find_blank(blanks, "hint", word) ?: find_blank(blanks, "label", word);
        if (named && named != blank)
            return;
        add_option(blank, word);
    }
}

static void explain(json_t *blank, const json_t *blanks, const char *text)
{
    g_autofree char *explanation = explanation_of(blank, text);
    json_t *options = json_object_get(blank, "options");
    if (decimals_in(explanation) >= 0)
        json_object_set_new(blank, "decimals", json_integer(decimals_in(explanation)));
    g_autofree char *described = g_strjoin(" ", json_text(blank, "hint"), explanation, NULL);
    if (phrase_matches("calculate.single", described))
        json_object_set_new(blank, "single", json_true());
    if (phrase_matches("calculate.numbers", described))
        json_object_set_new(blank, "numbers", json_true());
    g_auto(GStrv) kind = phrase_search("calculate.kind", explanation);
    gboolean is_boolean = kind && g_ascii_strncasecmp(kind[1], "bool", strlen("bool")) == 0;
    if (kind && !is_boolean && !phrase_matches("calculate.worded", kind[1]))
        return;
    g_auto(GStrv) parts = g_strsplit(json_text(blank, "hint"), "/", -1);
    for (guint i = 0; parts[0] && parts[1] && parts[i]; i++)
        add_option(blank, parts[i]);
    if (json_array_size(options) < 2)
        add_quoted_options(blank, blanks, explanation);
    if (json_array_size(options) < 2)
        json_array_clear(options);
    if (is_boolean && !json_array_size(options))
        json_object_set_new(blank, "options", json_pack("[ss]", "True", "False"));
}

/* A label that comes again with another word shows the values to choose from, unless it is an example. */
static void add_blank(json_t *blanks, char **parts, const char *request)
{
    json_t *known = find_blank(blanks, "label", parts[2]);
    if (known && (option_denies(parts[3]) != option_denies(json_text(known, "hint")))) {
        add_option(known, json_text(known, "hint"));
        add_option(known, parts[3]);
    }
    if (known)
        return;
    g_autofree char *name = g_strcanon(g_strdup(parts[2]), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
    g_autofree char *numbered = g_strdup_printf("answer_%zu", json_array_size(blanks) + 1);
    /* A name must not hide one that notebook.py gives. */
    gboolean is_usable =
        g_regex_match_simple(
            "^(?!(df|pd|np|stats|abs|len|list|int|class|correlation_test|normality_test)$)[A-Za-z]", name, 0,
            0) &&
        !find_blank(blanks, "name", name);
    json_t *blank = blank_new(is_usable ? name : numbered, parts[2], parts[1], request);
    json_set_text(blank, "hint", parts[3]);
    json_set_text(blank, "after", parts[4]);
    json_array_append_new(blanks, blank);
}

json_t *blanks_find(const char *request)
{
    g_autoptr(GRegex) layout = g_regex_new("(?|" TAGGED "|" LISTED ")", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    json_t *blanks = json_array();
    int start = 0;
    g_regex_match(layout, request, 0, &match);
    if (g_match_info_matches(match))
        g_match_info_fetch_pos(match, 0, &start, NULL);
    for (; g_match_info_matches(match) && json_array_size(blanks) <= MOST_BLANKS;
         g_match_info_next(match, NULL)) {
        g_auto(GStrv) parts = g_match_info_fetch_all(match);
        add_blank(blanks, parts, request);
    }
    if (json_array_size(blanks) > MOST_BLANKS)
        json_array_clear(blanks);
    json_each (blank, blanks)
        explain(blank, blanks, request + start);
    return blanks;
}

gboolean option_denies(const char *option)
{
    return phrase_matches("calculate.denial", option);
}

const char *blank_option(const json_t *blank, const char *value)
{
    const json_t *options = json_object_get(blank, "options");
    json_each (option, options)
        if (g_ascii_strcasecmp(json_string_value(option), value) == 0)
            return json_string_value(option);
    return NULL;
}

char *blanks_fill(const json_t *blanks, const json_t *values)
{
    GString *text = g_string_new(NULL);
    json_each (blank, blanks) {
        const json_t *value = json_array_get(values, blank_index);
        const char *before = json_text(blank, "before");
        g_autofree char *shown = json_is_object(value)  ? rows_to_markdown(value)
                                 : json_is_array(value) ? json_join(value, *before ? ", " : "\n")
                                                        : g_strdup(json_string_value(value));
        const char *option = blank_option(blank, shown);
        g_string_append_printf(text, "%s%s%s\n", before, option ? option : g_strchomp(shown),
                               json_text(blank, "after"));
    }
    return g_string_free(text, FALSE);
}
