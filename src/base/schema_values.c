/* The keywords that judge one value without looking into its members. */
#include "base/schema_check.h"

#include "base/text.h"

#include <math.h>

enum {
    QUOTED_TOKENS = 40,
    LISTED_TOKENS = 200,
};

gboolean value_is_whole(const json_t *value)
{
    double number = json_number_value(value);
    return json_is_integer(value) ||
           (json_is_real(value) && number == floor(number) && fabs(number) < 0x1p63);
}

static char *quote(const json_t *value)
{
    g_autofree char *text = json_to_text(value);
    return text_clip(text, QUOTED_TOKENS);
}

static json_t *without_whole_reals(const json_t *value)
{
    if (json_is_real(value) && value_is_whole(value))
        return json_integer((json_int_t)json_real_value(value));
    json_t *copy = json_copy((json_t *)value);
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member)
        json_object_set_new(copy, key, without_whole_reals(member));
    json_each (item, value)
        json_array_set_new(copy, item_index, without_whole_reals(item));
    return copy;
}

/* Equal values, such as 1 and 1.0, have the same text. */
static char *canonical_text(const json_t *value)
{
    g_autoptr(json_t) plain = without_whole_reals(value);
    return json_dumps(plain, JSON_COMPACT | JSON_ENCODE_ANY | JSON_SORT_KEYS);
}

static gboolean values_equal(const json_t *a, const json_t *b)
{
    if (json_is_string(a) || json_is_string(b))
        return json_equal(a, b);
    g_autofree char *a_text = canonical_text(a);
    g_autofree char *b_text = canonical_text(b);
    return g_str_equal(a_text, b_text);
}

gboolean schema_names_type(const json_t *schema, const char *type)
{
    return json_text_is(schema, "type", type) || json_has_text(json_object_get(schema, "type"), type);
}

gboolean check_type(const Clause *clause)
{
    const json_t *value = clause->place->value;
    const struct {
        const char *name, *words;
        gboolean fits;
    } types[] = {
        {"string", N_("a string"), json_is_string(value)},
        {"integer", N_("a whole number"), value_is_whole(value)},
        {"number", N_("a number"), json_is_number(value)},
        {"boolean", N_("true or false"), json_is_boolean(value)},
        {"array", N_("a list"), json_is_array(value)},
        {"object", N_("a set of keys and values"), json_is_object(value)},
        {"null", N_("null"), json_is_null(value)},
    };
    g_autoptr(json_t) wanted = json_array();
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++) {
        if (!schema_names_type(clause->schema, types[i].name))
            continue;
        if (types[i].fits)
            return TRUE;
        json_append_text(wanted, _(types[i].words));
    }
    g_autofree char *kinds = json_join(wanted, _(" or "));
    g_autofree char *given = quote(value);
    return check_refuse(clause->check, clause->place, _("%s must be %s, not %s."), kinds, given);
}

