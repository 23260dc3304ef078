#include "config/policy.h"

#include "base/error.h"
#include "base/files.h"

#define READING "read find grep"
#define FILES READING " write edit move delete"
#define WEB "web_search web_fetch"

typedef struct {
    const char *name, *tools;
} ToolSet;

static const ToolSet groups[] = {
    {"group:read", READING},
    {"group:fs", FILES},
    {"group:tables", "sql chart"},
    {"group:runtime", "run_python exec skill_script"},
    {"group:web", WEB},
    {"group:memory", "search remember"},
    {"group:mail", "mail_list mail_read mail_draft"},
    {"group:calendar", "calendar_read calendar_add"},
    {"group:mcp", "*__*"},
    {0},
};

static const ToolSet profiles[] = {
    {"minimal", ""},
    {"safe", READING " web_search"},
    {"reading", READING " search skill"},
    {"coding", FILES " group:tables group:runtime group:web group:memory draw skill delegate"},
    {"full", "*"},
    {0},
};

static const struct {
    gboolean grants;
    const char *reason; /* takes the profile's name */
} rulings[] = {
    [RULING_ALWAYS] = {TRUE, N_("every role has it")},
    [RULING_NEVER] = {FALSE, N_("denied in the whole workspace")},
    [RULING_DENY] = {FALSE, N_("in its deny list")},
    [RULING_ALSO_ALLOW] = {TRUE, N_("in its also_allow list")},
    [RULING_NOT_ALLOWED] = {FALSE, N_("not in its allow list")},
    [RULING_NOT_IN_PROFILE] = {FALSE, N_("not in the profile “%s”")},
    [RULING_ALLOW] = {TRUE, N_("in its allow list")},
    [RULING_PROFILE] = {TRUE, N_("from the profile “%s”")},
    [RULING_DELEGATES] = {TRUE, N_("it has roles to delegate to")},
    [RULING_DEFAULT] = {TRUE, N_("by default")},
    [RULING_NOT_GRANTED] = {FALSE, N_("not granted")},
};

static const char *set_named(const ToolSet *sets, const char *name)
{
    for (; name && sets->name; sets++)
        if (g_ascii_strcasecmp(sets->name, name) == 0)
            return sets->tools;
    return NULL;
}

static gboolean words_name(const char *words, const char *tool);

gboolean policy_entry_names(const char *entry, const char *tool)
{
    if (set_named(groups, entry))
        return words_name(set_named(groups, entry), tool);
    g_autofree char *pattern = g_ascii_strdown(entry, -1);
    g_autofree char *name = g_ascii_strdown(tool, -1);
    return g_pattern_match_simple(pattern, name);
}

static gboolean words_name(const char *words, const char *tool)
{
    g_auto(GStrv) entries = g_strsplit(words, " ", -1);
    for (char **entry = entries; *entry; entry++)
        if (policy_entry_names(*entry, tool))
            return TRUE;
    return FALSE;
}

static gboolean list_names(const json_t *layer, const char *list, const char *tool)
{
    json_each (entry, json_object_get(layer, list))
        if (policy_entry_names(json_string_value(entry), tool))
            return TRUE;
    return FALSE;
}

static gboolean denies(const json_t *layer, const char *list, const char *tool)
{
    /* Whoever forbids commands in the sandbox cannot mean to permit them outside it. */
    return list_names(layer, list, tool) || (g_str_equal(tool, HOST_TOOL) && list_names(layer, list, "exec"));
}

static gboolean grants(const json_t *layer, const char *list, const char *tool)
{
    return g_str_equal(tool, HOST_TOOL) ? json_has_text(json_object_get(layer, list), tool)
                                        : list_names(layer, list, tool);
}

static Ruling ruling_of(const json_t *layer, const char *tool)
{
    if (g_str_equal(tool, "finish"))
        return RULING_ALWAYS;
    if (denies(layer, "never", tool))
        return RULING_NEVER;
    if (denies(layer, "deny", tool))
        return RULING_DENY;
    if (grants(layer, "also_allow", tool))
        return RULING_ALSO_ALLOW;
    if (g_str_equal(tool, "delegate") && json_flag(layer, "delegates"))
        return RULING_DELEGATES;
    gboolean has_list = json_object_get(layer, "allow") != NULL;
    if (has_list && !grants(layer, "allow", tool))
        return RULING_NOT_ALLOWED;
    const char *profile = set_named(profiles, json_text(layer, "profile"));
    if (profile && (g_str_equal(tool, HOST_TOOL) || !words_name(profile, tool)))
        return RULING_NOT_IN_PROFILE;
    if (has_list || profile)
        return has_list ? RULING_ALLOW : RULING_PROFILE;
    return words_name(json_text_or_empty(layer, "default"), tool) ? RULING_DEFAULT : RULING_NOT_GRANTED;
}

Ruling policy_ruling(const Role *role, const char *tool)
{
    return ruling_of(json_array_get(role->policy, 0), tool);
}

char *policy_reason(const Role *role, const char *tool)
{
    return g_strdup_printf(_(rulings[policy_ruling(role, tool)].reason),
                           json_text(role->settings, "profile"));
}

