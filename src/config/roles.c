#include "config/roles.h"

#include "base/error.h"
#include "base/files.h"
#include "base/phrases.h"
#include "base/schema.h"
#include "config/schemas.h"
#include "config/team.h"

enum {
    DEFAULT_MAX_STEPS = 20
};

/* None of these is there until the user sets it up. */
#define SERVICES "group:mail group:calendar group:mcp"

const char *const built_in_roles[] = {"project_owner", "executor",     "reviewer", "researcher",
                                      "writer",        "tool_manager", NULL};

/* In the same order, and then for a new role. */
static const char *const default_tools[G_N_ELEMENTS(built_in_roles)] = {
    "read write find grep group:memory group:web skill",
    "read write edit sql chart draw run_python group:memory skill skill_script " SERVICES,
    "read find grep search skill",
    "read write find grep sql group:memory group:web skill",
    "read write edit grep sql chart draw group:memory skill",
    "read write edit find run_python exec group:memory skill skill_script " SERVICES,
    "read write",
};

int setting_int(const json_t *table, const char *key, int otherwise)
{
    return json_object_get(table, key) ? (int)json_int(table, key) : otherwise;
}

gboolean role_names_equal(const char *a, const char *b)
{
    g_autofree char *first = g_strdelimit(g_utf8_casefold(a, -1), " ", '_');
    g_autofree char *second = g_strdelimit(g_utf8_casefold(b, -1), " ", '_');
    return g_str_equal(first, second);
}

static gsize built_in_place(const char *name)
{
    gsize i = 0;
    while (built_in_roles[i] && !role_names_equal(name, built_in_roles[i]))
        i++;
    return i;
}

static json_t *with_defaults(const char *name, const json_t *table)
{
    json_t *settings = table ? json_deep_copy(table) : json_object();
    gboolean lists_tools = json_object_get(table, "tools") || json_object_get(table, "allow");
    gboolean is_safe = role_names_equal(name, SAFE_ROLE) && !lists_tools;
    if (is_safe && !json_object_get(table, "profile"))
        json_set_text(settings, "profile", "safe");
    if (json_text_is(settings, "profile", "safe"))
        json_object_update_missing_new(settings, json_pack("{sb}", "folder_only", TRUE));
    if (json_flag(settings, "folder_only"))
        json_object_update_missing_new(settings, json_pack("{ss+}", "folder", "folders/", name));
    g_autoptr(json_t) whole = schemas_merged();
    const json_t *tables = json_object_get(json_object_get(whole, "properties"), "role");
    schemas_fill_defaults(json_object_get(tables, "additionalProperties"), settings);
    return settings;
}

static char *folder_from(const Config *config, const json_t *settings)
{
    g_autofree char *path = config_path(config->workspace, json_text(settings, "folder"));
    return path ? files_real_path(path) : NULL;
}

static char *default_tools_of(const Role *role, gsize place)
{
    gboolean writes = strstr(default_tools[place], "write") != NULL;
    gboolean is_member = json_flag(role->settings, "is_member") && !built_in_roles[place];
    return g_strconcat(default_tools[place], is_member ? " edit find grep group:memory skill" : "",
                       role->folder && writes ? " group:fs" : "", NULL);
}

