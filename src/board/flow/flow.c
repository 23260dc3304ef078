#include "board/flow/flow.h"

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/phrases.h"
#include "documents/database.h"

static GMutex versions_lock;
static GHashTable *versions; /* a hash, to its Flow * */

const json_t *flow_entry(const json_t *definition, const char *section, const char *name)
{
    return json_object_get(json_object_get(definition, section), name);
}

json_t *flow_steps_by_name(const json_t *definition)
{
    json_t *steps = json_object();
    json_each (step, json_object_get(definition, "steps"))
        json_object_set(steps, json_text(step, "step"), step);
    return steps;
}

static void add_ancestors(const json_t *steps, const char *name, json_t *seen, json_t *ancestors)
{
    json_each (required, flow_entry(steps, name, "requires")) {
        const char *before = json_string_value(required);
        if (json_object_get(seen, before))
            continue;
        json_object_set(seen, before, json_true());
        add_ancestors(steps, before, seen, ancestors);
        json_object_set(ancestors, before, json_true());
    }
}

json_t *flow_ancestors(const json_t *steps, const char *name)
{
    g_autoptr(json_t) seen = json_object();
    json_t *ancestors = json_object();
    if (name)
        add_ancestors(steps, name, seen, ancestors);
    return ancestors;
}

char *rule_expression(const json_t *rule)
{
    const char *value = json_text(rule, "value");
    if (!value)
        return g_strdup(json_text(rule, "sql"));
    char *sql =
        json_text(rule, "pattern")
            ? sqlite3_mprintf("CAST((%s) AS TEXT) REGEXP '\\A(?:%q)\\z'", value, json_text(rule, "pattern"))
            : sqlite3_mprintf("CAST((%s) AS TEXT) IN (SELECT CAST(\"%w\" AS TEXT) FROM \"%w\")", value,
                              json_text(rule, "column"), json_text(rule, "table"));
    char *copy = g_strdup(sql);
    sqlite3_free(sql);
    return copy;
}

Tables *flow_tables_new(const Config *config)
{
    g_autofree char *cache = g_build_filename(config->workspace, ".cadre", "tables", NULL);
    return tables_new(&(Reading){config->reading, cache});
}

Reference *reference_open(const Config *config, json_t *files, GError **error)
{
    g_autoptr(Reference) reference = g_new0(Reference, 1);
    g_mutex_init(&reference->lock);
    reference->tables = flow_tables_new(config);
    const char *name;
    json_t *path;
    json_object_foreach (files, name, path) {
        g_autofree char *named = g_strconcat(name, strrchr(json_string_value(path), '.'), NULL);
        if (!tables_add(reference->tables, json_string_value(path), named, error))
            return NULL;
    }
    return g_steal_pointer(&reference);
}

void reference_free(Reference *reference)
{
    tables_free(reference->tables);
    g_mutex_clear(&reference->lock);
    g_free(reference);
}

/* An agent is the executor under another name and prompt, and borrows the rest from it. */
static Role *agent_role(const Config *config, const json_t *definition, const char *name, const json_t *agent)
{
    Role *role = g_memdup2(config_role(config, "executor", NULL), sizeof(Role));
    g_autofree char *duty = g_strconcat("flow.", json_text(agent, "type") ?: "worker", NULL);
    role->name = (char *)name;
    role->system_prompt = g_strstrip(phrase(language_from_code(json_text(definition, "language")), duty,
                                            "prompt", json_text(agent, "prompt"), NULL));
    role->contract = "";
    role->model = (char *)json_text(agent, "model") ?: role->model;
    return role;
}

const Role *flow_role(const Config *config, const Flow *flow, const char *name, GError **error)
{
    const json_t *agent = flow_entry(flow->definition, "agents", name);
    if (!agent)
        return config_role(config, name, error);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&versions_lock);
    g_autofree char *key = g_strdup_printf("%p %s", config, name);
    Role *role = g_hash_table_lookup(flow->roles, key);
    if (!role) {
        role = agent_role(config, flow->definition, g_intern_string(name), agent);
        g_hash_table_insert(flow->roles, g_steal_pointer(&key), role);
    }
    return role;
}

static char *kept_path(const Config *config, const char *name, const char *extension)
{
    return g_strconcat(config->workspace, "/" FLOW_VERSIONS "/", name, extension, NULL);
}

static Flow *flow_new(const Config *config, json_t *definition, const char *hash, GError **error)
{
    g_autoptr(json_t) files = json_object();
    const char *name;
    json_t *entry;
    json_object_foreach (json_object_get(definition, "tables"), name, entry) {
        g_autofree char *path = kept_path(config, json_string_value(entry), NULL);
        json_set_text(files, name, path);
    }
    Flow flow = {.reference = reference_open(config, files, error)};
    if (!flow.reference)
        return NULL;
    flow.definition = json_incref(definition);
    flow.hash = g_strdup(hash);
    flow.folder = config_path(config->workspace, json_text(definition, "folder"));
    flow.steps = flow_steps_by_name(definition);
    flow.roles = g_hash_table_new(g_str_hash, g_str_equal);
    return g_memdup2(&flow, sizeof flow);
}

const Flow *flow_version(const Config *config, const char *hash, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&versions_lock);
    versions = versions ?: g_hash_table_new(g_str_hash, g_str_equal);
    Flow *flow = g_hash_table_lookup(versions, hash);
    if (flow)
        return flow;
    g_autofree char *path = kept_path(config, hash, ".json");
    g_autoptr(json_t) definition = json_load_file(path, 0, NULL);
    if (!definition)
        fail(error, CADRE_ERROR_INPUT, _("%s, the template that this instance started with, cannot be read."),
             path);
    else if ((flow = flow_new(config, definition, hash, error)))
        g_hash_table_insert(versions, flow->hash, flow);
    return flow;
}

static gboolean keep(const char *path, const char *bytes, gsize size, GError **error)
{
    return g_file_test(path, G_FILE_TEST_EXISTS) || files_save(path, bytes, (gssize)size, error);
}

/* Replaces the table's path by the name of its copy. */
static gboolean keep_table(const Config *config, json_t *table, GError **error)
{
    g_autofree char *bytes = NULL;
    gsize size;
    if (!g_file_get_contents(json_string_value(table), &bytes, &size, error))
        return FALSE;
    g_autofree char *hash = hash_bytes(bytes, size);
    g_autofree char *path = kept_path(config, hash, strrchr(json_string_value(table), '.'));
    json_string_set(table, strrchr(path, '/') + 1);
    return keep(path, bytes, size, error);
}

const Flow *flow_load(const Config *config, const char *path, json_t *sources, GError **error)
{
    g_autoptr(json_t) definition = template_read(config, path, sources, error);
    if (!definition)
        return NULL;
    const char *name;
    json_t *table;
    json_object_foreach (json_object_get(definition, "tables"), name, table)
        if (!keep_table(config, table, error))
            return NULL;
    g_autofree char *text = json_to_text(definition);
    g_autofree char *hash = hash_text(text);
    g_autofree char *kept = kept_path(config, hash, ".json");
    return keep(kept, text, strlen(text), error) ? flow_version(config, hash, error) : NULL;
}
