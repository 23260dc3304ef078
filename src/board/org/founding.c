#include "board/org/founding.h"

#include "base/error.h"
#include "base/files.h"
#include "board/org/folder.h"
#include "board/org/steps.h"
#include "board/workspace.h"
#include "config/origin.h"
#include "config/request.h"

/* As JSON, a value is YAML too, whatever it holds. Takes over `value`. */
static void add_setting(GString *front, const char *indent, const char *key, json_t *value)
{
    g_autoptr(json_t) owned = value;
    g_autofree char *text = owned ? json_dumps(owned, JSON_ENCODE_ANY) : NULL;
    if (text)
        g_string_append_printf(front, "%s%s: %s\n", indent, key, text);
}

static gboolean add_limits(GString *front, const Founding *founding, GError **error)
{
    if (founding->check || founding->set)
        g_string_append(front, "project:\n");
    if (founding->check)
        add_setting(front, "  ", "check", json_from_strv((const char *const *)founding->check));
    for (char **setting = founding->set; setting && *setting; setting++) {
        if (!g_regex_match_simple("^[a-z_]+=\\w+$", *setting, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
            return fail(error, CADRE_ERROR_INPUT,
                        _("Write --set as KEY=VALUE, as in strictness=strict or rounds=50."));
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        g_string_append_printf(front, "  %s: %s\n", parts[0], parts[1]);
    }
    return TRUE;
}

static gboolean names_members(const Config *config, const Founding *founding, const char *text,
                              GError **error)
{
    g_autoptr(Team) team = team_parse(config, text, PROJECT_TEAM, error);
    const char *names[] = {founding->from, founding->to};
    for (gsize i = 0; team && i < G_N_ELEMENTS(names); i++)
        if (names[i] && g_ascii_strcasecmp(names[i], PERSON) != 0 && !team_member(team, names[i], error))
            return FALSE;
    return team != NULL;
}

/* Everything is checked here, so that a mistake leaves no task behind. */
static char *request_text(const Config *config, const Founding *founding, GError **error)
{
    const char *given = founding->team ? founding->team : PROJECT_TEAM;
    g_autofree char *team = founding->team && g_file_test(given, G_FILE_TEST_IS_REGULAR)
                                ? g_canonicalize_filename(given, NULL)
                                : g_strdup(given);
    g_autofree char *template = project_template(config, team, founding->goal, error);
    g_autofree char *folder = founding->folder ? g_canonicalize_filename(founding->folder, NULL) : NULL;
    g_autoptr(GString) text = g_string_new("---\n");
    const char *const settings[][2] = {
        {"team", team}, {"folder", folder}, {"from", founding->from}, {"to", founding->to}};
    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++)
        add_setting(text, "", settings[i][0], settings[i][1] ? json_string(settings[i][1]) : NULL);
    add_setting(text, "", "private", founding->is_private ? json_true() : NULL);
    if (!template || !names_members(config, founding, template, error) || !add_limits(text, founding, error))
        return NULL;
    g_string_append_printf(text, "---\n%s", founding->goal);
    g_autoptr(json_t) parsed = request_parse(text->str, "request.md", error);
    g_autofree char *prepared = parsed && folder ? folder_prepare(config, folder, error) : NULL;
    return parsed && (!folder || prepared) ? g_strdup(text->str) : NULL;
}

static char *own_rules(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return typed_file(path, error);
    fail(error, CADRE_ERROR_INPUT, _("There is no file or folder %s."), path);
    return NULL;
}

char *project_found(const Config *config, const Founding *founding, GError **error)
{
    g_autofree char *rules = founding->rules ? own_rules(founding->rules, error) : NULL;
    g_autofree char *request = rules || !founding->rules ? request_text(config, founding, error) : NULL;
    g_autofree char *name =
        request ? workspace_add_task(config->workspace, request, founding->files, error) : NULL;
    g_autofree char *path =
        name && rules ? g_build_filename(config->workspace, "tasks", name, PROJECT_RULES, NULL) : NULL;
    return !path || g_file_test(path, G_FILE_TEST_EXISTS) || files_save(path, rules, -1, error)
               ? g_steal_pointer(&name)
               : NULL;
}
