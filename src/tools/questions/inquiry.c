#include "tools/questions/inquiry.h"

#include "base/phrases.h"
#include "memory/terms.h"

enum {
    MOST_CLASSES = 12, /* of a column whose numbers name kinds of rows */
    SHORTEST_PART = 3, /* bytes of a word that may stand for a longer name */
};

static char *replaced(const char *pattern, const char *text, const char *with)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, with, 0, NULL);
}

char *inquiry_words(const char *text)
{
    g_autofree char *spaced = replaced("[^\\pL\\pN]+|(?<=\\p{Ll})(?=\\p{Lu})", text, " ");
    g_autofree char *key = words_key(spaced);
    return g_strconcat(" ", key, " ", NULL);
}

char *python_text(const char *text)
{
    g_autoptr(json_t) string = json_string(text);
    return json_to_text(string);
}

Inquiry inquiry_new(const Dataset *dataset)
{
    const char *request = dataset->job->instruction;
    const char *end = strstr(request, "\n\n");
    return (Inquiry){dataset, request, g_strndup(request, end ? (gsize)(end - request) : strlen(request)),
                     json_array()};
}

void inquiry_clear(Inquiry *inquiry)
{
    g_free(inquiry->question);
    json_decref(inquiry->used);
}

static gboolean is_numeric(const Field *field)
{
    return field->column && (field->column->type == COLUMN_INTEGER || field->column->type == COLUMN_NUMBER);
}

/* Takes the name out of `words`, with or without its spaces or a leading "number of". */
static gboolean take_name(GString *words, const char *name)
{
    g_autofree char *spaced = inquiry_words(name);
    g_autofree char *short_name = replaced("^ (?:number|num|no|count) of ", spaced, " ");
    g_autofree char *letters = replaced(" ", short_name, "");
    g_autofree char *loose = replaced("(?<=.)(?=.)", letters, " ?");
    g_autofree char *pattern = g_strdup_printf(" %s(?= )", loose);
    g_autofree char *rest = *letters ? replaced(pattern, words->str, " |") : g_strdup(words->str);
    gboolean is_there = !g_str_equal(rest, words->str);
    g_string_assign(words, rest);
    return is_there;
}

static int longest_name_first(gconstpointer a, gconstpointer b)
{
    return (int)strlen((*(const Field *const *)b)->name) - (int)strlen((*(const Field *const *)a)->name);
}

/* The fields that `words` names, which are taken out of it. "Unit price" is no mention of "price". */
static GPtrArray *take_fields(const Dataset *dataset, GString *words)
{
    GPtrArray *fields = g_ptr_array_copy(dataset->fields, NULL, NULL);
    g_ptr_array_set_free_func(fields, NULL);
    g_ptr_array_sort(fields, longest_name_first);
    for (guint i = 0; i < fields->len;) {
        const Field *field = fields->pdata[i];
        if (field->column && take_name(words, field->name))
            i++;
        else
            g_ptr_array_remove_index(fields, i);
    }
    return fields;
}

static GString *words_of(const char *text)
{
    g_autofree char *words = inquiry_words(text);
    return g_string_new(words);
}

gboolean inquiry_names_a_column(const Dataset *dataset, const char *text)
{
    g_autoptr(GString) words = words_of(text);
    g_autoptr(GPtrArray) fields = take_fields(dataset, words);
    return fields->len > 0;
}

static gboolean spells_out(const char *text, const char *name)
{
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf("(?<![A-Za-z0-9_])%s(?![A-Za-z0-9_])", escaped);
    return g_regex_match_simple(pattern, text, 0, 0);
}

json_t *inquiry_numeric_names(const Dataset *dataset, const char *text, gboolean are_exact)
{
    g_autoptr(GString) words = words_of(text);
    g_autoptr(GPtrArray) fields = take_fields(dataset, words);
    json_t *names = json_array();
    for (guint i = 0; i < fields->len; i++) {
        const Field *field = fields->pdata[i];
        if (is_numeric(field) && (!are_exact || spells_out(text, field->name)))
            json_append_text(names, field->name);
    }
    return names;
}

/* The nearest place that names just enough columns decides, leaving out those that pick the rows. In the end
 * the shortest name is taken for an everyday word, which then leaves the reading unsure. */
GStrv inquiry_columns(Inquiry *inquiry, const char *label, guint count)
{
    const struct {
        const char *text;
        gboolean are_exact;
    } places[] = {{label, FALSE},
                  {inquiry->question, FALSE},
                  {inquiry->question, TRUE},
                  {inquiry->request, TRUE},
                  {inquiry->question, FALSE}};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autoptr(json_t) names =
            inquiry_numeric_names(inquiry->dataset, places[i].text, places[i].are_exact);
        for (gsize at = json_array_size(names); at > 0; at--) {
            g_autofree char *picker =
                g_strconcat("=", json_string_value(json_array_get(names, at - 1)), NULL);
            if (json_has_text(inquiry->used, picker))
                json_array_remove(names, at - 1);
        }
        if (i == G_N_ELEMENTS(places) - 1 && json_array_size(names) == count + 1)
            json_array_remove(names, count);
        if (json_array_size(names) != count)
            continue;
        json_array_extend(inquiry->used, names);
        GStrv literals = g_new0(char *, count + 1);
        json_each (name, names)
            literals[name_index] = python_text(json_string_value(name));
        return literals;
    }
    return NULL;
}

