/* From a template's files to its definition. */
#include "board/flow/verify.h"

#include "base/error.h"
#include "base/files.h"
#include "base/json5.h"
#include "config/yaml.h"
#include "tools/declared/mapping.h"

/* What registry.yaml may hold. A template adds to each, but replaces the last two. */
static const char *const shared[] = {"agents",    "tools", "rules",   "tables", "reveal",
                                     "approvers", "mask",  "mapping", "notify", NULL};

static json_t *schema_for(gboolean is_registry)
{
    g_autoptr(GBytes) bytes = g_resources_lookup_data("/cadre/flow/template.json5", 0, NULL);
    json_t *schema = json5_parse(g_bytes_get_data(bytes, NULL), NULL, NULL);
    json_t *keys = json_object_get(schema, "properties");
    const char *key;
    json_t *rule;
    void *next;
    json_object_foreach_safe (is_registry ? keys : NULL, next, key, rule)
        if (!g_strv_contains(shared, key))
            json_object_del(keys, key);
    if (is_registry)
        json_object_del(schema, "required");
    return schema;
}

static json_t *load(const Origin *origin, const char *text, gboolean is_registry, GError **error)
{
    g_autoptr(json_t) schema = schema_for(is_registry);
    return yaml_load_from(text, schema, origin, 1, error);
}

