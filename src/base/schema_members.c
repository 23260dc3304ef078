/* The keywords that look into a list's items and an object's members. */
#include "base/schema_check.h"

#include "base/phrases.h"

/* Drafts before 2020-12 give the first items' schemas as a list under "items". */
const json_t *item_schema(const json_t *schema, gsize index)
{
    gboolean is_old = json_is_array(json_object_get(schema, "items"));
    const json_t *own = json_array_get(json_object_get(schema, is_old ? "items" : "prefixItems"), index);
    return own ? own : json_object_get(schema, is_old ? "additionalItems" : "items");
}

/* Applies `schema`, which may be NULL, to an item or a member, and notes that for unevaluated*. */
static gboolean check_inner(Check *check, const json_t *schema, const Place *inner)
{
    gboolean fits = check_place(check, schema, inner);
    if (fits && schema && check->scope->evaluated)
        json_object_set_new_nocheck(check->scope->evaluated, inner->key ?: NUMBER_TEXT(inner->index),
                                    json_true());
    return fits;
}

gboolean check_items(const Clause *clause)
{
    json_each (item, clause->place->value)
        if (!check_inner(clause->check, item_schema(clause->schema, item_index),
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
        fitting += check_inner(clause->check, clause->rule, &(Place){item, clause->place, NULL, item_index});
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
        !check_inner(check, own, member))
        return FALSE;
    const char *pattern;
    json_t *schema;
    json_object_foreach (json_object_get(clause->schema, "patternProperties"), pattern, schema) {
        if (!pattern_matches(check, pattern, member->key))
            continue;
        if (!check_inner(check, schema, member))
            return FALSE;
        own = schema;
    }
    const json_t *others = own ? NULL : json_object_get(clause->schema, "additionalProperties");
    return json_is_false(others) ? refuse_unknown(clause, member) : check_inner(check, others, member);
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

gboolean check_unevaluated(const Clause *clause)
{
    const json_t *evaluated = clause->check->scope->evaluated;
    gboolean is_for_items = g_str_equal(clause->keyword, "unevaluatedItems");
    json_each (item, is_for_items ? clause->place->value : NULL)
        if (!json_object_get(evaluated, NUMBER_TEXT(item_index)) &&
            !check_inner(clause->check, clause->rule, &(Place){item, clause->place, NULL, item_index}))
            return FALSE;
    const char *key;
    json_t *value;
    json_object_foreach (is_for_items ? NULL : (json_t *)clause->place->value, key, value)
        if (!json_object_get(evaluated, key) &&
            !check_inner(clause->check, clause->rule, &(Place){value, clause->place, key, 0}))
            return FALSE;
    return TRUE;
}