Role *role_from_table(const Config *config, const char *name, const json_t *table)
{
    const json_t *team = json_object_get(config->settings, "team");
    const char *model = json_text(json_text(table, "model") ? table : team, "model");
    gsize place = built_in_place(name);
    Role role = {
        .name = g_strdup(built_in_roles[place] ? built_in_roles[place] : name),
        .system_prompt = g_strdup(json_text(table, "system_prompt")),
        .contract = g_strdup(json_text(table, "contract")),
        .model = g_strdup(model ? model : ENGINE_MODEL),
        .max_steps = setting_int(table, "max_steps", setting_int(team, "max_steps", DEFAULT_MAX_STEPS)),
        .settings = with_defaults(name, table),
    };
    role.folder = folder_from(config, role.settings);
    g_autofree char *defaults = default_tools_of(&role, place);
    policy_apply(&role, config, defaults);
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

json_t *role_table(const Config *config, const char *name)
{
    const char *key;
    json_t *table;
    json_object_foreach (json_object_get(config->settings, "role"), key, table)
        if (role_names_equal(key, name))
            return table;
    return NULL;
}

static gboolean is_named(gconstpointer role, gconstpointer name)
{
    return role_names_equal(((const Role *)role)->name, name);
}

static void add_role(GPtrArray *roles, const Config *config, const char *name)
{
    if (g_ptr_array_find_with_equal_func(roles, name, is_named, NULL))
        return;
    const Member *member = config->team ? team_member(config->team, name, NULL) : NULL;
    member = member && role_names_equal(member->id, name) ? member : NULL;
    const json_t *table = member && member->role ? member->role->settings : role_table(config, name);
    g_ptr_array_add(roles, role_from_table(config, member && member->role ? member->id : name, table));
}

GPtrArray *roles_from_config(const Config *config)
{
    GPtrArray *roles = g_ptr_array_new_with_free_func((GDestroyNotify)role_free);
    for (gsize i = 0; built_in_roles[i]; i++)
        add_role(roles, config, built_in_roles[i]);
    const char *name;
    json_t *table;
    json_object_foreach (json_object_get(config->settings, "role"), name, table)
        add_role(roles, config, name);
    for (guint i = 0; config->team && i < config->team->members->len; i++) {
        const Member *member = config->team->members->pdata[i];
        if (member->role)
            add_role(roles, config, member->id);
    }
    return roles;
}

/* With those a role could read the keys and other tasks, or rewrite its own rights. */
static gboolean reaches_own_files(const Config *config, const char *folder)
{
    static const char *const own[] = {"private", "tasks",  "logs",  ".cadre",   "memory",
                                      "skills",  "models", "teams", "workflows"};
    for (gsize i = 0; i < G_N_ELEMENTS(own); i++) {
        g_autofree char *path = g_build_filename(config->workspace, own[i], NULL);
        g_autofree char *real = files_real_path(path);
        if (files_within(real, folder) || files_within(folder, real))
            return TRUE;
    }
    return FALSE;
}

static int line_of_key(const Origin *origin, const char *name, const char *key)
{
    g_autoptr(GString) pointer = g_string_new("/role");
    pointer_append(pointer, name);
    pointer_append(pointer, key);
    return origin_line(origin, pointer->str);
}

gboolean roles_check(const Config *config, const Origin *origin, GError **error)
{
    const char *name;
    json_t *table;
    json_object_foreach (json_object_get(config->settings, "role"), name, table) {
        const Role *role = config_role(config, name, NULL);
        const Member *member = config->team ? team_member(config->team, name, NULL) : NULL;
        if (member && !role_names_equal(member->id, name))
            return fail_at(error, origin->path, line_of_key(origin, name, ""),
                           _("Did you mean the role \"%s\"? A new role needs a name that differs more."),
                           member->id);
        if (json_object_get(table, "tools") && json_object_get(table, "allow"))
            return fail_at(error, origin->path, line_of_key(origin, name, "allow"), "%s",
                           _("`tools` and `allow` mean the same. Keep one of them."));
        if (role->folder && reaches_own_files(config, role->folder))
            return fail_at(error, origin->path, line_of_key(origin, name, "folder"), "%s",
                           _("This folder holds Cadre's own files. Grant a narrower one."));
        if (json_array_size(json_object_get(table, "commands")) && !role_has_tool(role, HOST_TOOL) &&
            !role_is_denied(role, HOST_TOOL))
            return fail_at(error, origin->path, line_of_key(origin, name, "commands"), "%s",
                           _("To run these commands the role needs: also_allow = [\"host_exec\"]"));
    }
    return TRUE;
}

const Role *config_role(const Config *config, const char *name, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < config->roles->len; i++) {
        const Role *role = config->roles->pdata[i];
        if (is_named(role, valid))
            return role;
        g_ptr_array_add(names, role->name);
    }
    g_ptr_array_add(names, NULL);
    if (role_names_equal(valid, SAFE_ROLE))
        fail(error, CADRE_ERROR_INPUT, _("To use the safe role, add the line [role.safe] to config.toml."));
    else
        fail(error, CADRE_ERROR_INPUT, _("There is no role \"%s\". Did you mean \"%s\"?"), valid,
             text_nearest(valid, (const char *const *)names->pdata));
    return NULL;
}

static char *own_or_built_in(const Role *role, const char *own, const char *part, Language language)
{
    if (own)
        return g_strstrip(g_strdup(own));
    const char *kind = g_strv_contains(built_in_roles, role->name)       ? role->name
                       : json_text_is(role->settings, "profile", "safe") ? SAFE_ROLE
                                                                         : "other";
    g_autofree char *name = g_strdup_printf("roles.%s.%s", kind, part);
    return phrase(language, name, "name", role->name, NULL);
}

char *role_prompt(const Role *role, Language language)
{
    g_autofree char *prompt = own_or_built_in(role, role->system_prompt, "prompt", language);
    g_autofree char *contract = own_or_built_in(role, role->contract, "contract", language);
    g_autofree char *whole = phrase(language, "roles.whole", "prompt", prompt, "contract", contract, NULL);
    return g_strjoin("\n", whole, role->folder ? phrase_lookup(language, "roles.folder") : NULL, NULL);
}
