/* OpenClaw's tool policy. Its layers are worked out here, and each role gets the result as a plain allow
 * list, so that no difference between the two programs' rules can widen it. A layer that applies only at
 * times, as to a worker or with one provider, is applied always. */
#include "config/import/claw.h"

#include "base/json5.h"
#include "config/policy.h"

/* Each of Cadre's tools, and all of OpenClaw's that it takes to have it. */
static const char *const needs[][2] = {
    {"read", "read"},
    {"find", "read"},
    {"grep", "read"},
    {"write", "write"},
    {"edit", "edit"},
    {"move", "write apply_patch"},
    {"delete", "write apply_patch"},
    {"sql", "read write"},
    {"chart", "read write"},
    {"exec", "exec"},
    {"run_python", "exec"},
    {HOST_TOOL, "exec"},
    {"skill", "read"},
    {"skill_script", "exec"},
    {"search", "memory_search"},
    {"remember", "write"},
    {"web_search", "web_search"},
    {"web_fetch", "web_fetch"},
    {"delegate", "sessions_spawn"},
};

/* The other names that cover one of OpenClaw's tools. The last is for MCP tools. */
static const char *const covers[][2] = {
    {"read", "group:fs"},
    {"write", "group:fs"},
    {"edit", "group:fs"},
    {"apply_patch", "group:fs apply-patch"},
    {"exec", "group:runtime bash"},
    {"web_search", "group:web group:openclaw brave_search"},
    {"web_fetch", "group:web group:openclaw"},
    {"memory_search", "group:memory group:openclaw"},
    {"sessions_spawn", "group:sessions group:openclaw"},
    {NULL, "group:plugins bundle-mcp"},
};

static const char profiles_text[] =
    "{full: ['*'], minimal: [], messaging: ['bundle-mcp'], sandbox: ['group:fs', 'exec', 'sessions_spawn'],"
    " coding: ['group:fs', 'group:runtime', 'group:web', 'group:sessions', 'group:memory', 'bundle-mcp']}";

static gboolean entry_covers(const json_t *entry, const char *tool)
{
    gsize i = 0;
    while (covers[i][0] && !g_str_equal(covers[i][0], tool))
        i++;
    g_autofree char *pattern =
        g_strstrip(g_ascii_strdown(json_is_string(entry) ? json_string_value(entry) : "", -1));
    g_autofree char *name = g_ascii_strdown(tool, -1);
    g_auto(GStrv) others = g_strsplit(covers[i][1], " ", -1);
    return g_pattern_match_simple(pattern, name) || g_strv_contains((const char *const *)others, pattern);
}

static gboolean list_covers(const json_t *list, const char *tool)
{
    json_each (entry, list)
        if (entry_covers(entry, tool))
            return TRUE;
    return entry_covers(list, tool);
}

static gboolean list_allows(const json_t *list, const char *tool)
{
    return list_covers(list, tool) || (g_str_equal(tool, "apply_patch") && list_covers(list, "write"));
}

/* In OpenClaw an empty allow list allows everything. */
static gboolean layer_permits(const json_t *layer, const char *tool)
{
    if (list_covers(json_object_get(layer, "deny"), tool))
        return FALSE;
    g_autoptr(json_t) profiles = json5_parse(profiles_text, NULL, NULL);
    const json_t *allow = json_object_get(layer, "allow");
    gboolean is_open = !allow || (json_is_array(allow) && json_array_size(allow) == 0);
    const char *profile = json_text(layer, "profile");
    return list_allows(json_object_get(layer, "alsoAllow"), tool) ||
           ((is_open || list_allows(allow, tool)) &&
            (!profile || list_allows(json_object_get(profiles, profile), tool)));
}

static gboolean permits(const json_t *layers, const char *tools)
{
    g_auto(GStrv) each = g_strsplit(tools, " ", -1);
    for (char **tool = each; *tool; tool++)
        json_each (layer, layers)
            if (!layer_permits(layer, *tool))
                return FALSE;
    return TRUE;
}

static json_t *tool_setting(const Claw *claw, const Agent *agent, const char *path)
{
    json_t *own = claw_at(json_object_get(agent->entry, "tools"), path);
    return own ? own : claw_at(json_object_get(claw->original, "tools"), path);
}

