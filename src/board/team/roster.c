#include "board/team/roster.h"

#include "board/chat/conversation.h"
#include "config/policy.h"
#include "config/team/templates.h"

/* The built-in tools, and then the MCP servers' as the settings name them, so that none needs to start. */
static json_t *names_to_judge(const Config *config, const Role *role)
{
    json_t *names = json_from_strv((const char *const *)config->tools);
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(config->settings, "mcp"), key, value)
        json_array_append_new(names, json_sprintf("%s__*", key));
    json_object_foreach (json_array_get(role->policy, 0), key, value)
        json_each (entry, g_str_equal(key, "commands") ? NULL : value)
            if (strstr(json_string_value(entry), "__") && !json_has_text(names, json_string_value(entry)))
                json_array_append(names, entry);
    return names;
}

static void add_tools(json_t *view, const Config *config, const Role *role)
{
    json_t *tools = json_array();
    json_t *reasons = json_object();
    json_t *withheld = json_object();
    json_object_update_new(view,
                           json_pack("{so so so}", "tools", tools, "reasons", reasons, "withheld", withheld));
    g_autoptr(json_t) names = names_to_judge(config, role);
    json_each (item, names) {
        const char *name = json_string_value(item);
        g_autofree char *reason = policy_reason(role, name);
        gboolean has = role_has_tool(role, name);
        json_append_text(has ? tools : NULL, name);
        json_set_text(has ? reasons : withheld, name, reason);
    }
}

/* What each of its workers loses by working for it. */
static json_t *losses_of_workers(const Config *config, const Role *role)
{
    json_t *losses = json_object();
    json_each (name, json_object_get(role->settings, "delegates")) {
        const Role *worker = config_role(config, json_string_value(name), NULL);
        json_t *removed = json_array();
        role_free(worker ? role_under(worker, role, removed) : NULL);
        json_object_set_new(losses, json_string_value(name), removed);
    }
    return losses;
}

static json_t *role_view(const Config *config, const Role *role)
{
    json_t *view = json_pack("{ss ss sb sO* so}", "name", role->name, "model", role->model, "folder_only",
                             role_is_confined(role), "commands", json_object_get(role->settings, "commands"),
                             "workers", losses_of_workers(config, role));
    json_set_text(view, "folder", role->folder);
    const Member *member = config->team ? team_member(config->team, role->name, NULL) : NULL;
    if (member)
        json_object_update_new(view, json_pack("{ss si so}", "post", member->post, "level", member->level,
                                               "superiors",
                                               json_from_strv((const char *const *)member->superiors)));
    add_tools(view, config, role);
    return view;
}

json_t *roster_roles(const Config *config, const char *name, GError **error)
{
    g_autoptr(Role) only = name ? rights_role(config, name, NULL, NULL, error) : NULL;
    if (name && !only)
        return NULL;
    json_t *views = json_array();
    for (guint i = 0; !name && i < config->roles->len; i++)
        json_array_append_new(views, role_view(config, config->roles->pdata[i]));
    /* The lead that `cadre chat` talks to needs no table, and then is not among the roles. */
    if (!name && !config_role(config, LEAD, NULL))
        only = rights_role(config, LEAD, NULL, NULL, NULL);
    if (only)
        json_array_append_new(views, role_view(config, only));
    return views;
}

json_t *roster_members(const Team *team)
{
    json_t *members = json_array();
    for (guint i = 0; i < team->members->len; i++) {
        const Member *member = team->members->pdata[i];
        json_array_append_new(members,
                              json_pack("{ss ss ss si so sb sb}", "id", member->id, "name", member->name,
                                        "post", member->post, "level", member->level, "superiors",
                                        json_from_strv((const char *const *)member->superiors), "human",
                                        member->human, "lead", member == team->lead));
    }
    return members;
}

json_t *roster_templates(const Config *config, Language language)
{
    g_autoptr(json_t) names = template_names(config);
    json_t *teams = json_array();
    json_each (item, names) {
        const char *name = json_string_value(item);
        g_autofree char *text = team_template(config, name, language, NULL);
        g_autoptr(Team) team = text ? team_parse(config, text, name, NULL) : NULL;
        json_array_append_new(teams, json_pack("{ss ss? si}", "name", name, "title", team ? team->name : NULL,
                                               "members", team ? team->members->len : 0));
    }
    return teams;
}
