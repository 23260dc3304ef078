#include "tools/forms/filters.h"

#include "base/error.h"
#include "base/phrases.h"

typedef struct {
    const char *name;
    const char *sql; /* of the cell {c} and the value {v}; a range's end is {w} */
    guint values;    /* how many one test takes. It is repeated for the rest, and any may hold. */
} Test;

static const Test TESTS[] = {
    {"is", "{c} = {v} COLLATE NOCASE", 1},
    {"starts_with", "instr(lower({c}), lower({v})) = 1", 1},
    {"contains", "instr(lower({c}), lower({v})) > 0", 1},
    {"above", "{c} > {v}", 1},
    {"below", "{c} < {v}", 1},
    {"at_least", "{c} >= {v}", 1},
    {"at_most", "{c} <= {v}", 1},
    {"between", "{c} BETWEEN {v} AND {w}", 2},
    /* Of the value {c} and the cell as written, {v}. Words where a number or a date belongs are as good as a
     * blank, but garbled digits are not. */
    {"blank", "{c} IS NULL AND coalesce({v}, '') NOT GLOB '*[0-9]*'", 0},
    {"empty", "{v} IS NULL", 0},
    {"word", "{c} IS NULL AND {v} IS NOT NULL", 0},
    {"invalid", "{c} IS NULL", 0},
};

json_t *column_schema(const Dataset *dataset)
{
    json_t *names = json_array();
    fields_each (field, dataset)
        json_append_text(names, field->name);
    return json_pack("{so}", "enum", names);
}

json_t *filters_schema(const Dataset *dataset)
{
    json_t *tests = json_array();
    for (guint i = 0; i < G_N_ELEMENTS(TESTS); i++)
        json_append_text(tests, TESTS[i].name);
    return json_pack("{ss si s{ss sb s[ssss] s{s{s[ss]} so s{so} s{ss si s{ss}}}}}", "type", "array",
                     "maxItems", 12, "items", "type", "object", "additionalProperties", FALSE, "required",
                     "action", "column", "test", "values", "properties", "action", "enum", "keep", "drop",
                     "column", column_schema(dataset), "test", "enum", tests, "values", "type", "array",
                     "maxItems", 50, "items", "type", "string");
}

static const Test *test_named(const char *name)
{
    const Test *test = TESTS;
    while (test + 1 < TESTS + G_N_ELEMENTS(TESTS) && !g_str_equal(test->name, name))
        test++;
    return test;
}

char *filter_literal(const Field *field, const char *value, GError **error)
{
    gboolean numeric =
        !field->column || field->column->type == COLUMN_INTEGER || field->column->type == COLUMN_NUMBER;
    gboolean is_number = g_regex_match_simple("^-?[0-9]+(\\.[0-9]+)?$", value, G_REGEX_DOLLAR_ENDONLY, 0);
    if (numeric && is_number)
        return g_strdup(value);
    if (field->role == FIELD_MEASURE)
        fail(error, CADRE_ERROR_FAILED, "%s holds numbers, and \"%s\" is not one.", field->name, value);
    else if (field->role == FIELD_DATE && !g_regex_match_simple("^\\d{4}-\\d\\d-\\d\\d$", value, 0, 0))
        fail(error, CADRE_ERROR_FAILED, "Write dates as YYYY-MM-DD, not \"%s\".", value);
    else
        return sql_text(value);
    return NULL;
}

static char *literal(const Field *field, const Test *test, const char *value, GError **error)
{
    return g_str_has_prefix(test->sql, "instr") ? sql_text(value) : filter_literal(field, value, error);
}

static void append_filled(GString *sql, const char *pattern, const char *cell, const char *first,
                          const char *last)
{
    for (const char *at = pattern; *at; at++)
        if (*at == '{') {
            g_string_append(sql, at[1] == 'c' ? cell : at[1] == 'v' ? first : last);
            at += 2;
        } else {
            g_string_append_c(sql, *at);
        }
}

