/* cadre team show: what each role may do, and why. */
#include "cli/team.h"

#include "board/chat/conversation.h"
#include "config/policy.h"
#include "config/team.h"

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

/* One line for each reason, with all the tools that it covers. */
static void print_by_reason(const Cli *cli, const char *sign, json_t *reasons)
{
    g_autoptr(json_t) groups = json_object();
    const char *key;
    json_t *value;
    json_object_foreach (reasons, key, value) {
        json_object_update_missing_new(groups, json_pack("{s[]}", json_string_value(value)));
        json_append_text(json_object_get(groups, json_string_value(value)), key);
    }
    json_object_foreach (groups, key, value) {
        g_autofree char *tools = json_join(value, " ");
        cli_print(cli, "  %s %s: %s\n", sign, key, tools);
    }
}

static void print_list(const Cli *cli, const char *format, const json_t *list)
{
    g_autofree char *joined = json_join(list, ", ");
    if (*joined)
        cli_print(cli, format, joined);
}

static void print_role(const Cli *cli, const json_t *view)
{
    cli_print(cli, _("%s (model: %s)\n"), json_text(view, "name"), json_text(view, "model"));
    if (*json_text_or_empty(view, "post"))
        cli_print(cli, _("  post: %s\n"), json_text(view, "post"));
    print_list(cli, _("  reports to: %s\n"), json_object_get(view, "superiors"));
    print_by_reason(cli, "+", json_object_get(view, "reasons"));
    print_by_reason(cli, "-", json_object_get(view, "withheld"));
    if (json_text(view, "folder"))
        cli_print(cli,
                  json_flag(view, "folder_only") ? _("  sees only the folder %s\n") : _("  folder: %s\n"),
                  json_text(view, "folder"));
    print_list(cli, _("  runs without asking: %s\n"), json_object_get(view, "commands"));
    const char *worker;
    json_t *lost;
    json_object_foreach (json_object_get(view, "workers"), worker, lost) {
        g_autofree char *joined = json_join(lost, " ");
        cli_print(cli, *joined ? _("  delegates to %s, who then loses: %s\n") : _("  delegates to %s\n"),
                  worker, joined);
    }
    cli_print(cli, "\n");
}

gboolean team_show(Cli *cli, const char *name, GError **error)
{
    const Config *config = cli->config;
    g_autoptr(Role) only = name ? rights_role(config, name, NULL, NULL, error) : NULL;
    if (name && !only)
        return FALSE;
    json_t *views = json_array();
    cli->document = json_pack("{so}", "roles", views);
    for (guint i = 0; !name && i < config->roles->len; i++)
        json_array_append_new(views, role_view(config, config->roles->pdata[i]));
    /* The lead that `cadre chat` talks to needs no table, and then is not among the roles. */
    if (!name && !config_role(config, LEAD, NULL))
        only = rights_role(config, LEAD, NULL, NULL, NULL);
    if (only)
        json_array_append_new(views, role_view(config, only));
    json_each (view, views)
        print_role(cli, view);
    return TRUE;
}