char *choices_sentence(const json_t *choices, const char *word)
{
    g_autoptr(GString) all = g_string_new(NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    json_each (choice, choices) {
        g_autofree char *text = quote(choice);
        g_string_append_printf(all, "%s%s", choice_index ? ", " : "", text);
        if (json_is_string(choice))
            g_ptr_array_add(names, (gpointer)json_string_value(choice));
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *listed = text_clip(all->str, LISTED_TOKENS);
    g_autofree char *start = word && names->len > 2 ? text_clip(word, QUOTED_TOKENS) : NULL;
    if (!start)
        return g_strdup_printf(_("The choices are: %s."), listed);
    return g_strdup_printf(_("Did you mean \"%s\"? The choices are: %s."),
                           text_nearest(start, (const char *const *)names->pdata), listed);
}

gboolean check_choice(const Clause *clause)
{
    const json_t *value = clause->place->value;
    g_autoptr(json_t) choices = json_pack(g_str_equal(clause->keyword, "const") ? "[O]" : "O", clause->rule);
    json_each (choice, choices)
        if (values_equal(choice, value))
            return TRUE;
    g_autofree char *given = quote(value);
    g_autofree char *advice = choices_sentence(choices, json_string_value(value));
    return check_refuse(clause->check, clause->place, _("%s cannot be %s. %s"), given, advice);
}

/* jansson has two types of number; JSON_REAL stands for both here. */
static const struct {
    const char *keyword;
    json_type type;
    int side; /* 1: a lower bound; -1: an upper one */
    gboolean exclusive;
    const char *sentence;
} bounds[] = {
    {"minimum", JSON_REAL, 1, FALSE, N_("%s must be at least %s, not %s.")},
    {"maximum", JSON_REAL, -1, FALSE, N_("%s must be at most %s, not %s.")},
    {"exclusiveMinimum", JSON_REAL, 1, TRUE, N_("%s must be more than %s, not %s.")},
    {"exclusiveMaximum", JSON_REAL, -1, TRUE, N_("%s must be less than %s, not %s.")},
    {"minLength", JSON_STRING, 1, FALSE, N_("%s must have at least %s characters, not %s.")},
    {"maxLength", JSON_STRING, -1, FALSE, N_("%s must have at most %s characters, not %s.")},
    {"minItems", JSON_ARRAY, 1, FALSE, N_("%s must have at least %s items, not %s.")},
    {"maxItems", JSON_ARRAY, -1, FALSE, N_("%s must have at most %s items, not %s.")},
    {"minProperties", JSON_OBJECT, 1, FALSE, N_("%s must have at least %s keys, not %s.")},
    {"maxProperties", JSON_OBJECT, -1, FALSE, N_("%s must have at most %s keys, not %s.")},
};

static json_t *measure(const json_t *value)
{
    if (json_is_number(value))
        return json_deep_copy(value);
    gsize size = json_array_size(value) + json_object_size(value);
    for (gsize i = 0; i < json_string_length(value); i++)
        size += (json_string_value(value)[i] & 0xc0) != 0x80;
    return json_integer((json_int_t)size);
}

gboolean check_bounds(const Clause *clause)
{
    const json_t *value = clause->place->value;
    json_type type = json_is_number(value) ? JSON_REAL : json_typeof(value);
    for (gsize i = 0; i < G_N_ELEMENTS(bounds); i++) {
        const json_t *bound = json_object_get(clause->schema, bounds[i].keyword);
        if (bounds[i].type != type || !json_is_number(bound))
            continue;
        g_autoptr(json_t) size = measure(value);
        double room = (json_number_value(size) - json_number_value(bound)) * bounds[i].side;
        if (bounds[i].exclusive ? room > 0 : room >= 0)
            continue;
        g_autofree char *limit = quote(bound);
        g_autofree char *given = quote(size);
        return check_refuse(clause->check, clause->place, _(bounds[i].sentence), limit, given);
    }
    return TRUE;
}

gboolean check_multiple(const Clause *clause)
{
    double unit = json_number_value(clause->rule);
    if (!json_is_number(clause->place->value) || unit <= 0)
        return TRUE;
    /* 0.0075 is a multiple of 0.0001, though not in binary. */
    double times = json_number_value(clause->place->value) / unit;
    g_autofree char *text = quote(clause->rule);
    return fabs(times - round(times)) <= fabs(times) * 4 * DBL_EPSILON ||
           check_refuse(clause->check, clause->place, _("%s must be a multiple of %s."), text, NULL);
}

/* The value is not repeated, since what fails a pattern may be a key pasted in the wrong place. */
gboolean check_pattern(const Clause *clause)
{
    const char *text = json_string_value(clause->place->value);
    const char *pattern = json_string_value(clause->rule);
    if (!text || pattern_matches(clause->check, pattern, text))
        return TRUE;
    const char *example = json_string_value(json_array_get(json_object_get(clause->schema, "examples"), 0));
    return check_refuse(clause->check, clause->place,
                        example ? _("%s must match the pattern %s, as \"%s\" does.")
                                : _("%s must match the pattern %s."),
                        pattern, example);
}

gboolean check_unique(const Clause *clause)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    json_each (item, json_is_true(clause->rule) ? clause->place->value : NULL) {
        if (g_hash_table_add(seen, canonical_text(item)))
            continue;
        g_autofree char *given = quote(item);
        return check_refuse(clause->check, clause->place, _("%s holds %s twice."), given, NULL);
    }
    return TRUE;
}
