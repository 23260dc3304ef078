/* cadre skill list, add, enable and disable */
#include "cli/cli.h"
#include "cli/terminal.h"
#include "memory/skills.h"

enum {
    SHOWN_TOKENS = 60
};

static void print_skill(const Cli *cli, const json_t *skill)
{
    const json_t *roles = json_object_get(skill, "roles");
    g_autofree char *names = json_join(roles, ", ");
    g_autofree char *for_some = g_strdup_printf(_("on for %s"), names);
    g_autofree char *description = text_clip(json_text(skill, "description"), SHOWN_TOKENS);
    gboolean is_plain = cli->role || json_array_size(roles) == cli->config->roles->len;
    cli_print(cli, "%s (%s)\n    %s\n", json_text(skill, "name"),
              !json_flag(skill, "enabled") ? _("off")
              : is_plain                   ? _("on")
                                           : for_some,
              description);
}

/* `only` narrows it to those names, and may be NULL. */
static gboolean show(Cli *cli, const Role *role, const json_t *only, GError **error)
{
    cli->document = skills_list(cli->config, role, only, error);
    json_each (skill, json_object_get(cli->document, "skills"))
        print_skill(cli, skill);
    json_each (note, json_object_get(cli->document, "notes"))
        terminal_say("cadre: %s\n", json_string_value(note));
    if (cli->document && !json_array_size(json_object_get(cli->document, "skills")))
        terminal_say("%s\n", _("There are no skills. Add one with `cadre skill add FOLDER`."));
    return cli->document != NULL;
}

/* The role that --role names, or NULL for all. */
static const Role *role_of(const Cli *cli)
{
    return cli->role ? config_role(cli->config, cli->role, NULL) : NULL;
}

static gboolean list(Cli *cli, G_GNUC_UNUSED char **words, GError **error)
{
    return show(cli, role_of(cli), NULL, error);
}

static gboolean add(Cli *cli, char **words, GError **error)
{
    g_autoptr(json_t) names = skills_add(cli->config, words[0], role_of(cli), error);
    return names && show(cli, NULL, names, error);
}

static gboolean turn(Cli *cli, char **words, GError **error)
{
    g_autoptr(json_t) names = json_from_strv((const char *const *)words);
    return skill_switch(cli->config, words[0], role_of(cli), g_str_equal(cli->action->name, "enable"),
                        error) &&
           show(cli, role_of(cli), names, error);
}

static gboolean skill(Cli *cli, GError **error)
{
    return (!cli->role || config_role(cli->config, cli->role, error)) && cli_run_action(cli, error);
}

static const Action actions[] = {
    {"list", NULL, N_("List the skills"), 0, 0, list},
    {"add", "FOLDER", N_("Copy a skill into the workspace"), 1, 1, add},
    {"enable", "NAME", N_("Turn a skill on"), 1, 1, turn},
    {"disable", "NAME", N_("Turn a skill off"), 1, 1, turn},
    {0},
};

const Command command_skill = {
    .name = "skill",
    .summary = N_("List, add, enable or disable skills"),
    .least = 1,
    .actions = actions,
    .options = "role",
    .needs_workspace = TRUE,
    .run = skill,
};
