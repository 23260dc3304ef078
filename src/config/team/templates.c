#include "config/team/templates.h"

#include "base/error.h"
#include "base/files.h"
#include "config/origin.h"
#include "config/parcel.h"

#define RESOURCE_ROOT "/cadre/teams/"

char *template_path(const Config *config, const char *name)
{
    if (!name)
        return g_build_filename(config->workspace, TEAM_FILE, NULL);
    if (g_str_has_suffix(name, ".md"))
        return g_canonicalize_filename(name, NULL);
    if (!strchr(name, '/') && *name != '.')
        return g_build_filename(config->workspace, "teams", name, TEAM_FILE, NULL);
    g_autofree char *folder = g_canonicalize_filename(name, NULL);
    return g_file_test(folder, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&folder)
                                                       : g_build_filename(folder, TEAM_FILE, NULL);
}

json_t *template_names(const Config *config)
{
    g_autofree char *folder = g_build_filename(config->workspace, "teams", NULL);
    g_autoptr(GPtrArray) files = files_list(folder);
    json_t *names = json_array();
    for (guint i = 0; i < files->len; i++) {
        char *slash = strchr(files->pdata[i], '/');
        if (slash && g_str_equal(slash + 1, TEAM_FILE)) {
            *slash = '\0';
            json_append_text(names, files->pdata[i]);
        }
    }
    g_auto(GStrv) shipped = g_resources_enumerate_children(RESOURCE_ROOT "en", 0, NULL);
    for (char **file = shipped; *file; file++) {
        *strrchr(*file, '.') = '\0';
        if (!json_has_text(names, *file))
            json_append_text(names, *file);
    }
    return names;
}

static char *shipped_text(const char *name, Language language)
{
    /* "software-zh" asks for one language, whatever the user's is. */
    g_auto(GStrv) parts = g_strsplit(name, "-", 2);
    g_autofree char *path =
        g_strdup_printf(RESOURCE_ROOT "%s/%s.md", *name && parts[1] ? parts[1] : language_code(language),
                        *name ? parts[0] : "");
    g_autoptr(GBytes) bytes = g_resources_lookup_data(path, 0, NULL);
    return bytes ? g_strdup(g_bytes_get_data(bytes, NULL)) : NULL;
}

char *team_template(const Config *config, const char *name, Language language, GError **error)
{
    g_autofree char *path = template_path(config, name);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return typed_file(path, error);
    char *text = name ? shipped_text(name, language) : NULL;
    if (text)
        return text;
    g_autoptr(json_t) names = template_names(config);
    g_autofree char *list = json_join(names, ", ");
    fail(error, CADRE_ERROR_INPUT,
         _("There is no team at %s. Make one with `cadre team new`, or name one of: %s"), path, list);
    return NULL;
}

static gboolean add_skills(Parcel *parcel, const Team *team, const char *source, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(source);
    for (guint i = 0; i < team->members->len; i++) {
        const Role *role = ((const Member *)team->members->pdata[i])->role;
        json_each (skill, role ? json_object_get(role->settings, "skills") : NULL) {
            g_autofree char *name = g_path_get_basename(json_string_value(skill));
            g_autofree char *relative = g_build_filename("skills", name, NULL);
            g_autofree char *from = g_build_filename(folder, relative, NULL);
            if (*name != '.' && !parcel_add_folder(parcel, relative, from, error))
                return FALSE;
        }
    }
    return TRUE;
}

gboolean template_copy(const Config *config, const char *from, const char *to, Language language,
                       gboolean replaces, GError **error)
{
    g_autofree char *source = template_path(config, from);
    g_autofree char *text = team_template(config, from, language, error);
    g_autoptr(Team) team = text ? team_parse(config, text, source, error) : NULL;
    if (!team)
        return FALSE;
    g_autofree char *target = template_path(config, to);
    g_autofree char *folder = g_path_get_dirname(target);
    g_autofree char *file = g_path_get_basename(target);
    g_autoptr(Parcel) parcel = parcel_new();
    parcel_add_text(parcel, file, text);
    gboolean is_one_file = to && g_str_has_suffix(to, ".md");
    return (is_one_file || add_skills(parcel, team, source, error)) &&
           parcel_unpack(parcel, folder, replaces, NULL, error);
}
