/* Adds skills, and switches them on and off. */
#include "memory/skills.h"

#include "base/capped.h"
#include "base/error.h"
#include "base/files.h"
#include "base/json5.h"
#include "base/schema.h"
#include "config/origin.h"
#include "config/policy.h"

#include <glib/gstdio.h>

#define FOR_ALL "*"

static const char schema_text[] =
    "{type: 'object', additionalProperties: {type: 'object', additionalProperties: {type: 'boolean'}}}";

static char *switches_path(const Config *config)
{
    return g_build_filename(config->workspace, "skills", "switches.json", NULL);
}

json_t *skill_switches(const Config *config, GError **error)
{
    g_autofree char *path = switches_path(config);
    g_autofree char *text = typed_file(path, error);
    if (!text || text_is_blank(text))
        return text ? json_object() : NULL;
    g_autoptr(GError) fault = NULL;
    g_autoptr(json_t) switches = json5_parse(text, NULL, &fault);
    g_autoptr(json_t) schema = json5_parse(schema_text, NULL, NULL);
    if (switches && schema_validate(schema, switches, NULL, &fault))
        return g_steal_pointer(&switches);
    fail(error, CADRE_ERROR_INPUT, "%s: %s", path, fault->message);
    return NULL;
}

gboolean role_can_use_skills(const Role *role)
{
    return role_has_tool(role, "skill") ||
           (role_has_tool(role, "read") && !role_is_denied(role, "skill") && !role_is_confined(role));
}

gboolean skill_is_on(const json_t *switches, const char *name, const Role *role)
{
    if (role && !role_can_use_skills(role))
        return FALSE;
    const json_t *own = role ? json_object_get(json_object_get(switches, role->name), name) : NULL;
    const json_t *listed = role ? json_object_get(role->settings, "skills") : NULL;
    if (own)
        return json_is_true(own);
    return !json_is_false(json_object_get(json_object_get(switches, FOR_ALL), name)) &&
           (!listed || json_has_text(listed, name));
}

json_t *skills_list(const Config *config, const Role *role, const json_t *only, GError **error)
{
    g_autoptr(json_t) switches = skill_switches(config, error);
    if (!switches)
        return NULL;
    json_t *list = json_pack("{s[] s[]}", "skills", "notes");
    g_autoptr(json_t) skills = skills_find(config, json_object_get(list, "notes"));
    json_each (skill, skills) {
        if (only && !json_has_text(only, json_text(skill, "name")))
            continue;
        json_t *roles = json_array();
        for (guint i = 0; i < config->roles->len; i++)
            if (skill_is_on(switches, json_text(skill, "name"), config->roles->pdata[i]))
                json_append_text(roles, ((const Role *)config->roles->pdata[i])->name);
        gboolean is_on = role ? json_has_text(roles, role->name) : json_array_size(roles) > 0;
        json_object_update_new(skill, json_pack("{sb so}", "enabled", is_on, "roles", roles));
        json_array_append(json_object_get(list, "skills"), skill);
    }
    return list;
}