static char *registry_path(const Config *config, const char *folder, json_t *sources)
{
    g_autofree char *beside = g_build_filename(folder, FLOW_REGISTRY, NULL);
    json_append_text(sources, beside);
    if (g_file_test(beside, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&beside);
    return g_build_filename(config->workspace, FLOW_FOLDER, FLOW_REGISTRY, NULL);
}

static void merge(json_t *definition, json_t *registry)
{
    const char *key;
    json_t *value;
    json_object_foreach (registry, key, value) {
        json_t *own = json_object_get(definition, key);
        if (!own)
            json_object_set(definition, key, value);
        else if (g_str_equal(key, "mask"))
            json_array_extend(own, value);
        else if (!g_str_equal(key, "mapping"))
            json_object_update_missing(own, value);
    }
}

static Language language_of(const json_t *definition)
{
    g_autoptr(GString) words = g_string_new(json_text(definition, "description"));
    json_each (step, json_object_get(definition, "steps"))
        g_string_append_printf(words, " %s %s", json_text_or_empty(step, "brief"),
                               json_text_or_empty(step, "ask"));
    return text_language(words->str);
}

/* A step that does not say what it requires comes after the one above it. */
static void add_defaults(const Config *config, json_t *definition, const char *folder)
{
    const json_t *steps = json_object_get(definition, "steps");
    json_each (step, steps) {
        const char *above = step_index ? json_text(json_array_get(steps, step_index - 1), "step") : NULL;
        json_object_update_missing_new(step, json_pack("{s[s*]}", "requires", above));
    }
    json_object_update_missing_new(definition, json_pack("{ss s{ss} s[]}", "language",
                                                         language_code(language_of(definition)), "trigger",
                                                         "type", "manual", "mask"));
    g_autofree char *inside = g_strconcat(config->workspace, "/", NULL);
    json_set_text(definition, "folder", g_str_has_prefix(folder, inside) ? folder + strlen(inside) : folder);
}

/* A relative path starts from the file that gives it. */
static char *path_at(const Verifying *verifying, const char *pointer, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(origin_of(verifying, pointer)->path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    return config_path(folder, path);
}

static void read_mapping(const Verifying *verifying, json_t *sources)
{
    const json_t *how = json_object_get(verifying->definition, "mapping");
    if (!how)
        return;
    g_autofree char *path = path_at(verifying, "/mapping", json_text(how, "file"));
    g_autofree char *cache = g_build_filename(verifying->config->workspace, ".cadre", "tables", NULL);
    g_autoptr(GError) error = NULL;
    json_t *mapping =
        mapping_read(&(Reading){verifying->config->reading, cache}, path, json_text(how, "company"), &error);
    json_append_text(sources, path);
    if (mapping)
        json_object_set_new(verifying->definition, "mapping", mapping);
    else
        complain(verifying, "/mapping", "%s", error->message);
}

static Reference *read_tables(const Verifying *verifying, json_t *sources)
{
    json_t *tables = json_object_get(verifying->definition, "tables");
    const char *name;
    json_t *file;
    json_object_foreach (tables, name, file) {
        g_autofree char *path = path_at(verifying, POINTER("/tables/%s", name), json_string_value(file));
        json_string_set(file, path);
        json_append_text(sources, path);
    }
    g_autoptr(GError) error = NULL;
    Reference *reference = reference_open(verifying->config, tables, &error);
    if (!reference)
        complain(verifying, "/tables", "%s", error->message);
    return reference;
}

static gboolean verify(Verifying *verifying, json_t *sources, GError **error)
{
    g_autoptr(json_t) mistakes = verifying->mistakes = json_array();
    g_autoptr(json_t) steps = verifying->steps = flow_steps_by_name(verifying->definition);
    read_mapping(verifying, sources);
    g_autoptr(Reference) reference = verifying->reference = read_tables(verifying, sources);
    if (reference && json_array_size(mistakes) == 0) {
        verify_declarations(verifying);
        verify_steps(verifying);
    }
    g_autofree char *all = json_join(mistakes, "\n");
    return !*all || fail(error, CADRE_ERROR_INPUT, "%s", all);
}

json_t *template_parse(const Config *config, const char *path, const char *text, json_t *sources,
                       GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autofree char *beside = registry_path(config, folder, sources);
    json_append_text(sources, beside);
    g_autoptr(json_t) own_lines = json_object();
    g_autoptr(json_t) registry_lines = json_object();
    Origin own = {path, own_lines};
    Origin registry = {beside, registry_lines};
    g_autoptr(json_t) definition = load(&own, text, FALSE, error);
    g_autofree char *common_text = definition ? typed_file(beside, error) : NULL;
    g_autoptr(json_t) common = common_text ? load(&registry, common_text, TRUE, error) : NULL;
    if (!common)
        return NULL;
    merge(definition, common);
    add_defaults(config, definition, folder);
    Verifying verifying = {config, definition, &own, .registry = &registry};
    return verify(&verifying, sources, error) ? g_steal_pointer(&definition) : NULL;
}

json_t *template_read(const Config *config, const char *path, json_t *sources, GError **error)
{
    json_append_text(sources, path);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        fail(error, CADRE_ERROR_INPUT, _("There is no file or folder %s."), path);
        return NULL;
    }
    g_autofree char *text = typed_file(path, error);
    return text ? template_parse(config, path, text, sources, error) : NULL;
}

static json_t *load_loosely(const char *text)
{
    g_autoptr(json_t) value = yaml_load(text ?: "", json_true(), "", 1, NULL);
    return json_is_object(value) ? g_steal_pointer(&value) : json_object();
}

json_t *template_draft(const Config *config, const char *path, const char *text)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *registry = registry_path(config, folder, NULL);
    g_autofree char *common_text = typed_file(registry, NULL);
    g_autoptr(json_t) common = load_loosely(common_text);
    json_t *mapping = json_object_get(common, "mapping");
    const char *sheet = json_text(mapping, "file");
    if (sheet && *sheet != '/' && *sheet != '~' && !files_within(registry, folder))
        json_object_set_new(mapping, "file", json_sprintf("../%s", sheet));
    json_t *draft = load_loosely(text);
    merge(draft, common);
    return draft;
}

static void add_templates(GPtrArray *paths, const char *folder, gboolean descends)
{
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name == '.' || g_str_equal(name, FLOW_REGISTRY) || !g_utf8_validate(name, -1, NULL))
            continue;
        if (g_str_has_suffix(name, ".yaml") || g_str_has_suffix(name, ".yml"))
            g_ptr_array_add(paths, g_steal_pointer(&path));
        else if (descends)
            add_templates(paths, path, FALSE);
    }
}

GPtrArray *templates_in(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    add_templates(paths, folder, TRUE);
    return paths;
}
