/* cadre skill list, add, enable and disable */
#include "cli/cli.h"
#include "cli/terminal.h"
#include "memory/skills.h"

enum {
    SHOWN_TOKENS = 60
};

static json_t *roles_with(const Cli *cli, const json_t *switches, const char *skill)
{
    json_t *names = json_array();
    for (guint i = 0; i < cli->config->roles->len; i++) {
        const Role *role = cli->config->roles->pdata[i];
        if (skill_is_on(switches, skill, role))
            json_append_text(names, role->name);
    }
    return names;
}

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
    g_autoptr(json_t) switches = skill_switches(cli->config, error);
    if (!switches)
        return FALSE;
    cli->document = json_pack("{s[] s[]}", "skills", "notes");
    g_autoptr(json_t) skills = skills_find(cli->config, json_object_get(cli->document, "notes"));
    json_each (skill, skills) {
        if (only && !json_has_text(only, json_text(skill, "name")))
            continue;
        json_t *roles = roles_with(cli, switches, json_text(skill, "name"));
        gboolean is_on = role ? json_has_text(roles, role->name) : json_array_size(roles) > 0;
        json_object_update_new(skill, json_pack("{sb so}", "enabled", is_on, "roles", roles));
        json_array_append(json_object_get(cli->document, "skills"), skill);
        print_skill(cli, skill);
    }
    json_each (note, json_object_get(cli->document, "notes"))
        terminal_say("cadre: %s\n", json_string_value(note));
    if (!json_array_size(skills))
        terminal_say("%s\n", _("There are no skills. Add one with `cadre skill add FOLDER`."));
    return TRUE;
}

static gboolean add(Cli *cli, const Role *role, const char *path, GError **error)
{
    g_autoptr(json_t) names = skills_add(cli->config, path, error);
    json_each (name, role ? names : NULL)
        if (!skill_switch(cli->config, json_string_value(name), NULL, FALSE, error) ||
            !skill_switch(cli->config, json_string_value(name), role, TRUE, error))
            return FALSE;
    return names && list(cli, NULL, names, error);
}

static gboolean is_known(const Cli *cli, const char *name, GError **error)
{
    g_autoptr(json_t) skills = skills_find(cli->config, NULL);
    g_autoptr(json_t) names = json_array();
    json_each (skill, skills)
        json_append_text(names, json_text(skill, "name"));
    g_auto(GStrv) known = json_to_strv(names);
    if (!*known)
        return fail(error, CADRE_ERROR_INPUT,
                    _("There are no skills. Add one with `cadre skill add FOLDER`."));
    return json_has_text(names, name) ||
           fail(error, CADRE_ERROR_INPUT, _("There is no skill “%s”. Did you mean “%s”?"), name,
                text_nearest(name, (const char *const *)known));
}

static gboolean turn(Cli *cli, const Role *role, const char *name, gboolean is_on, GError **error)
{
    g_autoptr(json_t) names = json_from_strv((const char *[]){name, NULL});
    return is_known(cli, name, error) && skill_switch(cli->config, name, role, is_on, error) &&
           list(cli, role, names, error);
}

static gboolean skill(Cli *cli, GError **error)
{
    const char *action = cli->arguments[0], *object = cli->arguments[1];
    const Role *role = cli->role ? config_role(cli->config, cli->role, error) : NULL;
    if (cli->role && !role)
        return FALSE;
    if (!object && g_str_equal(action, "list"))
        return list(cli, role, NULL, error);
    if (role && !role_can_use_skills(role) && !g_str_equal(action, "disable"))
        return fail(error, CADRE_ERROR_INPUT, _("%s cannot use skills. Give it the tool “skill” first."),
                    role->name);
    if (object && g_str_equal(action, "add"))
        return add(cli, role, object, error);
    if (object && (g_str_equal(action, "enable") || g_str_equal(action, "disable")))
        return turn(cli, role, object, g_str_equal(action, "enable"), error);
    return fail(error, CADRE_ERROR_INPUT,
                _("Use `cadre skill list`, `add FOLDER`, `enable NAME` or `disable NAME`."));
}

const Command command_skill = {
    "skill", "ACTION [SKILL]", N_("List, add, enable or disable skills"), 1, 2, "role", TRUE, skill};
