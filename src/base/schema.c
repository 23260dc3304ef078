/* The validator's walk, and the keywords that combine schemas. It stops at the first failure. */
#include "base/schema_check.h"

#include "base/text.h"

enum {
    MOST_DEPTH = 400,
    MOST_STEPS = 1000000,
    LONGEST_MESSAGE = 600,
};

void pointer_append(GString *pointer, const char *key)
{
    g_autoptr(GString) escaped = g_string_new(key);
    g_string_replace(escaped, "~", "~0", 0);
    g_string_replace(escaped, "/", "~1", 0);
    g_string_append_printf(pointer, "/%s", escaped->str);
}

static void describe(const Place *place, GString *name, GString *pointer)
{
    if (!place->parent)
        return;
    describe(place->parent, name, pointer);
    if (place->key) {
        g_autofree char *key = text_clip(place->key, 40);
        g_string_append_printf(name, "%s%s", name->len ? "." : "", key);
        pointer_append(pointer, place->key);
    } else {
        g_string_append_printf(name, "[%zu]", place->index);
        g_string_append_printf(pointer, "/%zu", place->index);
    }
}

static void forget_failure(Check *check)
{
    g_clear_pointer(&check->message, g_free);
    g_clear_pointer(&check->where, g_free);
}

void check_clear(Check *check)
{
    forget_failure(check);
    g_clear_pointer(&check->targets, targets_free);
}

gboolean check_refuse(Check *check, const Place *place, const char *sentence, const char *a, const char *b)
{
    if (check->broken)
        return FALSE;
    g_autoptr(GString) name = g_string_new(NULL);
    GString *pointer = g_string_new(NULL);
    describe(place, name, pointer);
    forget_failure(check);
    check->message = g_strdup_printf(sentence, name->len ? name->str : _("The value"), a, b);
    check->where = g_string_free(pointer, FALSE);
    return FALSE;
}

gboolean check_unsupported(Check *check, const char *what)
{
    check_refuse(check, &(Place){0}, _("%s cannot be checked: its schema uses %s, which is not supported."),
                 what, NULL);
    check->broken = TRUE;
    return FALSE;
}

gboolean check_descend(Check *check)
{
    if (++check->depth > MOST_DEPTH || ++check->steps > MOST_STEPS) {
        check_refuse(check, &(Place){0}, _("%s is too large or too deeply nested to check."), NULL, NULL);
        check->broken = TRUE;
    }
    return !check->broken;
}

static gboolean check_all(const Clause *clause)
{
    json_each (branch, clause->rule)
        if (!check_place(clause->check, branch, clause->place))
            return FALSE;
    return TRUE;
}

/* The branch that got furthest is most likely the one that was meant, so its failure is the one told. */
static void keep_furthest(Check *best, Check *check, gint64 steps)
{
    if (steps > best->steps) {
        forget_failure(best);
        *best = (Check){.steps = steps,
                        .message = g_steal_pointer(&check->message),
                        .where = g_steal_pointer(&check->where)};
    } else if (steps == best->steps && best->message && strlen(best->message) < LONGEST_MESSAGE &&
               !strstr(best->message, check->message)) {
        g_autofree char *earlier = best->message;
        best->message = g_strdup_printf(_("%s Or: %s"), earlier, check->message);
    }
}

static gboolean check_branches(const Clause *clause)
{
    Check *check = clause->check;
    g_auto(Check) best = {0};
    gboolean is_any = g_str_equal(clause->keyword, "anyOf");
    int fitting = 0;
    json_each (branch, clause->rule) {
        gint64 before = check->steps;
        if (check_place(check, branch, clause->place))
            fitting++;
        else if (!check->broken)
            keep_furthest(&best, check, check->steps - before);
        if (check->broken || (fitting && is_any && !check->scope->evaluated))
            return !check->broken;
    }
    if (fitting || !best.message)
        return fitting == 1 || (fitting && is_any) ||
               check_refuse(check, clause->place, _("%s must fit exactly one of its forms."), NULL, NULL);
    forget_failure(check);
    check->message = g_steal_pointer(&best.message);
    check->where = g_steal_pointer(&best.where);
    return FALSE;
}

static gboolean check_not(const Clause *clause)
{
    return !check_place(clause->check, clause->rule, clause->place) ||
           check_refuse(clause->check, clause->place, _("%s is not allowed."), NULL, NULL);
}

static gboolean check_condition(const Clause *clause)
{
    gboolean holds = check_place(clause->check, clause->rule, clause->place);
    return check_place(clause->check, json_object_get(clause->schema, holds ? "then" : "else"),
                       clause->place);
}

static gboolean check_out_of_scope(const Clause *clause)
{
    return check_unsupported(clause->check, clause->keyword);
}

static gboolean check_dialect(const Clause *clause)
{
    return strstr(json_text_or_empty(clause->schema, "$schema"), "://json-schema.org/") ||
           check_unsupported(clause->check, "$schema");
}

/* In the order that gives the most useful first failure. A row with no keyword reads several itself. */
static const struct {
    const char *name;
    gboolean (*check)(const Clause *clause);
} keywords[] = {
    {"$schema", check_dialect},
    {"$recursiveRef", check_out_of_scope},
    {"$ref", check_reference},
    {"$dynamicRef", check_reference},
    {"const", check_choice},
    {"enum", check_choice},
    {"type", check_type},
    {NULL, check_bounds},
    {"multipleOf", check_multiple},
    {"pattern", check_pattern},
    {NULL, check_items},
    {"contains", check_contains},
    {"uniqueItems", check_unique},
    {NULL, check_members},
    {"required", check_required},
    {"dependentRequired", check_dependents},
    {"dependentSchemas", check_dependents},
    {"dependencies", check_dependents},
    {"allOf", check_all},
    {"anyOf", check_branches},
    {"oneOf", check_branches},
    {"not", check_not},
    {"if", check_condition},
    {"unevaluatedItems", check_unevaluated},
    {"unevaluatedProperties", check_unevaluated},
};

gboolean check_place(Check *check, const json_t *schema, const Place *place)
{
    gboolean fits = check_descend(check);
    json_t *outer_evaluated = check->scope && check->scope->place == place ? check->scope->evaluated : NULL;
    g_autoptr(json_t) evaluated = outer_evaluated || json_object_get(schema, "unevaluatedItems") ||
                                          json_object_get(schema, "unevaluatedProperties")
                                      ? json_object()
                                      : NULL;
    Scope scope = {schema, place, check->scope, evaluated};
    check->scope = &scope;
    if (json_is_false(schema))
        fits = check_refuse(check, place, _("%s is not allowed."), NULL, NULL);
    for (gsize i = 0; fits && json_is_object(schema) && i < G_N_ELEMENTS(keywords); i++) {
        Clause clause = {check, schema, keywords[i].name, json_object_get(schema, keywords[i].name), place};
        if (clause.rule || !clause.keyword)
            fits = keywords[i].check(&clause) && !check->broken;
    }
    if (fits)
        json_object_update(outer_evaluated, evaluated);
    check->scope = scope.outer;
    check->depth--;
    return fits;
}

gboolean schema_validate(const json_t *schema, const json_t *value, char **where, GError **error)
{
    g_auto(Check) check = {.root = schema};
    if (check_place(&check, schema, &(Place){.value = value ? value : json_null()}))
        return TRUE;
    if (where)
        *where = g_steal_pointer(&check.where);
    return fail(error, CADRE_ERROR_INPUT, "%s", check.message);
}
