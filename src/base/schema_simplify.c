/* Keeps only what llama.cpp turns into a grammar. One keyword that it cannot convert makes it refuse the
 * request, or silently drop the whole grammar. */
#include "base/schema.h"

/* A bound is unrolled into that many rules, and the grammar breaks at 2,000. */
enum {
    MOST_REPEATS = 1000
};

static json_t *simplify_list(const json_t *schemas)
{
    json_t *copy = json_array();
    json_each (schema, schemas)
        json_array_append_new(copy, schema_simplify(schema));
    return copy;
}

static json_t *simplify_named(const json_t *schemas)
{
    json_t *copy = json_object();
    const char *name;
    json_t *schema;
    json_object_foreach ((json_t *)schemas, name, schema)
        json_object_set_new(copy, name, schema_simplify(schema));
    return copy;
}

static json_t *simplify_others(const json_t *schema)
{
    return json_is_boolean(schema) ? json_deep_copy(schema) : schema_simplify(schema);
}

static json_t *keep_small(const json_t *bound)
{
    return json_number_value(bound) <= MOST_REPEATS ? json_deep_copy(bound) : NULL;
}

/* It must be anchored, with no class such as \d, no (?...) group, no lazy repeat and no huge one. */
static json_t *keep_plain_pattern(const json_t *pattern)
{
    const char *text = json_string_value(pattern);
    gboolean plain = text && g_str_has_prefix(text, "^") && g_str_has_suffix(text, "$") &&
                     !g_regex_match_simple("\\\\[[:alnum:]]|[(*+?}]\\?|[0-9]{4}[,}]", text, 0, 0);
    return plain ? json_deep_copy(pattern) : NULL;
}

static json_t *keep_known_format(const json_t *format)
{
    const char *name = json_string_value(format);
    return name && g_strv_contains((const char *[]){"date", "uuid", NULL}, name) ? json_deep_copy(format)
                                                                                 : NULL;
}

static const struct {
    const char *keyword;
    json_t *(*simplify)(const json_t *rule); /* NULL from it drops the keyword */
} kept[] = {
    {"type", json_deep_copy},
    {"description", json_deep_copy},
    {"enum", json_deep_copy},
    {"const", json_deep_copy},
    {"required", json_deep_copy},
    {"minimum", json_deep_copy},
    {"maximum", json_deep_copy},
    {"exclusiveMinimum", json_deep_copy},
    {"exclusiveMaximum", json_deep_copy},
    {"$ref", json_deep_copy},
    {"$defs", simplify_named},
    {"definitions", simplify_named},
    {"properties", simplify_named},
    {"additionalProperties", simplify_others},
    {"items", schema_simplify},
    {"prefixItems", simplify_list},
    {"allOf", simplify_list},
    {"anyOf", simplify_list},
    {"oneOf", simplify_list},
    {"minItems", keep_small},
    {"maxItems", keep_small},
    {"minLength", keep_small},
    {"maxLength", keep_small},
    {"pattern", keep_plain_pattern},
    {"format", keep_known_format},
};

json_t *schema_simplify(const json_t *schema)
{
    json_t *copy = json_object();
    const char *keyword;
    json_t *rule;
    json_object_foreach ((json_t *)schema, keyword, rule) {
        /* Loosened branches may overlap, which only anyOf allows. */
        const char *loosened = g_str_equal(keyword, "oneOf") ? "anyOf" : keyword;
        for (gsize i = 0; i < G_N_ELEMENTS(kept); i++)
            if (g_str_equal(keyword, kept[i].keyword))
                json_object_set_new(copy, loosened, kept[i].simplify(rule));
    }
    if (json_object_get(schema, "patternProperties"))
        json_object_set_new(copy, "additionalProperties", json_true());
    return copy;
}
