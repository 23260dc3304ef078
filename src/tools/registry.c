#include "tools/registry.h"

#include "config/policy.h"
#include "tools/builtin.h"
#include "tools/delegate.h"
#include "tools/folder/grant.h"
#include "tools/mcp/servers.h"
#include "tools/memory/tools.h"
#include "tools/outside.h"

// clang-format off
static const Tool *const tools[] = {
    &read_tool,
    &write_tool,
    &edit_tool,
    &move_tool,
    &delete_tool,
    &find_tool,
    &grep_tool,
    &sql_tool,
    &chart_tool,
    &draw_tool,
    &run_python_tool,
    &exec_tool,
    &host_exec_tool,
    &search_tool,
    &remember_tool,
    &skill_tool,
    &skill_script_tool,
    &delegate_tool,
    &web_search_tool,
    &web_fetch_tool,
    &mail_list_tool,
    &mail_read_tool,
    &mail_draft_tool,
    &calendar_read_tool,
    &calendar_add_tool,
    &finish_tool,
};
// clang-format on

const Tool *tool_find(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(tools); i++)
        if (g_strcmp0(tools[i]->name, name) == 0)
            return tools[i];
    return NULL;
}

static gpointer fill_names(gpointer names)
{
    for (gsize i = 0; i < G_N_ELEMENTS(tools); i++)
        ((const char **)names)[i] = tools[i]->name;
    return names;
}

const char *const *tool_names(void)
{
    static const char *names[G_N_ELEMENTS(tools) + 1];
    static GOnce filled = G_ONCE_INIT;
    return g_once(&filled, fill_names, (gpointer)names);
}

/* Each adds the tools that are not compiled in, and goes on owning them. It need add none that the desk's
 * role lacks, nor any but `wanted` where that is not NULL. */
static void (*const sources[])(const Desk *desk, const char *wanted, GPtrArray *found) = {
    mcp_add_tools,
    NULL,
};

GPtrArray *tools_offered(const Desk *desk, const char *wanted)
{
    g_autoptr(GPtrArray) found = g_ptr_array_new();
    for (const char *const *name = desk->role ? (const char *const *)desk->role->tools : tool_names(); *name;
         name++)
        if (tool_find(*name))
            g_ptr_array_add(found, (gpointer)tool_find(*name));
    for (gsize i = 0; sources[i]; i++)
        sources[i](desk, wanted, found);
    GPtrArray *offered = g_ptr_array_new();
    for (guint i = 0; i < found->len; i++) {
        const Tool *tool = found->pdata[i];
        if ((desk->role ? role_has_tool(desk->role, tool->name)
                        : !workspace_denies(desk->config, tool->name)) &&
            (!tool->is_available || tool->is_available(tool, desk)))
            g_ptr_array_add(offered, (gpointer)tool);
    }
    if (outside_needs_more(offered))
        g_ptr_array_add(offered, (gpointer)&more_tool);
    return offered;
}

char *tool_absence(const Desk *desk, const char *name)
{
    g_autofree char *off = g_strconcat("tools.", name, ".off", NULL);
    gboolean is_granted = !desk->role || role_has_tool(desk->role, name);
    const Tool *tool = is_granted ? tool_find(name) : NULL;
    if (tool && tool->is_available && !tool->is_available(tool, desk))
        return g_strdup(phrase_lookup(desk->language, off));
    return mcp_trouble(desk, name);
}

json_t *tool_schema(const Tool *tool, const Desk *desk)
{
    json_t *schema = json_loads(tool->schema, 0, NULL);
    if (tool->narrow)
        tool->narrow(tool, desk, schema);
    return schema;
}

char *tool_description(const Tool *tool, Language language)
{
    if (tool->description)
        return g_strdup(tool->description);
    g_autofree char *name = g_strconcat("tools.", tool->name, NULL);
    g_autofree char *libraries = tool == &run_python_tool ? python_libraries() : NULL;
    return phrase(language, name, "libraries",
                  libraries && *libraries ? libraries : phrase_lookup(language, "tools.run_python.bare"),
                  NULL);
}
