#include "config/roles.h"

#include "base/error.h"
#include "base/phrases.h"
#include "config/schemas.h"

enum {
    DEFAULT_MAX_STEPS = 20
};

const char *const built_in_roles[] = {"project_owner", "executor",     "reviewer", "researcher",
                                      "writer",        "tool_manager", NULL};

/* In the same order, and then for a new role. */
static const char *const default_tools[G_N_ELEMENTS(built_in_roles)] = {
    "read write find grep search remember skill finish",
    "read write edit sql chart run_python search remember skill skill_script finish",
    "read find grep search skill finish",
    "read write find grep sql search remember skill finish",
    "read write edit grep sql chart search remember skill finish",
    "read write edit find run_python exec search remember skill skill_script finish",
    "read write finish",
};

int setting_int(const json_t *table, const char *key, int otherwise)
{
    return json_object_get(table, key) ? (int)json_int(table, key) : otherwise;
}

static GStrv granted_tools(const json_t *listed, const char *defaults)
{
    if (!listed)
        return g_strsplit(defaults, " ", -1);
    g_autoptr(json_t) tools = json_deep_copy(listed);
    if (!json_has_text(tools, "finish"))
        json_append_text(tools, "finish");
    return json_to_strv(tools);
}

static Role *role_new(const char *name, const json_t *table, const json_t *team, const char *tools,
                      const json_t *schema)
{
    const char *model = json_text(json_text(table, "model") ? table : team, "model");
    Role role = {
        .name = g_strdup(name),
        .system_prompt = g_strdup(json_text(table, "system_prompt")),
        .contract = g_strdup(json_text(table, "contract")),
        .tools = granted_tools(json_object_get(table, "tools"), tools),
        .model = g_strdup(model ? model : ENGINE_MODEL),
        .max_steps = setting_int(table, "max_steps", setting_int(team, "max_steps", DEFAULT_MAX_STEPS)),
        .settings = table ? json_deep_copy(table) : json_object(),
    };
    schemas_fill_defaults(schema, role.settings);
    return g_memdup2(&role, sizeof role);
}

void role_free(Role *role)
{
    if (!role)
        return;
    g_free(role->name);
    g_free(role->system_prompt);
    g_free(role->contract);
    g_strfreev(role->tools);
    g_free(role->model);
    g_free(role->folder);
    json_decref(role->policy);
    json_decref(role->settings);
    g_free(role);
}

GPtrArray *roles_from_settings(const json_t *settings)
{
    const json_t *team = json_object_get(settings, "team");
    g_autoptr(json_t) whole = schemas_merged();
    const json_t *schema = json_object_get(json_object_get(json_object_get(whole, "properties"), "role"),
                                           "additionalProperties");
    GPtrArray *roles = g_ptr_array_new_with_free_func((GDestroyNotify)role_free);
    for (gsize i = 0; built_in_roles[i]; i++)
        g_ptr_array_add(roles, role_new(built_in_roles[i], NULL, team, default_tools[i], schema));
    const char *name;
    json_t *table;
    json_object_foreach (json_object_get(settings, "role"), name, table) {
        gsize i = 0;
        while (built_in_roles[i] && g_ascii_strcasecmp(name, built_in_roles[i]) != 0)
            i++;
        Role *role =
            role_new(built_in_roles[i] ? built_in_roles[i] : name, table, team, default_tools[i], schema);
        if (built_in_roles[i])
            g_ptr_array_remove_index(roles, i);
        g_ptr_array_insert(roles, built_in_roles[i] ? (int)i : -1, role);
    }
    return roles;
}

const Role *config_role(const Config *config, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < config->roles->len; i++) {
        const Role *role = config->roles->pdata[i];
        if (g_ascii_strcasecmp(role->name, name) == 0)
            return role;
        g_ptr_array_add(names, role->name);
    }
    g_ptr_array_add(names, NULL);
    fail(error, CADRE_ERROR_INPUT, _("There is no role \"%s\". Did you mean \"%s\"?"), name,
         text_nearest(name, (const char *const *)names->pdata));
    return NULL;
}

static char *own_or_built_in(const Role *role, const char *own, const char *part, Language language)
{
    if (own)
        return g_strstrip(g_strdup(own));
    const char *kind = g_strv_contains(built_in_roles, role->name) ? role->name : "other";
    g_autofree char *name = g_strdup_printf("roles.%s.%s", kind, part);
    return phrase(language, name, "name", role->name, NULL);
}

char *role_prompt(const Role *role, Language language)
{
    g_autofree char *prompt = own_or_built_in(role, role->system_prompt, "prompt", language);
    g_autofree char *contract = own_or_built_in(role, role->contract, "contract", language);
    return phrase(language, "roles.whole", "prompt", prompt, "contract", contract, NULL);
}

gboolean role_has_tool(const Role *role, const char *tool)
{
    return g_strv_contains((const char *const *)role->tools, tool);
}
