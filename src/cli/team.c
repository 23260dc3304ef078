/* cadre team */
#include "cli/team.h"

#include "board/team/roster.h"
#include "board/team_advice.h"
#include "config/team/templates.h"

Language cli_language(void)
{
    return g_str_has_prefix(g_get_language_names()[0], "zh") ? LANGUAGE_ZH : LANGUAGE_EN;
}

gboolean team_check(Cli *cli, const char *name, GError **error)
{
    g_autofree char *path = template_path(cli->config, name);
    g_autofree char *text = team_template(cli->config, name, cli_language(), error);
    g_autoptr(Team) team = text ? team_parse(cli->config, text, path, error) : NULL;
    if (!team)
        return FALSE;
    json_t *advice = team_advice(cli->config, team);
    cli->document = json_pack("{ss ss ss si so}", "status", "done", "team", team->name, "lead",
                              team->lead->name, "members", team->members->len, "warnings", advice);
    json_each (warning, advice)
        cli_print(cli, _("%s:%d: Warning: %s\n"), path, (int)json_int(warning, "line"),
                  json_text(warning, "text"));
    cli_print(cli, _("The team has no mistakes. Members: %u. Lead: %s.\n"), team->members->len,
              team->lead->name);
    return TRUE;
}

static gboolean list(Cli *cli, G_GNUC_UNUSED const char *unused, G_GNUC_UNUSED GError **error)
{
    cli->document = json_pack("{so}", "teams", roster_templates(cli->config, cli_language()));
    json_each (team, json_object_get(cli->document, "teams")) {
        const char *name = json_text(team, "name");
        if (json_text(team, "title"))
            cli_print(cli, _("%s: %s (members: %u)\n"), name, json_text(team, "title"),
                      (guint)json_int(team, "members"));
        else
            cli_print(cli, _("%s: it has mistakes, which `cadre team check` shows\n"), name);
    }
    return TRUE;
}

static gboolean copy(Cli *cli, const char *from, const char *to, GError **error)
{
    if (!template_copy(cli->config, from, to, cli_language(), cli->yes, error))
        return FALSE;
    g_autofree char *path = template_path(cli->config, to);
    cli->document = json_pack("{ss}", "status", "done");
    json_set_text(cli->document, "path", path);
    cli_print(cli, _("The team is in %s.\n"), path);
    return TRUE;
}

static gboolean use(Cli *cli, const char *name, GError **error)
{
    return copy(cli, name, NULL, error);
}

static gboolean export(Cli *cli, const char *name, GError **error)
{
    return cli->arguments[2] ? copy(cli, name, cli->arguments[2], error) : copy(cli, NULL, name, error);
}

static const struct {
    const char *word;
    guint least, most;
    gboolean (*run)(Cli *cli, const char *name, GError **error);
} parts[] = {
    {"show", 0, 1, team_show}, {"check", 0, 1, team_check}, {"new", 0, 1, team_interview},
    {"list", 0, 0, list},      {"use", 1, 1, use},          {"export", 1, 2, export},
};

static gboolean team(Cli *cli, GError **error)
{
    guint count = g_strv_length(cli->arguments) - 1;
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        if (g_str_equal(cli->arguments[0], parts[i].word) && count >= parts[i].least &&
            count <= parts[i].most)
            return parts[i].run(cli, cli->arguments[1], error);
    return fail(error, CADRE_ERROR_INPUT, _("Usage: cadre %s %s"), "team",
                "show [ROLE] | check [TEAM] | new [TEAM] | list | use TEAM | export [TEAM] PLACE");
}

const Command command_team = {
    "team", "show|check|new|...", N_("Show, check, make, use or export a team"), 1, 3, "yes", TRUE, team};