static gboolean is_other_than(const json_t *value, const char *usual)
{
    return value && g_strcmp0(json_string_value(value), usual) != 0;
}

static void add_scope(json_t *layers, const json_t *scope, const json_t *chain)
{
    json_array_append_new(layers, json_pack("{sO* sO*}", "allow", json_object_get(scope, "allow"), "deny",
                                            json_object_get(scope, "deny")));
    const char *key;
    json_t *layer;
    json_object_foreach (json_object_get(scope, "byProvider"), key, layer) {
        gboolean applies = json_array_size(chain) == 0;
        json_each (reference, chain)
            applies |= g_ascii_strncasecmp(json_string_value(reference), key, strlen(key)) == 0;
        if (applies)
            json_array_append(layers, layer);
    }
}

static json_t *layers_of(const Claw *claw, const Agent *agent, gboolean is_worker, gboolean is_sandboxed)
{
    json_t *layers = json_pack("[{sO* sO*}]", "profile", tool_setting(claw, agent, "profile"), "alsoAllow",
                               tool_setting(claw, agent, "alsoAllow"));
    g_autoptr(json_t) chain = claw_chain(claw, agent);
    add_scope(layers, json_object_get(claw->original, "tools"), chain);
    add_scope(layers, json_object_get(agent->entry, "tools"), chain);
    json_array_append(layers, is_worker ? claw_at(claw->original, "tools.subagents.tools") : NULL);
    if (is_sandboxed)
        json_array_append_new(
            layers, json_pack("{sO* sO* sO* ss*}", "allow", tool_setting(claw, agent, "sandbox.tools.allow"),
                              "alsoAllow", tool_setting(claw, agent, "sandbox.tools.alsoAllow"), "deny",
                              tool_setting(claw, agent, "sandbox.tools.deny"), "profile",
                              tool_setting(claw, agent, "sandbox.tools.allow") ? NULL : "sandbox"));
    static const char *const switches[][2] = {{"web.search.enabled", "web_search"},
                                              {"web.fetch.enabled", "web_fetch"}};
    for (gsize i = 0; i < G_N_ELEMENTS(switches); i++)
        if (json_is_false(tool_setting(claw, agent, switches[i][0])))
            json_array_append_new(layers, json_pack("{s[s]}", "deny", switches[i][1]));
    if (!is_other_than(tool_setting(claw, agent, "exec.security"), "deny") &&
        tool_setting(claw, agent, "exec.security"))
        json_array_append_new(layers, json_pack("{s[s]}", "deny", "exec"));
    return layers;
}

static void add_once(json_t *list, const char *prefix, const char *name)
{
    g_autofree char *whole = g_strconcat(prefix, name, NULL);
    if (!json_has_text(list, whole))
        json_append_text(list, whole);
}

/* Adds the entries of `list` that could be about that server's tools. */
static void add_entries(json_t *into, const json_t *list, const char *prefix, gboolean with_patterns)
{
    g_autoptr(json_t) entries = json_is_array(list) ? json_copy((json_t *)list) : json_pack("[O*]", list);
    json_each (item, entries) {
        const char *entry = json_is_string(item) ? json_string_value(item) : "";
        if (g_ascii_strncasecmp(entry, prefix, strlen(prefix)) == 0)
            add_once(into, prefix, entry + strlen(prefix));
        else if (with_patterns &&
                 strcspn(entry, "*") <
                     (strstr(entry, "__") ? (gsize)(strstr(entry, "__") - entry) : strlen(entry)) &&
                 g_ascii_strncasecmp(entry, prefix, strcspn(entry, "*")) == 0)
            add_once(into, "", entry);
    }
}

