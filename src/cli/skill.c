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
static gboolean list(Cli *cli, const Role *role, const json_t *only, GError **error)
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

static gboolean add(Cli *cli, const Role *role, const char *path, GError **error)
{
    g_autoptr(json_t) names = skills_add(cli->config, path, role, error);
    return names && list(cli, NULL, names, error);
}

static gboolean turn(Cli *cli, const Role *role, const char *name, gboolean is_on, GError **error)
{
    g_autoptr(json_t) names = json_from_strv((const char *[]){name, NULL});
    return skill_switch(cli->config, name, role, is_on, error) && list(cli, role, names, error);
}

static gboolean skill(Cli *cli, GError **error)
{
    const char *action = cli->arguments[0], *object = cli->arguments[1];
    const Role *role = cli->role ? config_role(cli->config, cli->role, error) : NULL;
    if (cli->role && !role)
        return FALSE;
    if (!object && g_str_equal(action, "list"))
        return list(cli, role, NULL, error);
    if (object && g_str_equal(action, "add"))
        return add(cli, role, object, error);
    if (object && (g_str_equal(action, "enable") || g_str_equal(action, "disable")))
        return turn(cli, role, object, g_str_equal(action, "enable"), error);
    return fail(error, CADRE_ERROR_INPUT,
                _("Use `cadre skill list`, `add FOLDER`, `enable NAME` or `disable NAME`."));
}

const Command command_skill = {
    "skill", "ACTION [SKILL]", N_("List, add, enable or disable skills"), 1, 2, "role", TRUE, skill};