char *inquiry_naming_column(Inquiry *inquiry, const char *label)
{
    g_autoptr(GString) words = words_of(label);
    g_autoptr(GPtrArray) fields = take_fields(inquiry->dataset, words);
    for (guint i = 0; i < fields->len; i++) {
        const Field *field = fields->pdata[i];
        if (field->column->type == COLUMN_TEXT) {
            json_append_text(inquiry->used, field->name);
            return python_text(field->name);
        }
    }
    return NULL;
}

/* The one value of a text column that `text` names, as a literal owned by the caller. */
static char *named_value(Inquiry *inquiry, const Field *field, const char *text)
{
    g_autoptr(GString) words = words_of(text);
    g_ptr_array_unref(take_fields(inquiry->dataset, words));
    const char *found = NULL;
    const char *value;
    json_t *count;
    json_object_foreach (field->values, value, count) {
        if (strlen(value) < SHORTEST_PART || phrase_matches("calculate.plain", value) ||
            !take_name(words, value))
            continue;
        if (found)
            return NULL;
        found = value;
    }
    json_append_text(inquiry->used, found);
    return found ? python_text(found) : NULL;
}

/* The 2 of "class 2", where a column such as Pclass holds a few whole numbers. */
static char *named_class(const Field *field, const char *label)
{
    g_autofree char *words = inquiry_words(label);
    g_autofree char *name = g_utf8_strdown(field->name, -1);
    g_auto(GStrv) parts = g_strsplit(words, " ", -1);
    for (guint i = 1; field->column->distinct <= MOST_CLASSES && parts[i] && parts[i + 1]; i++)
        if (strlen(parts[i]) >= SHORTEST_PART && g_str_has_suffix(name, parts[i]) &&
            g_ascii_isdigit(*parts[i + 1]))
            return g_strdup(parts[i + 1]);
    return NULL;
}

char *inquiry_rows(Inquiry *inquiry, const char *label)
{
    g_autoptr(json_t) tests = json_array();
    fields_each (field, inquiry->dataset) {
        if (!field->column || field->column->type == COLUMN_DATE)
            continue;
        g_autofree char *value = is_numeric(field) ? named_class(field, label)
                                                   : named_value(inquiry, field, label)
                                                         ?: named_value(inquiry, field, inquiry->question);
        g_autofree char *name = python_text(field->name);
        if (!value)
            continue;
        json_array_append_new(tests, json_sprintf("(df[%s] == %s)", name, value));
        json_array_append_new(inquiry->used, json_sprintf("=%s", field->name));
    }
    g_autofree char *all = json_join(tests, " & ");
    return *all ? g_strdup_printf("df[%s]", all) : g_strdup("df");
}

/* The words of `text` without the names that the reading has placed. Chinese is not spaced out. */
static char *other_words(const Inquiry *inquiry, const char *text)
{
    g_autoptr(GRegex) harmless = phrase_pattern("calculate.harmless");
    g_autofree char *orders = g_regex_replace_literal(harmless, text, -1, 0, " ", 0, NULL);
    g_autoptr(GString) words = words_of(orders);
    json_each (name, inquiry->used)
        take_name(words, json_string_value(name));
    return replaced("(?<=\\p{Han}) (?=\\p{Han})", words->str, "");
}

/* Past the question, "each" and "first" are about the method: "for each value", "first sort them". */
gboolean inquiry_goes_further(const Inquiry *inquiry, gboolean is_split)
{
    g_autofree char *request = other_words(inquiry, inquiry->request);
    g_autofree char *question = other_words(inquiry, inquiry->question);
    return phrase_matches("calculate.further", request) ||
           (!is_split &&
            (phrase_matches("calculate.split", question) || phrase_matches("calculate.apart", request)));
}

/* A word of a file's name says what all the rows are. */
static char *known_names(const Inquiry *inquiry)
{
    g_autofree char *files = json_join(inquiry->dataset->files, " ");
    g_autofree char *used = json_join(inquiry->used, " ");
    g_autoptr(GString) names = g_string_new(NULL);
    g_string_printf(names, "%s %s", files, used);
    fields_each (field, inquiry->dataset)
        if (field->column && field->column->distinct == inquiry->dataset->table->rows)
            g_string_append_printf(names, " %s", field->name);
    g_autofree char *words = inquiry_words(names->str);
    return replaced(" ", words, "");
}

gboolean inquiry_is_plain(const Inquiry *inquiry, const json_t *blanks)
{
    g_autoptr(GString) text = g_string_new(inquiry->question);
    json_each (blank, blanks)
        g_string_append_printf(text, ". %s", json_text(blank, "label"));
    g_autofree char *rest = other_words(inquiry, text->str);
    g_autoptr(GRegex) jargon = phrase_pattern("calculate.jargon");
    g_autofree char *left = g_regex_replace_literal(jargon, rest, -1, 0, " ", 0, NULL);
    g_autofree char *known = known_names(inquiry);
    g_autoptr(json_t) terms = terms_of(left);
    json_each (term, terms)
        if (!phrase_matches("calculate.plain", json_string_value(term)) &&
            !strstr(known, json_string_value(term)))
            return FALSE;
    return TRUE;
}