gboolean role_has_tool(const Role *role, const char *tool)
{
    json_each (layer, role->policy)
        if (!rulings[ruling_of(layer, tool)].grants)
            return FALSE;
    return TRUE;
}

gboolean role_is_denied(const Role *role, const char *tool)
{
    json_each (layer, role->policy)
        if (denies(layer, "never", tool) || denies(layer, "deny", tool))
            return TRUE;
    return FALSE;
}

gboolean workspace_denies(const Config *config, const char *tool)
{
    return denies(json_object_get(config->settings, "tools"), "deny", tool);
}

/* An entry's own ending is a name that it would match, wildcards and all. */
static gboolean has_tool_like(const Role *role, const char *prefix, const char *entry)
{
    const char *divider = strstr(entry, "__");
    g_autofree char *name = g_strconcat(prefix, divider ? divider + 2 : entry, NULL);
    return role_has_tool(role, name);
}

gboolean role_may_have(const Role *role, const char *prefix)
{
    static const char *const lists[] = {"allow", "also_allow"};
    json_each (layer, role->policy)
        for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
            json_each (entry, json_object_get(layer, lists[i]))
                if (has_tool_like(role, prefix, json_string_value(entry)))
                    return TRUE;
    return has_tool_like(role, prefix, "*");
}

gboolean role_is_confined(const Role *role)
{
    json_each (layer, role->policy)
        if (json_flag(layer, "folder_only"))
            return TRUE;
    return FALSE;
}

/* Adds those of `names` that the role lacks to `removed`, and returns the others. */
static GStrv tools_among(const Role *role, GStrv names, json_t *removed)
{
    g_autoptr(json_t) kept = json_array();
    for (; *names; names++)
        json_append_text(role_has_tool(role, *names) ? kept : removed, *names);
    return json_to_strv(kept);
}

void policy_apply(Role *role, const Config *config, const char *defaults)
{
    const json_t *table = role->settings;
    json_t *allow = json_object_get(table, json_object_get(table, "allow") ? "allow" : "tools");
    role->policy = json_pack("[{ss sO* sO* sO* sO* sO* ss* ss sb sb}]", "name", role->name, "allow", allow,
                             "also_allow", json_object_get(table, "also_allow"), "deny",
                             json_object_get(table, "deny"), "commands", json_object_get(table, "commands"),
                             "never", json_object_get(json_object_get(config->settings, "tools"), "deny"),
                             "profile", json_text(table, "profile"), "default", defaults, "delegates",
                             json_array_size(json_object_get(table, "delegates")) > 0, "folder_only",
                             json_flag(table, "folder_only"));
    role->tools = tools_among(role, config->tools, NULL);
}

/* An MCP server's tools are not known until it runs, so they are named as the role lists them. */
static void name_lost_servers(const Role *role, const Role *parent, const char *list, json_t *removed)
{
    json_each (item, json_object_get(json_array_get(role->policy, 0), list)) {
        const char *entry = json_string_value(item);
        if (strstr(entry, "__") && role_has_tool(role, entry) && !role_has_tool(parent, entry))
            json_append_text(removed, entry);
    }
}

Role *role_under(const Role *role, const Role *parent, json_t *removed)
{
    gboolean keeps_folder = role->folder && parent->folder && files_within(role->folder, parent->folder);
    Role worker = {
        .name = g_strdup(role->name),
        .system_prompt = g_strdup(role->system_prompt),
        .contract = g_strdup(role->contract),
        .tools = tools_among(parent, role->tools, removed),
        .model = g_strdup(role->model),
        .max_steps = role->max_steps,
        .folder = keeps_folder ? g_strdup(role->folder) : NULL,
        .policy = json_copy(role->policy),
        .settings = json_incref(role->settings),
    };
    json_array_extend(worker.policy, parent->policy);
    name_lost_servers(role, parent, "allow", removed);
    name_lost_servers(role, parent, "also_allow", removed);
    if (role->folder && !keeps_folder)
        json_append_text(removed, "folder/");
    return g_memdup2(&worker, sizeof worker);
}

/* A misspelt server in a deny list would otherwise deny nothing, silently. */
static gboolean is_open_name(const char *entry, const json_t *servers)
{
    const char *divider = strstr(entry, "__");
    g_autofree char *server = g_strndup(entry, divider ? (gsize)(divider - entry) : strlen(entry));
    return strchr(server, '*') || (divider && json_object_get(servers, server));
}

static void add_open_names(json_t *names, json_t *value, const json_t *servers)
{
    const char *entry = json_string_value(value);
    if (entry && is_open_name(entry, servers) && !json_has_text(names, entry))
        json_append_text(names, entry);
    json_each (item, value)
        add_open_names(names, item, servers);
    static const char *const lists[] = {"tools", "allow", "also_allow", "deny", NULL};
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member)
        if (json_is_object(member) || g_strv_contains(lists, key))
            add_open_names(names, member, servers);
}

void policy_add_names(json_t *names, json_t *document, const json_t *servers)
{
    for (const ToolSet *group = groups; group->name; group++)
        json_append_text(names, group->name);
    add_open_names(names, document, servers);
}