static char *test_sql(const Field *field, const Test *test, const json_t *values, GError **error)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    if (!test->values) {
        append_filled(sql, test->sql, field->sql, field->cell, NULL);
        return g_strdup(sql->str);
    }
    if (!json_array_size(values) || json_array_size(values) % test->values) {
        fail(error, CADRE_ERROR_FAILED, "The test \"%s\" takes %u value(s).", test->name, test->values);
        return NULL;
    }
    g_autofree char *cell =
        g_strdup_printf(field->role == FIELD_DATE ? "substr(%s, 1, 10)" : "(%s)", field->sql);
    for (gsize i = 0; i < json_array_size(values); i += test->values) {
        const char *end = json_string_value(json_array_get(values, i + test->values - 1));
        g_autofree char *first = literal(field, test, json_string_value(json_array_get(values, i)), error);
        g_autofree char *last = first ? literal(field, test, end, error) : NULL;
        if (!last)
            return NULL;
        append_filled(g_string_append(sql, i ? " OR " : ""), test->sql, cell, first, last);
    }
    return g_strdup(sql->str);
}

/* A misspelt value would silently match nothing. */
static gboolean check_values(const Field *field, const json_t *values, GError **error)
{
    if (!json_object_size(field->values) || field->column->distinct > 200)
        return TRUE;
    json_each (value, values) {
        gboolean found = FALSE;
        const char *known;
        json_t *count;
        json_object_foreach (field->values, known, count)
            found |= !g_ascii_strcasecmp(known, json_string_value(value));
        if (!found)
            return fail(error, CADRE_ERROR_FAILED, "No row has \"%s\" in %s.", json_string_value(value),
                        field->name);
    }
    return TRUE;
}

char *filter_removes(const Dataset *dataset, const json_t *filter, GError **error)
{
    const Field *field = dataset_field(dataset, json_text(filter, "column"));
    const json_t *values = json_object_get(filter, "values");
    if (!field) {
        fail(error, CADRE_ERROR_FAILED, "There is no column %s.", json_text_or_empty(filter, "column"));
        return NULL;
    }
    if (!dataset->job->small && json_text_is(filter, "test", "is") && !check_values(field, values, error))
        return NULL;
    g_autofree char *test = test_sql(field, test_named(json_text(filter, "test")), values, error);
    return test
               ? g_strdup_printf("(%s) IS %sTRUE", test, json_text_is(filter, "action", "keep") ? "NOT " : "")
               : NULL;
}

char *filters_sql(const Dataset *dataset, const json_t *filters, GError **error)
{
    g_autoptr(GString) sql = g_string_new("TRUE");
    json_each (filter, filters) {
        g_autofree char *removes = filter_removes(dataset, filter, error);
        if (!removes)
            return NULL;
        g_string_append_printf(sql, " AND NOT (%s)", removes);
    }
    return g_strdup(sql->str);
}

static char *test_words(const json_t *filter, Language language)
{
    g_autoptr(GString) values = g_string_new(NULL);
    gboolean ranges = json_text_is(filter, "test", "between");
    json_each (value, json_object_get(filter, "values")) {
        if (value_index)
            phrase_append(values, language, ranges && value_index % 2 ? "aggregate.to" : "aggregate.or",
                          NULL);
        g_string_append(values, json_string_value(value));
    }
    g_autofree char *name = g_strconcat("aggregate.test.", json_text(filter, "test"), NULL);
    return phrase(language, name, "column", json_text(filter, "column"), "values", values->str, NULL);
}

char *filter_reason(const json_t *filter, Language language)
{
    g_autofree char *test = test_words(filter, language);
    return json_text_is(filter, "action", "keep") ? phrase(language, "clean.not_kept", "test", test, NULL)
                                                  : g_steal_pointer(&test);
}

char *filters_words(const json_t *filters, Language language)
{
    GString *words = g_string_new(NULL);
    json_each (filter, filters) {
        g_autofree char *test = test_words(filter, language);
        if (filter_index)
            phrase_append(words, language, "aggregate.comma", NULL);
        phrase_append(words, language,
                      json_text_is(filter, "action", "keep") ? "aggregate.keep" : "aggregate.drop", "test",
                      test, NULL);
    }
    return g_string_free(words, FALSE);
}
