#include "server/description.h"

#include "base/schema.h"
#include "config/schemas.h"
#include "config/yaml.h"
#include "server/answer.h"

#define RESOURCE_ROOT "/cadre/api/"

enum {
    MOST_REFERENCES = 12 /* within each other, in a request's schema */
};

struct Description {
    json_t *document;
    GHashTable
        *schemas; /* a Endpoint *, to {"query", "body"?, "needs_body"} with no references left in them */
};

static json_t *member(const json_t *object, const char *first, const char *second)
{
    return json_object_get(json_object_get(object, first), second);
}

static void tag_operations(json_t *paths, const char *file)
{
    const char *path, *method;
    json_t *item, *operation;
    json_object_foreach (paths, path, item)
        json_object_foreach (item, method, operation)
            json_object_set_new(operation, "tags", json_pack("[s%]", file, strcspn(file, ".")));
}

static void merge_file(json_t *document, const char *file)
{
    g_autofree char *path = g_strconcat(RESOURCE_ROOT, file, NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(path, 0, NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) fragment = yaml_load(g_bytes_get_data(bytes, NULL), json_true(), file, 1, &error);
    if (!fragment)
        g_error("%s", error->message);
    const char *name;
    json_t *schema;
    json_object_foreach (member(fragment, "components", "schemas"), name, schema)
        if (json_object_get(member(document, "components", "schemas"), name))
            g_error("%s: another file has a schema %s", file, name);
    tag_operations(json_object_get(fragment, "paths"), file);
    json_object_update_recursive(document, fragment);
}

/* The validator would otherwise look through the whole document on each request. */
static json_t *inlined(const json_t *document, json_t *value, int references)
{
    json_t *copy = json_copy(value);
    json_each (item, value)
        json_array_set_new(copy, item_index, inlined(document, item, references));
    const char *key;
    json_t *inner;
    json_object_foreach (value, key, inner)
        json_object_set_new(copy, key, inlined(document, inner, references));
    g_auto(GStrv) steps = g_strsplit(json_text_or_empty(value, "$ref"), "/", -1);
    if (g_strv_length(steps) != 4)
        return copy;
    json_t *target = member(json_object_get(document, steps[1]), steps[2], steps[3]);
    if (!target || references == MOST_REFERENCES)
        g_error("%s is missing, or refers to itself", json_text(value, "$ref"));
    json_object_del(copy, "$ref");
    json_object_update_missing_new(copy, inlined(document, target, references + 1));
    return copy;
}

static json_t *request_schemas(const json_t *document, const json_t *operation)
{
    g_autoptr(json_t) parameters = inlined(document, json_object_get(operation, "parameters"), 0);
    json_t *query = json_pack("{ss sb s{} s[]}", "type", "object", "additionalProperties", FALSE,
                              "properties", "required");
    json_each (parameter, parameters) {
        if (!json_text_is(parameter, "in", "query"))
            continue;
        json_object_set(json_object_get(query, "properties"), json_text(parameter, "name"),
                        json_object_get(parameter, "schema"));
        if (json_flag(parameter, "required"))
            json_append_text(json_object_get(query, "required"), json_text(parameter, "name"));
    }
    const json_t *body = json_object_get(operation, "requestBody");
    return json_pack("{so so* sb}", "query", query, "body",
                     inlined(document, json_object_get(member(body, "content", JSON_TYPE), "schema"), 0),
                     "needs_body", json_flag(body, "required"));
}

static gboolean has_parameter(const json_t *parameters, const char *name)
{
    json_each (parameter, parameters)
        if (json_text_is(parameter, "in", "path") && json_text_is(parameter, "name", name))
            return TRUE;
    return FALSE;
}

static void add_path_parameters(json_t *operation, const char *path)
{
    json_object_update_missing_new(operation, json_pack("{s[]}", "parameters"));
    json_t *parameters = json_object_get(operation, "parameters");
    for (const char *at = path; (at = strchr(at, '{')); at++) {
        g_autofree char *name = g_strndup(at + 1, strcspn(at + 1, "}"));
        if (!has_parameter(parameters, name))
            json_array_append_new(parameters, json_pack("{ss ss sb s{ss}}", "name", name, "in", "path",
                                                        "required", TRUE, "schema", "type", "string"));
    }
}

static void add_callers(json_t *operation, Kinds who)
{
    json_t *kinds = json_array();
    for (Kinds kind = ADMIN; kind < STRANGER; kind <<= 1)
        if (who & kind)
            json_append_text(kinds, kind_name(kind));
    json_object_set_new(operation, "x-accounts", kinds);
    if (who & STRANGER)
        json_object_set_new(operation, "security", json_array());
}

static void describe(Description *description, const Endpoint *route)
{
    g_autoptr(GString) path = g_string_new(route->path);
    g_string_replace(path, "...}", "}", 1);
    g_autofree char *method = g_ascii_strdown(route->method, -1);
    json_t *operation = json_object_get(member(description->document, "paths", path->str), method);
    if (!operation)
        g_error("%s %s is not described", route->method, route->path);
    add_path_parameters(operation, path->str);
    add_callers(operation, route->who);
    json_object_update_missing_new(json_object_get(operation, "responses"),
                                   json_pack("{s{ss}}", "default", "$ref", "#/components/responses/Refusal"));
    g_hash_table_insert(description->schemas, (gpointer)route,
                        request_schemas(description->document, operation));
}

static void drop_schemas(gpointer schemas)
{
    json_decref(schemas);
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static gpointer description_new(G_GNUC_UNUSED Site *site)
{
    Description *description = g_new(Description, 1);
    *description =
        (Description){json_pack("{ss s{ss}}", "openapi", "3.1.0", "info", "version", CADRE_VERSION),
                      g_hash_table_new_full(NULL, NULL, NULL, drop_schemas)};
    g_auto(GStrv) files = g_resources_enumerate_children(RESOURCE_ROOT, 0, NULL);
    qsort((void *)files, g_strv_length(files), sizeof *files, compare_names);
    for (char **file = files; *file; file++)
        merge_file(description->document, *file);
    for (const Endpoint *const *table = route_tables; *table; table++)
        for (const Endpoint *route = *table; route->method; route++)
            describe(description, route);
    return description;
}

static void description_free(gpointer data)
{
    g_autofree Description *description = data;
    json_decref(description->document);
    g_hash_table_unref(description->schemas);
}

const Description *description_of(Site *site)
{
    return site_state(site, description_new, description_free);
}

const json_t *description_document(const Description *description)
{
    return description->document;
}

/* Normalising is what turns a query's "3" into 3, and its list of one into the value. */
static json_t *admitted(const json_t *schema, const json_t *given, GError **error)
{
    g_autoptr(json_t) value = schema_normalise(schema, given);
    return schema_validate(schema, value, NULL, error) ? g_steal_pointer(&value) : NULL;
}

gboolean description_admit(const Description *description, const Endpoint *route, const json_t *given,
                           Exchange *exchange, GError **error)
{
    const json_t *schemas = g_hash_table_lookup(description->schemas, route);
    if (!(exchange->query = admitted(json_object_get(schemas, "query"), given, error)))
        return FALSE;
    schemas_fill_defaults(json_object_get(schemas, "query"), exchange->query);
    if (!json_object_get(schemas, "body") || route->upload_mb)
        return TRUE;
    g_autoptr(json_t) body = g_bytes_get_size(exchange->bytes) || json_flag(schemas, "needs_body")
                                 ? json_from_body(exchange->bytes, error)
                                 : json_object();
    exchange->body = body ? admitted(json_object_get(schemas, "body"), body, error) : NULL;
    return exchange->body != NULL;
}
