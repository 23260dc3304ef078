#include "config/settings.h"

#include "base/error.h"
#include "base/json5.h"
#include "base/schema.h"
#include "config/roles.h"
#include "config/schemas.h"
#include "config/slips.h"
#include "config/toml.h"

json_t *settings_schema(json_t *tools, json_t *roles, json_t *models)
{
    json_t *schema = schemas_merged();
    json_object_set_new(json_object_get(schema, "properties"), "reading",
                        json5_parse(READING_SCHEMA, NULL, NULL));
    json_object_set_new(schema, "$defs",
                        json_pack("{s{so}s{so}s{so}}", "tool", "enum", tools, "role", "enum", roles, "model",
                                  "enum", models));
    return schema;
}

static void add_keys(json_t *names, json_t *table)
{
    const char *key;
    json_t *member;
    json_object_foreach (table, key, member)
        json_append_text(names, key);
}

json_t *settings_role_schema(const Config *config, json_t *table)
{
    json_t *tools = json_from_strv((const char *const *)config->tools);
    policy_add_names(tools, table, json_object_get(config->settings, "mcp"));
    json_t *models = json_pack("[s]", ENGINE_MODEL);
    add_keys(models, json_object_get(config->settings, "model"));
    add_keys(models, json_object_get(config->settings, "alias"));
    g_autoptr(json_t) whole = settings_schema(tools, json_array(), models);
    json_t *schema = json_object_get(json_object_get(json_object_get(whole, "properties"), "role"),
                                     "additionalProperties");
    json_object_set(schema, "$defs", json_object_get(whole, "$defs"));
    return json_incref(schema);
}

/* toml++ bounds nested brackets but not dotted keys, and some thousands of those overflow its stack. */
static gboolean is_shallow(const char *text, const char *path, GError **error)
{
    enum {
        MOST_DOTS = 4000
    };
    int dots = 0;
    for (const char *at = text; (at = strchr(at, '.')); at++)
        if (++dots > MOST_DOTS)
            return fail_at(error, path, line_at(text, at), _("The file has more than %d dots. Shorten it."),
                           MOST_DOTS);
    return TRUE;
}

static json_t *parse(const Origin *origin, const char *text, GError **error)
{
    if (!is_shallow(text, origin->path, error))
        return NULL;
    int line;
    g_autofree char *problem = NULL;
    json_t *document = toml_parse(text, origin->lines, &line, &problem);
    if (document)
        return document;
    const char *advice = slip_in_toml(text, line);
    fail_at(error, origin->path, line, advice ? "%s" : _("This is not valid TOML. %s"),
            advice ? advice : problem);
    return NULL;
}

/* Whether one letter was added, dropped, changed or swapped. A digit makes a new name, as in "writer2". */
static gboolean is_slip_of(const char *name, const char *known)
{
    while (*name && g_ascii_tolower(*name) == *known)
        name++, known++;
    gsize left = strlen(name), known_left = strlen(known);
    while (left && known_left && g_ascii_tolower(name[left - 1]) == known[known_left - 1])
        left--, known_left--;
    gboolean swapped = left == 2 && known_left == 2 && name[0] == known[1] && name[1] == known[0];
    return swapped || (MAX(left, known_left) == 1 && !g_ascii_isdigit(*name));
}

gboolean settings_role_is_misspelt(const char *name)
{
    return is_slip_of(name, text_nearest(name, built_in_roles));
}

static int line_of_table(const Origin *origin, const char *group, const char *name)
{
    g_autoptr(GString) pointer = g_string_new(group);
    pointer_append(pointer, name);
    return origin_line(origin, pointer->str);
}

/* Two spellings of one name would keep schema_normalise from choosing either. */
static void add_role_name(json_t *names, const char *name)
{
    json_each (known, names)
        if (role_names_equal(json_string_value(known), name))
            return;
    json_append_text(names, name);
}