static void add_server_tools(const json_t *layers, const char *server, const json_t *filter, json_t *allow,
                             json_t *deny)
{
    g_autofree char *prefix = g_strconcat(server, "__", NULL);
    g_autoptr(json_t) included = json_array();
    json_each (name, json_object_get(filter, "include"))
        add_once(included, prefix, json_string_value(name));
    g_autoptr(json_t) candidates =
        json_array_size(included) ? json_copy(included) : json_pack("[s+]", prefix, "*");
    json_each (layer, layers) {
        add_entries(candidates, json_object_get(layer, "allow"), prefix, FALSE);
        add_entries(candidates, json_object_get(layer, "alsoAllow"), prefix, FALSE);
        add_entries(deny, json_object_get(layer, "deny"), prefix, TRUE);
    }
    json_each (name, json_object_get(filter, "exclude"))
        add_once(deny, prefix, json_string_value(name));
    json_each (name, candidates)
        if (permits(layers, json_string_value(name)) &&
            (!json_array_size(included) || list_covers(included, json_string_value(name))))
            json_array_append(allow, name);
}

static void name_unknown_tools(Claw *claw, const Agent *agent, const char *list)
{
    json_each (entry, tool_setting(claw, agent, list)) {
        gboolean is_known = !json_is_string(entry) || strstr(json_string_value(entry), "__");
        for (gsize i = 0; i < G_N_ELEMENTS(covers); i++)
            is_known |= entry_covers(entry, covers[i][0] ? covers[i][0] : "__");
        if (!is_known)
            import_say(claw->report, NOT_IMPORTED, _("The tool %s, which Cadre does not have."),
                       json_string_value(entry));
    }
}

void claw_add_tools(Claw *claw, const Agent *agent, gboolean is_worker)
{
    gboolean is_sandboxed = is_other_than(claw_setting(claw, agent, "sandbox.mode"), "off");
    gboolean is_confined = json_is_true(tool_setting(claw, agent, "fs.workspaceOnly"));
    gboolean reaches_host = !is_sandboxed &&
                            !is_other_than(tool_setting(claw, agent, "exec.security"), "full") &&
                            !(is_other_than(tool_setting(claw, agent, "exec.host"), "gateway") &&
                              is_other_than(tool_setting(claw, agent, "exec.host"), "auto"));
    g_autoptr(json_t) layers = layers_of(claw, agent, is_worker, is_sandboxed);
    g_autoptr(json_t) allow = json_array();
    g_autoptr(json_t) deny = json_array();
    for (gsize i = 0; i < G_N_ELEMENTS(needs); i++)
        if (permits(layers, needs[i][1]) && (reaches_host || !g_str_equal(needs[i][0], HOST_TOOL)) &&
            (!is_confined || !g_regex_match_simple("^(skill|search)", needs[i][0], 0, 0)))
            json_append_text(allow, needs[i][0]);
    const char *server;
    json_t *table;
    json_object_foreach (json_object_get(claw->tables, "mcp"), server, table)
        add_server_tools(
            layers, server,
            claw_at(json_object_get(claw_at(claw->original, "mcp.servers"), server), "toolFilter"), allow,
            deny);
    json_object_update_new(agent->table, json_pack("{sO sO* sO*}", "allow", allow, "deny",
                                                   json_array_size(deny) ? deny : NULL, "folder_only",
                                                   is_confined ? json_true() : NULL));
    if (json_has_text(allow, "web_search") || json_has_text(allow, "web_fetch"))
        import_say(claw->report, NOTES, _("The web tools work once [web] in config.toml turns them on."));
    if (json_has_text(allow, HOST_TOOL))
        import_say(claw->report, NOTES,
                   _("`exec` runs in a sandbox. `host_exec` runs on the real machine, and asks you first."));
    name_unknown_tools(claw, agent, "allow");
    name_unknown_tools(claw, agent, "alsoAllow");
    static const char used[] = "profile allow alsoAllow deny byProvider sandbox.tools subagents.tools "
                               "fs.workspaceOnly exec.security exec.host";
    claw_use(json_object_get(agent->unused, "tools"), used);
    claw_use(json_object_get(claw->source, "tools"), used);
}

void claw_add_workspace_deny(Claw *claw)
{
    g_autoptr(json_t) layers = json_pack("[{sO*}]", "deny", claw_at(claw->original, "tools.deny"));
    g_autoptr(json_t) deny = json_array();
    for (gsize i = 0; i < G_N_ELEMENTS(needs); i++)
        if (!permits(layers, needs[i][1]))
            json_append_text(deny, needs[i][0]);
    if (json_array_size(deny))
        json_object_set(claw_table(claw, "tools", NULL), "deny", deny);
}