static gboolean is_known(const Config *config, const char *name, GError **error)
{
    g_autoptr(json_t) skills = skills_find(config, NULL);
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

static gboolean may_have_skills(const Role *role, GError **error)
{
    return !role || role_can_use_skills(role) ||
           fail(error, CADRE_ERROR_INPUT, _("%s cannot use skills. Give it the tool “skill” first."),
                role->name);
}

static gboolean write_switch(const Config *config, const char *name, const Role *role, gboolean is_on,
                             GError **error)
{
    static GMutex lock;
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autoptr(json_t) switches = skill_switches(config, error);
    if (!switches)
        return FALSE;
    const char *who;
    json_t *table;
    json_object_foreach (role ? NULL : switches, who, table)
        json_object_del(table, name);
    g_autoptr(json_t) change = json_pack("{s{sb}}", role ? role->name : FOR_ALL, name, is_on);
    json_object_update_recursive(switches, change);
    g_autofree char *text = json_dumps(switches, JSON_INDENT(2) | JSON_SORT_KEYS);
    g_autofree char *whole = g_strconcat(text, "\n", NULL);
    g_autofree char *path = switches_path(config);
    return files_save(path, whole, -1, error);
}

gboolean skill_switch(const Config *config, const char *name, const Role *role, gboolean is_on,
                      GError **error)
{
    return (!is_on || may_have_skills(role, error)) && is_known(config, name, error) &&
           write_switch(config, name, role, is_on, error);
}

static char *target_for(const Config *config, const char *prefix, const char *folder)
{
    return g_strconcat(config->workspace, "/skills/", prefix, strrchr(folder, '/') + 1, NULL);
}

static gboolean may_add(const Config *config, const char *folder, GError **error)
{
    g_autoptr(json_t) skill = skill_load(folder, error);
    g_autofree char *target = target_for(config, "", folder);
    if (skill && g_file_test(target, G_FILE_TEST_EXISTS))
        return fail(error, CADRE_ERROR_INPUT, _("%s is there already. Remove it first to replace it."),
                    target);
    return skill && files_refuse_links(folder, error);
}

/* It appears whole or not at all. */
static gboolean copy_skill(const Config *config, const char *folder, GError **error)
{
    g_autofree char *draft = target_for(config, ".", folder);
    g_autofree char *target = target_for(config, "", folder);
    g_autoptr(GPtrArray) paths = files_list(folder);
    if (!capped_count(paths->len, folder, error) || !files_remove(draft, error))
        return FALSE;
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *from = g_build_filename(folder, paths->pdata[i], NULL);
        g_autofree char *to = g_build_filename(draft, paths->pdata[i], NULL);
        if (!g_str_has_prefix(paths->pdata[i], ".git/") && !files_save_copy(from, to, error))
            return FALSE;
        if (g_file_test(from, G_FILE_TEST_IS_EXECUTABLE))
            g_chmod(to, 0755);
    }
    return rename(draft, target) == 0 || fail_errno(error, target);
}

static json_t *folders_at(const char *path)
{
    g_autofree char *given = g_canonicalize_filename(path, NULL);
    g_autofree char *folder =
        g_str_has_suffix(given, "/" SKILL_FILE) ? g_path_get_dirname(given) : g_strdup(given);
    g_autofree char *file = g_build_filename(folder, SKILL_FILE, NULL);
    return g_file_test(file, G_FILE_TEST_EXISTS) ? json_from_strv((const char *[]){folder, NULL})
                                                 : skill_folders_in(folder);
}

json_t *skills_add(const Config *config, const char *path, const Role *role, GError **error)
{
    if (!may_have_skills(role, error))
        return NULL;
    g_autoptr(json_t) folders = folders_at(path);
    if (!json_array_size(folders)) {
        fail(error, CADRE_ERROR_INPUT, _("%s is not a folder with a SKILL.md, nor a folder of such folders."),
             path);
        return NULL;
    }
    json_each (folder, folders)
        if (!may_add(config, json_string_value(folder), error))
            return NULL;
    g_autoptr(json_t) names = json_array();
    json_each (folder, folders) {
        const char *name = strrchr(json_string_value(folder), '/') + 1;
        if (!copy_skill(config, json_string_value(folder), error) ||
            (role && !(write_switch(config, name, NULL, FALSE, error) &&
                       write_switch(config, name, role, TRUE, error))))
            return NULL;
        json_append_text(names, name);
    }
    return g_steal_pointer(&names);
}

json_t *skills_add_text(const Config *config, const char *name, const char *text, const Role *role,
                        GError **error)
{
    if (!g_regex_match_simple("^[\\p{L}\\p{N}][\\p{L}\\p{N}_-]{0,63}\\z", name, 0, 0)) {
        fail(error, CADRE_ERROR_INPUT, _("A skill's name has up to 64 letters, digits and hyphens."));
        return NULL;
    }
    g_autofree char *draft = g_dir_make_tmp("cadre-skill-XXXXXX", error);
    if (!draft)
        return NULL;
    g_autofree char *path = g_build_filename(draft, name, SKILL_FILE, NULL);
    json_t *names = files_save(path, text, -1, error) ? skills_add(config, path, role, error) : NULL;
    files_remove(draft, NULL);
    return names;
}