/* Adds the new roles to `names`. A misspelt one would otherwise leave the real role silently unchanged. */
static gboolean add_role_names(const Origin *origin, json_t *tables, json_t *names, GError **error)
{
    enum {
        MOST_ROLES = 500
    };
    if (json_object_size(tables) > MOST_ROLES)
        return fail_at(error, origin->path, origin_line(origin, "/role"), _("There can be at most %d roles."),
                       MOST_ROLES);
    g_autoptr(json_t) seen = json_array();
    const char *name;
    json_t *table;
    json_object_foreach (tables, name, table) {
        const char *nearest = text_nearest(name, built_in_roles);
        g_autofree char *lower = g_utf8_casefold(name, -1);
        int line = line_of_table(origin, "/role", name);
        if (is_slip_of(name, nearest))
            return fail_at(error, origin->path, line,
                           _("Did you mean the role \"%s\"? A new role needs a name that differs more."),
                           nearest);
        if (json_has_text(seen, lower))
            return fail_at(error, origin->path, line, _("The role \"%s\" is given twice."), lower);
        json_append_text(seen, lower);
        add_role_name(names, name);
    }
    return TRUE;
}

static gboolean add_model_names(const Origin *origin, json_t *tables, json_t *names, GError **error)
{
    const char *name;
    json_t *table;
    json_object_foreach (tables, name, table) {
        if (g_str_equal(name, ENGINE_MODEL))
            return fail_at(error, origin->path, line_of_table(origin, "/model", name),
                           _("\"engine\" is the local model, which [engine] sets up. Choose another name."));
        json_append_text(names, name);
    }
    return TRUE;
}

/* Comes after the models' names are in. `fast = "lan"` is short for a table that sets only the model. */
static gboolean add_alias_names(const Origin *origin, json_t *aliases, json_t *names, GError **error)
{
    const char *name;
    json_t *alias;
    json_object_foreach (aliases, name, alias) {
        if (json_is_string(alias))
            json_object_set_new(aliases, name, alias = json_pack("{sO}", "model", alias));
        if (json_has_text(names, name) || json_object_get(aliases, json_text_or_empty(alias, "model")))
            return fail_at(error, origin->path, line_of_table(origin, "/alias", name),
                           _("An alias needs a name that no model has, and must stand for a model."));
        json_append_text(names, name);
    }
    return TRUE;
}

/* Any name may be that of a workflow's tool. But a slip in one would leave a tool running unasked. */
static gboolean check_levels(const Origin *origin, json_t *levels, const json_t *names, GError **error)
{
    g_auto(GStrv) known = json_to_strv(names);
    const char *name;
    json_t *level;
    json_object_foreach (levels, name, level) {
        const char *nearest = text_nearest(name, (const char *const *)known);
        gsize slips = text_distance(name, nearest);
        gboolean is_meant = g_str_has_prefix(name, "group:") || slips <= 1 + strlen(nearest) / 8;
        if (slips && is_meant && !strchr(name, '*') && !strstr(name, "__") &&
            !g_strcmp0(json_string_value(level), "approval"))
            return fail_at(error, origin->path, line_of_table(origin, "/levels", name),
                           _("There is no tool “%s”. Did you mean “%s”? If it is a workflow's, write “%s*”."),
                           name, nearest, name);
    }
    return TRUE;
}

json_t *settings_load(const Origin *origin, const char *text, const char *const *tools, const json_t *members,
                      GError **error)
{
    g_autoptr(json_t) document = parse(origin, text, error);
    json_t *roles = json_from_strv(built_in_roles);
    json_t *models = json_pack("[s]", ENGINE_MODEL);
    json_t *names = json_from_strv(tools);
    policy_add_names(names, document, json_object_get(document, "mcp"));
    json_each (member, members)
        add_role_name(roles, json_string_value(member));
    g_autoptr(json_t) schema = settings_schema(names, roles, models);
    if (!document || !add_role_names(origin, json_object_get(document, "role"), roles, error) ||
        !add_model_names(origin, json_object_get(document, "model"), models, error) ||
        !add_alias_names(origin, json_object_get(document, "alias"), models, error) ||
        !check_levels(origin, json_object_get(document, "levels"), names, error))
        return NULL;
    json_t *settings = origin_check(origin, schema, document, error);
    if (settings)
        schemas_fill_defaults(schema, settings);
    return settings;
}
