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

static gboolean list(Cli *cli, G_GNUC_UNUSED char **words, G_GNUC_UNUSED GError **error)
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

static gboolean use(Cli *cli, char **words, GError **error)
{
    return copy(cli, words[0], NULL, error);
}

static gboolean export(Cli *cli, char **words, GError **error)
{
    return words[1] ? copy(cli, words[0], words[1], error) : copy(cli, NULL, words[0], error);
}

static gboolean show(Cli *cli, char **words, GError **error)
{
    return team_show(cli, words[0], error);
}

static gboolean check(Cli *cli, char **words, GError **error)
{
    return team_check(cli, words[0], error);
}

static gboolean interview(Cli *cli, char **words, GError **error)
{
    return team_interview(cli, words[0], error);
}

static const Action actions[] = {
    {"show", "[ROLE]", N_("Show what each role may do"), 0, 1, show},
    {"check", "[TEAM]", N_("List a team's mistakes"), 0, 1, check},
    {"new", "[TEAM]", N_("Make a team by answering questions"), 0, 1, interview},
    {"list", NULL, N_("List the team templates"), 0, 0, list},
    {"use", "TEAM", N_("Make a template the workspace's team"), 1, 1, use},
    {"export", "[TEAM] PLACE", N_("Copy a team to a template or a file"), 1, 2, export},
    {0},
};

const Command command_team = {
    .name = "team",
    .summary = N_("Show, check, make, use or export a team"),
    .least = 1,
    .actions = actions,
    .options = "yes",
    .needs_workspace = TRUE,
    .run = cli_run_action,
};
