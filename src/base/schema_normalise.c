/* Repairs a value from the leaves up. What fits keeps its meaning, and what cannot be made to fit is left
 * for the validator to explain. */
#include "base/json5.h"
#include "base/schema_check.h"

static json_t *normalise(Check *check, const json_t *schema, const json_t *value);

static gboolean fits(Check *check, const json_t *schema, const json_t *value)
{
    return check_place(check, schema, &(Place){.value = value});
}

static const json_t *branches_of(const json_t *schema)
{
    return json_object_get(schema, json_object_get(schema, "anyOf") ? "anyOf" : "oneOf");
}

static const json_t *fitting_branch(Check *check, const json_t *schema, const json_t *value)
{
    json_each (branch, branches_of(schema))
        if (fits(check, branch, value))
            return branch;
    return NULL;
}

static char *fold(const char *text)
{
    g_autofree char *narrow = g_utf8_normalize(text, -1, G_NORMALIZE_ALL_COMPOSE);
    return g_strdelimit(g_strstrip(g_utf8_casefold(narrow ? narrow : "", -1)), " -", '_');
}

/* Takes over `reading`, and keeps it if it fits and is new. */
static void offer(Check *check, const json_t *schema, json_t *readings, json_t *reading)
{
    g_autoptr(json_t) owned = reading;
    if (owned && fits(check, schema, owned) && !json_equal(json_array_get(readings, 0), owned))
        json_array_append(readings, owned);
}

static json_t *boolean_from(const char *folded)
{
    if (g_strv_contains((const char *[]){"true", "yes", "on", NULL}, folded))
        return json_true();
    return g_strv_contains((const char *[]){"false", "no", "off", NULL}, folded) ? json_false() : NULL;
}

static void read_text(Check *check, const json_t *schema, json_t *readings, const char *text)
{
    g_autofree char *folded = fold(text);
    json_each (choice, json_object_get(schema, "enum")) {
        g_autofree char *other = json_is_string(choice) ? fold(json_string_value(choice)) : NULL;
        if (g_strcmp0(folded, other) == 0)
            offer(check, schema, readings, json_deep_copy(choice));
    }
    if (json_array_size(readings) || schema_names_type(schema, "string"))
        return;
    offer(check, schema, readings, boolean_from(folded));
    g_autoptr(json_t) parsed = json5_parse(text, NULL, NULL);
    /* For a list, only a written-out list is decoded: "1.10" must stay one item as it is spelled. */
    if (parsed && (json_is_array(parsed) || !schema_names_type(schema, "array")))
        offer(check, schema, readings, normalise(check, schema, parsed));
}

/* Every other reading of a value that does not fit as it is. */
static json_t *other_readings(Check *check, const json_t *schema, const json_t *value)
{
    json_t *readings = json_array();
    json_each (branch, branches_of(schema))
        offer(check, schema, readings, normalise(check, branch, value));
    if (json_is_string(value))
        read_text(check, schema, readings, json_string_value(value));
    if (json_is_integer(value))
        offer(check, schema, readings, json_sprintf("%" JSON_INTEGER_FORMAT, json_integer_value(value)));
    if (json_array_size(readings) || json_is_null(value))
        return readings;
    if (!json_is_array(value) && schema_names_type(schema, "array"))
        offer(check, schema, readings, json_pack("[o]", normalise(check, item_schema(schema, 0), value)));
    else if (json_array_size(value) == 1 && !schema_names_type(schema, "array"))
        offer(check, schema, readings, normalise(check, schema, json_array_get(value, 0)));
    return readings;
}

static json_t *normalise_members(Check *check, const json_t *schema, const json_t *object)
{
    json_t *copy = json_object();
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)object, key, member) {
        const json_t *declared = json_object_get(json_object_get(schema, "properties"), key);
        const json_t *rule = declared || json_object_get(schema, "patternProperties")
                                 ? declared
                                 : json_object_get(schema, "additionalProperties");
        gboolean absent = declared && json_is_null(member) && !fits(check, declared, member) &&
                          !json_has_text(json_object_get(schema, "required"), key);
        if (!absent)
            json_object_set_new(copy, key, normalise(check, rule, member));
    }
    return copy;
}

static json_t *normalise_inside(Check *check, const json_t *schema, const json_t *value)
{
    if (json_is_object(value))
        return normalise_members(check, schema, value);
    /* 3.0 is a valid integer, but json_int would read it as 0. */
    if (json_is_real(value) && value_is_whole(value) && schema_names_type(schema, "integer"))
        return json_integer((json_int_t)json_real_value(value));
    json_t *copy = json_copy((json_t *)value);
    json_each (item, value)
        json_array_set_new(copy, item_index, normalise(check, item_schema(schema, item_index), item));
    return copy;
}

/* Takes over `value`. */
static json_t *normalise_again(Check *check, const json_t *schema, json_t *value)
{
    g_autoptr(json_t) owned = value;
    return normalise(check, schema, owned);
}

static json_t *repair(Check *check, const json_t *schema, const json_t *value)
{
    json_t *copy = normalise_inside(check, schema, value);
    const json_t *target = check_resolve(check, schema, "$ref");
    if (target)
        copy = normalise_again(check, target, copy);
    json_each (part, json_object_get(schema, "allOf"))
        copy = normalise_again(check, part, copy);
    if (fits(check, schema, copy)) {
        const json_t *branch = fitting_branch(check, schema, copy);
        return branch ? normalise_again(check, branch, copy) : copy;
    }
    g_autoptr(json_t) readings = other_readings(check, schema, copy);
    if (json_array_size(readings) != 1)
        return copy;
    json_decref(copy);
    return json_incref(json_array_get(readings, 0));
}

static json_t *normalise(Check *check, const json_t *schema, const json_t *value)
{
    json_t *copy =
        check_descend(check) && json_is_object(schema) ? repair(check, schema, value) : json_deep_copy(value);
    check->depth--;
    return copy;
}

json_t *schema_normalise(const json_t *schema, const json_t *value)
{
    g_auto(Check) check = {.root = schema};
    g_autoptr(json_t) copy = value ? normalise(&check, schema, value) : NULL;
    return check.broken ? json_deep_copy(value) : g_steal_pointer(&copy);
}
