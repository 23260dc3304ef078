/* cadre team show: what each role may do, and why. */
#include "cli/team.h"

#include "board/team/roster.h"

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
    json_t *views = roster_roles(cli->config, name, error);
    if (!views)
        return FALSE;
    cli->document = json_pack("{so}", "roles", views);
    json_each (view, views)
        print_role(cli, view);
    return TRUE;
}
