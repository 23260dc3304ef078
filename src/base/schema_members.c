/* The keywords that look into a list's items and an object's members. */
#include "base/schema_check.h"

const json_t *item_schema(const json_t *schema, gsize index)
{
    const json_t *own = json_array_get(json_object_get(schema, "prefixItems"), index);
    return own ? own : json_object_get(schema, "items");
}

gboolean check_items(const Clause *clause)
{
    json_each (item, clause->place->value)
        if (!check_place(clause->check, item_schema(clause->schema, item_index),
                         &(Place){item, clause->place, NULL, item_index}))
            return FALSE;
    return TRUE;
}

gboolean check_contains(const Clause *clause)
{
    if (!json_is_array(clause->place->value))
        return TRUE;
    double fitting = 0;
    json_each (item, clause->place->value)
        fitting += check_place(clause->check, clause->rule, &(Place){item, clause->place, NULL, item_index});
    const json_t *least = json_object_get(clause->schema, "minContains");
    const json_t *most = json_object_get(clause->schema, "maxContains");
    if (fitting >= (least ? json_number_value(least) : 1) && (!most || fitting <= json_number_value(most)))
        return TRUE;
    g_autofree char *kind = json_to_text(clause->rule);
    return check_refuse(clause->check, clause->place, _("%s has the wrong number of items that fit %s."),
                        kind, NULL);
}

static gboolean refuse_unknown(const Clause *clause, const Place *member)
{
    g_autoptr(json_t) names = json_array();
    const char *name;
    json_t *schema;
    json_object_foreach (json_object_get(clause->schema, "properties"), name, schema)
        json_append_text(names, name);
    g_autofree char *advice = choices_sentence(names, member->key);
    return check_refuse(clause->check, member,
                        json_array_size(names) ? _("%s is not a known key. %s") : _("%s is not allowed."),
                        advice, NULL);
}

static gboolean check_member(const Clause *clause, const Place *member)
{
    Check *check = clause->check;
    g_autoptr(json_t) name = json_string_nocheck(member->key);
    const json_t *own = json_object_get(json_object_get(clause->schema, "properties"), member->key);
    if (!check_place(check, json_object_get(clause->schema, "propertyNames"),
                     &(Place){name, member->parent, member->key, 0}) ||
        !check_place(check, own, member))
        return FALSE;
    const char *pattern;
    json_t *schema;
    json_object_foreach (json_object_get(clause->schema, "patternProperties"), pattern, schema) {
        if (!pattern_matches(check, pattern, member->key))
            continue;
        if (!check_place(check, schema, member))
            return FALSE;
        own = schema;
    }
    const json_t *others = own ? NULL : json_object_get(clause->schema, "additionalProperties");
    return json_is_false(others) ? refuse_unknown(clause, member) : check_place(check, others, member);
}

gboolean check_members(const Clause *clause)
{
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)clause->place->value, key, value)
        if (!check_member(clause, &(Place){value, clause->place, key, 0}))
            return FALSE;
    return TRUE;
}

gboolean check_required(const Clause *clause)
{
    const json_t *object = clause->place->value;
    json_each (name, json_is_object(object) ? clause->rule : NULL) {
        const char *key = json_string_value(name);
        if (key && !json_object_getn(object, key, json_string_length(name)))
            return check_refuse(clause->check, &(Place){NULL, clause->place, key, 0}, _("%s is missing."),
                                NULL, NULL);
    }
    return TRUE;
}

gboolean check_dependents(const Clause *clause)
{
    const char *key;
    json_t *needs;
    json_object_foreach ((json_t *)clause->rule, key, needs) {
        if (!json_object_get(clause->place->value, key))
            continue;
        Clause required = {.check = clause->check, .rule = needs, .place = clause->place};
        if (!(json_is_array(needs) ? check_required(&required)
                                   : check_place(clause->check, needs, clause->place)))
            return FALSE;
    }
    return TRUE;
}
