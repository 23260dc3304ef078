#include "tools/forms/states.h"

enum {
    MOST_VALUES = 200,
    MOST_FLAG_VALUES = 6
};

static gboolean says_yes(const char *value)
{
    g_autofree char *key = words_key(value);
    const Word *word = words_find(key);
    return (word && concept_is(word->concept, "yes")) || g_str_equal(value, "1");
}

/* A yes-or-no column that is named after the state, as in "billable hours". */
static gboolean read_flag(const Field *field, Predicate *predicate)
{
    const Column *column = field->column;
    if (field->role == FIELD_TEXT && column->type == COLUMN_INTEGER && !g_strcmp0(column->minimum, "0") &&
        !g_strcmp0(column->maximum, "1"))
        json_append_text(predicate->values, "1");
    const char *value;
    json_t *count;
    json_object_foreach (field->values, value, count)
        if (says_yes(value) && json_object_size(field->values) <= MOST_FLAG_VALUES)
            json_append_text(predicate->values, value);
    predicate->field = json_array_size(predicate->values) ? field : NULL;
    return predicate->field != NULL;
}

/* "Test customer" speaks of a test, and neither "latest" nor "not a test" does. */
static gboolean speaks_of(const char *value, const Concept *state)
{
    g_autoptr(Mentions) words = mentions_cut(value, NULL, NULL);
    gboolean found = FALSE;
    mentions_each (word, words) {
        if (IS(word, CUE_NOT, CUE_DROP))
            return FALSE;
        found |= word->concept == state;
    }
    return found;
}

static json_t *values_that_speak_of(const Dataset *dataset, const Field *field, const Concept *state)
{
    g_autoptr(GString) test = g_string_new("FALSE");
    for (guint language = 0; language < G_N_ELEMENTS(state->words); language++)
        for (guint i = 0; i < state->words[language]->len; i++) {
            g_autofree char *word = sql_text(state->words[language]->pdata[i]);
            g_string_append_printf(test, " OR instr(lower(cell), %s)", word);
        }
    g_autoptr(json_t) found = dataset_query(dataset, MOST_VALUES, NULL,
                                            "SELECT cell FROM (SELECT DISTINCT %s AS cell FROM %s) WHERE %s",
                                            field->sql, dataset->from->str, test->str);
    json_t *values = json_array();
    for (gsize i = 0; json_int(found, "total") <= MOST_VALUES && result_cell(found, i, 0); i++)
        if (speaks_of(json_string_value(result_cell(found, i, 0)), state))
            json_array_append(values, result_cell(found, i, 0));
    return values;
}

/* Ledgers mark a reversal by a letter before its number. It counts if the letter is the word's initial and
 * every such row takes something back. */
static char *reversal_prefix(const Dataset *dataset, const Field *field, const Concept *state)
{
    const Field *measure = dataset_main_measure(dataset);
    char letter[] = {g_ascii_toupper(*state->name), '\0'};
    gboolean reverses =
        concept_is(state, "cancelled") || concept_is(state, "refunded") || concept_is(state, "returned");
    if (!reverses || !measure || !json_object_get(field->prefixes, letter) ||
        !concept_is_kind(field->head->concept, CONCEPT_RECORD))
        return NULL;
    g_autoptr(json_t) result =
        dataset_query(dataset, 1, NULL, "SELECT max(%s) <= 0 FROM %s WHERE %s LIKE '%s%%'", measure->sql,
                      dataset->from->str, field->sql, letter);
    return json_integer_value(result_cell(result, 0, 0)) ? g_strdup(letter) : NULL;
}

gboolean state_read(const Dataset *dataset, const Mention *word, Predicate *predicate)
{
    predicate->test = "is";
    if (word->cue == CUE_NOUN && word->field)
        return word[-1].cue != CUE_GROUP && !IS(word + 1, CUE_VALUE, CUE_EQUALS, CUE_BLANK, CUE_NUMBER) &&
               word[-1].cue != CUE_BLANK && read_flag(word->field, predicate);
    if (word->cue != CUE_NOUN || !concept_is_kind(word->concept, CONCEPT_STATE))
        return FALSE;
    guint ways = 0;
    fields_each (field, dataset) {
        if (!json_object_size(field->values) && !json_object_size(field->prefixes))
            continue;
        g_autoptr(json_t) values = values_that_speak_of(dataset, field, word->concept);
        g_autofree char *prefix = reversal_prefix(dataset, field, word->concept);
        if (!prefix && !json_array_size(values))
            continue;
        ways++;
        predicate->field = field;
        predicate->test = prefix ? "starts_with" : "is";
        if (prefix)
            json_append_text(predicate->values, prefix);
        else
            json_array_extend(predicate->values, values);
    }
    if (ways != 1)
        predicate->field = NULL;
    return ways == 1;
}
