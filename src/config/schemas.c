#include "config/schemas.h"

#include "base/json5.h"

#include <gio/gio.h>

#define RESOURCE_ROOT "/cadre/schemas/"
#define LIST_OF(item) "{type: 'array', uniqueItems: true, items: " item "}"
#define TEXT "{type: 'string', minLength: 1}"
#define NAME_OF(kind) "{$ref: '#/$defs/" kind "'}"
#define NAMES_OF(kind) kind ": " NAME_OF(kind) ", " kind "s: " LIST_OF(NAME_OF(kind)) ","

// clang-format off
static const char common_text[] =
    "{text: " TEXT ", texts: " LIST_OF(TEXT) ", flag: {type: 'boolean'},"
    NAMES_OF("role") NAMES_OF("model") NAMES_OF("tool")
    "count: {type: 'integer', minimum: 1, maximum: 100000000},"
    "variable: {type: 'string', pattern: '^[A-Za-z_][A-Za-z0-9_]*$', examples: ['MY_KEY']}}";
// clang-format on

static json_t *object_under(json_t *parent, const char *key)
{
    if (!json_is_object(json_object_get(parent, key)))
        json_object_set_new(parent, key, json_object());
    return json_object_get(parent, key);
}

static json_t *schema_under(json_t *table, const char *key)
{
    json_set_text(table, "type", "object");
    if (g_str_equal(key, "NAME"))
        return object_under(table, "additionalProperties");
    if (!json_object_get(table, "additionalProperties"))
        json_object_set(table, "additionalProperties", json_false());
    return object_under(object_under(table, "properties"), key);
}

static void add_key(json_t *root, const char *dotted, json_t *rule, const json_t *common)
{
    g_auto(GStrv) keys = g_strsplit(dotted, ".", -1);
    json_t *schema = root;
    for (char **key = keys; *key; key++)
        schema = schema_under(schema, *key);
    const char *kind = json_text(rule, "is");
    if (kind && json_object_update_new(schema, json_deep_copy(json_object_get(common, kind))) != 0)
        g_error("%s is of the unknown kind %s", dotted, kind);
    json_object_update(schema, rule);
    json_object_del(schema, "is");
}

static void add_file(json_t *root, const char *name, const json_t *common)
{
    g_autofree char *path = g_strconcat(RESOURCE_ROOT, name, NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(path, 0, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) rules = json5_parse(g_bytes_get_data(bytes, NULL), NULL, &error);
    if (!rules)
        g_error("%s: %s", name, error->message);
    const char *dotted;
    json_t *rule;
    json_object_foreach (rules, dotted, rule)
        add_key(root, dotted, rule, common);
}

json_t *schemas_merged(void)
{
    g_autoptr(json_t) common = json5_parse(common_text, NULL, NULL);
    g_auto(GStrv) files = g_resources_enumerate_children(RESOURCE_ROOT, 0, NULL);
    json_t *root = json_object();
    for (char **file = files; *file; file++)
        add_file(root, *file, common);
    return root;
}

static json_t *default_of(const json_t *schema)
{
    if (json_object_get(schema, "default") || json_object_get(schema, "required"))
        return json_deep_copy(json_object_get(schema, "default"));
    g_autoptr(json_t) table = json_object();
    schemas_fill_defaults(schema, table);
    return json_object_size(table) ? g_steal_pointer(&table) : NULL;
}

void schemas_fill_defaults(const json_t *schema, json_t *table)
{
    json_t *properties = json_object_get(schema, "properties");
    const char *key;
    json_t *member;
    json_object_foreach (table, key, member) {
        const json_t *own = json_object_get(properties, key);
        if (json_is_object(member))
            schemas_fill_defaults(own ? own : json_object_get(schema, "additionalProperties"), member);
    }
    json_object_foreach (properties, key, member)
        if (!json_object_get(table, key))
            json_object_set_new(table, key, default_of(member));
}
