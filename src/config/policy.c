#include "config/policy.h"

Role *role_under(const Role *role, const Role *parent, json_t *removed)
{
    g_autoptr(json_t) kept = json_array();
    for (char **tool = role->tools; *tool; tool++)
        json_append_text(role_has_tool(parent, *tool) ? kept : removed, *tool);
    Role worker = {
        .name = g_strdup(role->name),
        .system_prompt = g_strdup(role->system_prompt),
        .contract = g_strdup(role->contract),
        .tools = json_to_strv(kept),
        .model = g_strdup(role->model),
        .max_steps = role->max_steps,
        .settings = json_incref(role->settings),
    };
    return g_memdup2(&worker, sizeof worker);
}
