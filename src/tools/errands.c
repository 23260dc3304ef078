#include "tools/errands.h"

#include "config/policy.h"
#include "tools/outside.h"
#include "tools/registry.h"

static const struct {
    const Tool *tool;
    const char *pattern; /* a phrase's name */
    gboolean needs_mention;
} errands[] = {
    {&mail_list_tool, "outside.mail_pattern", TRUE},
    {&mail_read_tool, "outside.mail_pattern", TRUE},
    {&mail_draft_tool, "outside.mail_pattern", TRUE},
    {&calendar_read_tool, "outside.calendar_pattern", TRUE},
    {&calendar_add_tool, "outside.calendar_pattern", TRUE},
    {&web_fetch_tool, "outside.web_pattern", FALSE},
    {&web_search_tool, "outside.web_pattern", FALSE},
};

static gboolean speaks_of(const char *request, const char *pattern)
{
    g_autoptr(GRegex) regex = phrase_pattern(pattern);
    return g_regex_match(regex, request, 0, NULL);
}

static gboolean can_use(const Desk *desk, const Role *role, const Tool *tool)
{
    Desk its = *desk;
    its.role = role;
    return role_has_tool(role, tool->name) && (!tool->is_available || tool->is_available(tool, &its));
}

static json_t *servers_of(const Desk *desk, const Role *role)
{
    json_t *names = json_array();
    const char *name;
    json_t *settings;
    json_object_foreach ((json_t *)outside_settings(desk, "mcp"), name, settings) {
        g_autofree char *prefix = g_strconcat(name, "__", NULL);
        if (json_flag(settings, "enabled") && role_may_have(role, prefix))
            json_append_text(names, name);
    }
    return names;
}

char *errands_tools_of(const Desk *desk, const Role *role)
{
    g_autoptr(json_t) names = json_array();
    for (char **name = role->tools; *name; name++) {
        const Tool *tool = tool_find(*name);
        if (!tool || tool->effect != EFFECT_OUTSIDE || can_use(desk, role, tool))
            json_append_text(names, *name);
    }
    g_autoptr(json_t) servers = servers_of(desk, role);
    json_each (server, servers)
        json_array_append_new(names, json_sprintf("%s__*", json_string_value(server)));
    return json_join(names, ", ");
}

static gboolean suits(const Desk *desk, const Role *role, const char *request)
{
    for (gsize i = 0; i < G_N_ELEMENTS(errands); i++)
        if (can_use(desk, role, errands[i].tool) && speaks_of(request, errands[i].pattern))
            return TRUE;
    g_autoptr(json_t) servers = servers_of(desk, role);
    json_each (server, servers) {
        g_autofree char *word = g_strdup_printf("(?<![a-z0-9])%s(?![a-z0-9])", json_string_value(server));
        if (g_regex_match_simple(word, request, G_REGEX_CASELESS, 0))
            return TRUE;
    }
    return FALSE;
}

const Role *errands_role_for(const Desk *desk, const char *request)
{
    for (guint i = 0; i < desk->config->roles->len; i++) {
        const Role *role = desk->config->roles->pdata[i];
        if (role_has_tool(role, "write") && suits(desk, role, request))
            return role;
    }
    return NULL;
}

void errands_narrow(GPtrArray *tools, const char *request)
{
    for (gsize i = 0; i < G_N_ELEMENTS(errands); i++)
        if (errands[i].needs_mention && g_ptr_array_find(tools, errands[i].tool, NULL) &&
            !speaks_of(request, errands[i].pattern))
            g_ptr_array_remove(tools, (gpointer)errands[i].tool);
    if (!outside_needs_more(tools))
        g_ptr_array_remove(tools, (gpointer)&more_tool);
}
