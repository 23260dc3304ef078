/* $ref and $dynamicRef, to any $id, anchor or pointer within the schema. Nothing is ever fetched. */
#include "base/schema_check.h"

#define ROOT_URI "cadre:/schema"

struct Targets {
    GHashTable *by_uri; /* "URI#" and "URI#anchor", to a schema */
    GHashTable *bases;  /* a schema, to the URI of the resource that it is in */
};

static char *absolute(const char *base, const char *reference)
{
    if (!reference)
        return NULL;
    return *reference == '#' ? g_strconcat(base, reference, NULL)
                             : g_uri_resolve_relative(base, reference, G_URI_FLAGS_ENCODED, NULL);
}

static void add_target(Targets *targets, const char *base, const char *anchor, const json_t *schema)
{
    if (anchor)
        g_hash_table_insert(targets->by_uri, g_strconcat(base, "#", anchor, NULL), (gpointer)schema);
}

static void add_targets(Targets *targets, const json_t *schema, const char *outer);

/* An "$id" inside a value such as an enum's is only data. */
static void add_inner_targets(Targets *targets, const json_t *schema, const char *base)
{
    static const char *const values[] = {"const", "enum", "default", "examples", NULL};
    static const char *const tables[] = {
        "properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions", NULL};
    const char *keyword, *name;
    json_t *rule, *member;
    json_object_foreach ((json_t *)schema, keyword, rule) {
        if (g_strv_contains(tables, keyword)) {
            json_object_foreach (rule, name, member)
                add_targets(targets, member, base);
        } else if (!g_strv_contains(values, keyword)) {
            add_targets(targets, rule, base);
        }
    }
}

static void add_targets(Targets *targets, const json_t *schema, const char *outer)
{
    json_each (item, schema)
        add_targets(targets, item, outer);
    if (!json_is_object(schema) || g_hash_table_contains(targets->bases, schema))
        return;
    char *base = absolute(outer, json_text(schema, "$id")) ?: g_strdup(outer);
    base[strcspn(base, "#")] = '\0';
    g_hash_table_insert(targets->bases, (gpointer)schema, base);
    add_target(targets, base, g_str_equal(base, outer) ? NULL : "", schema);
    add_target(targets, base, json_text(schema, "$anchor"), schema);
    add_target(targets, base, json_text(schema, "$dynamicAnchor"), schema);
    add_inner_targets(targets, schema, base);
}

static Targets *targets_of(Check *check)
{
    if (!check->targets) {
        check->targets = g_new(Targets, 1);
        *check->targets = (Targets){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                    g_hash_table_new_full(NULL, NULL, NULL, g_free)};
        add_target(check->targets, ROOT_URI, "", check->root);
        add_targets(check->targets, check->root, ROOT_URI);
    }
    return check->targets;
}

void targets_free(Targets *targets)
{
    g_hash_table_unref(targets->by_uri);
    g_hash_table_unref(targets->bases);
    g_free(targets);
}

static const json_t *follow_pointer(const json_t *target, const char *escaped)
{
    g_autofree char *pointer = g_uri_unescape_string(escaped, NULL);
    g_auto(GStrv) steps = g_strsplit(pointer ?: "/", "/", -1);
    for (char **step = steps + 1; *step; step++) {
        g_autoptr(GString) key = g_string_new(*step);
        g_string_replace(key, "~1", "/", 0);
        g_string_replace(key, "~0", "~", 0);
        target = json_is_array(target) ? json_array_get(target, g_ascii_strtoull(key->str, NULL, 10))
                                       : json_object_get(target, key->str);
    }
    return target;
}

const json_t *check_resolve(Check *check, const json_t *schema, const char *keyword)
{
    if (!json_text(schema, keyword))
        return NULL;
    Targets *targets = targets_of(check);
    g_autofree char *uri =
        absolute(g_hash_table_lookup(targets->bases, schema) ?: ROOT_URI, json_text(schema, keyword));
    if (!uri)
        return NULL;
    const char *fragment = strchr(uri, '#') ? strchr(uri, '#') + 1 : "";
    gboolean is_pointer = *fragment == '/';
    g_autofree char *key =
        g_strdup_printf("%.*s#%s", (int)strcspn(uri, "#"), uri, is_pointer ? "" : fragment);
    const json_t *target = g_hash_table_lookup(targets->by_uri, key);
    return is_pointer ? follow_pointer(target, fragment) : target;
}

/* The outermost resource on the way here that has the same dynamic anchor wins. */
static const json_t *outermost(Check *check, const json_t *target, const char *reference)
{
    const char *anchor = json_text(target, "$dynamicAnchor");
    const char *fragment = strchr(reference, '#');
    if (!anchor || !fragment || !g_str_equal(anchor, fragment + 1))
        return target;
    for (const Scope *scope = check->scope; scope; scope = scope->outer) {
        g_autofree char *key = g_strconcat(
            g_hash_table_lookup(check->targets->bases, scope->schema) ?: ROOT_URI, fragment, NULL);
        const json_t *rival = g_hash_table_lookup(check->targets->by_uri, key);
        if (json_text_is(rival, "$dynamicAnchor", anchor))
            target = rival;
    }
    return target;
}

gboolean check_reference(const Clause *clause)
{
    const json_t *target = check_resolve(clause->check, clause->schema, clause->keyword);
    if (!target) {
        g_autofree char *reference = json_to_text(clause->rule);
        g_autofree char *what = g_strjoin(" ", clause->keyword, reference, NULL);
        return check_unsupported(clause->check, what);
    }
    if (g_str_equal(clause->keyword, "$dynamicRef"))
        target = outermost(clause->check, target, json_string_value(clause->rule));
    return check_place(clause->check, target, clause->place);
}
