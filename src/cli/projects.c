#include "cli/projects.h"

#include "base/files.h"
#include "board/org/folder.h"
#include "board/org/steps.h"
#include "board/workspace.h"
#include "config/origin.h"
#include "config/request.h"

#include <glib/gstdio.h>

void projects_clear_options(MailOptions *options)
{
    char *texts[] = {options->from,  options->to,   options->member, options->kind,  options->grep,
                     options->after, options->team, options->folder, options->rules, options->output};
    GStrv lists[] = {options->check, options->set, options->mark_read, options->mark_unread};
    for (gsize i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
}

char *projects_latest(const Cli *cli)
{
    g_auto(GStrv) names = workspace_tasks(cli->config->workspace);
    const char *latest = NULL;
    gint64 written = 0;
    for (char **name = names; *name; name++) {
        g_autofree char *team = g_build_filename(cli->config->workspace, "tasks", *name, PROJECT_TEAM, NULL);
        g_autofree char *journal =
            g_build_filename(cli->config->workspace, "tasks", *name, TASK_JOURNAL, NULL);
        GStatBuf status;
        if (!g_file_test(team, G_FILE_TEST_EXISTS) || g_stat(journal, &status))
            continue;
        gint64 time = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
        latest = time >= written ? *name : latest;
        written = MAX(time, written);
    }
    return g_strdup(latest);
}

char *projects_choose(const Cli *cli, const char *given, GError **error)
{
    if (given)
        return cli_task_name(cli, given, error);
    char *latest = projects_latest(cli);
    if (!latest)
        fail(error, CADRE_ERROR_INPUT,
             _("There is no project yet. Start one with `cadre send --team NAME MESSAGE`."));
    return latest;
}

static gboolean is_called(const char *name, const char *given)
{
    g_autofree char *valid = g_utf8_make_valid(given, -1);
    g_autofree char *wanted = g_utf8_casefold(valid, -1);
    g_autofree char *folded = g_utf8_casefold(name, -1);
    return g_str_equal(wanted, folded);
}

gboolean projects_member(const Task *task, const char *given, const char **id, GError **error)
{
    const Project *project = project_of(task);
    *id = !given                      ? NULL
          : is_called(PERSON, given)  ? project_person(project)
          : is_called(RUNTIME, given) ? RUNTIME
                                      : NULL;
    g_autoptr(json_t) names = json_array();
    const char *key;
    json_t *name;
    json_object_foreach (given ? json_object_get(project->organised, "names") : NULL, key, name) {
        if (is_called(key, given) || is_called(json_string_value(name), given))
            *id = key;
        json_array_append(names, name);
    }
    g_autofree char *list = json_join(names, ", ");
    return !given || *id ||
           fail(error, CADRE_ERROR_INPUT, _("There is no member “%s”. The members are: %s."), given, list);
}

gboolean projects_role(const Cli *cli, const Task *task, const char **name, GError **error)
{
    if (task->way == &project_way)
        return projects_member(task, cli->role, name, error);
    const Role *role = cli->role ? config_role(cli->config, cli->role, error) : NULL;
    *name = role ? role->name : NULL;
    return role || !cli->role;
}

/* As JSON, a value is YAML too, whatever it holds. Takes over `value`. */
static void add_setting(GString *front, const char *indent, const char *key, json_t *value)
{
    g_autoptr(json_t) owned = value;
    g_autofree char *text = owned ? json_dumps(owned, JSON_ENCODE_ANY) : NULL;
    if (text)
        g_string_append_printf(front, "%s%s: %s\n", indent, key, text);
}

static gboolean add_limits(GString *front, const MailOptions *options, GError **error)
{
    if (options->check || options->set)
        g_string_append(front, "project:\n");
    if (options->check)
        add_setting(front, "  ", "check", json_from_strv((const char *const *)options->check));
    for (char **setting = options->set; setting && *setting; setting++) {
        if (!g_regex_match_simple("^[a-z_]+=\\w+$", *setting, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
            return fail(error, CADRE_ERROR_INPUT,
                        _("Write --set as KEY=VALUE, as in strictness=strict or rounds=50."));
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        g_string_append_printf(front, "  %s: %s\n", parts[0], parts[1]);
    }
    return TRUE;
}

static gboolean names_members(const Cli *cli, const char *text, GError **error)
{
    g_autoptr(Team) team = team_parse(cli->config, text, PROJECT_TEAM, error);
    const char *names[] = {cli->mail.from, cli->mail.to};
    for (gsize i = 0; team && i < G_N_ELEMENTS(names); i++)
        if (names[i] && g_ascii_strcasecmp(names[i], PERSON) != 0 && !team_member(team, names[i], error))
            return FALSE;
    return team != NULL;
}

/* Everything is checked here, so that a mistake leaves no task behind. */
static char *request_text(const Cli *cli, GError **error)
{
    const MailOptions *options = &cli->mail;
    const char *given = options->team ? options->team : PROJECT_TEAM;
    g_autofree char *team = options->team && g_file_test(given, G_FILE_TEST_IS_REGULAR)
                                ? g_canonicalize_filename(given, NULL)
                                : g_strdup(given);
    g_autofree char *template = project_template(cli->config, team, cli->arguments[0], error);
    g_autofree char *folder = options->folder ? g_canonicalize_filename(options->folder, NULL) : NULL;
    g_autoptr(GString) text = g_string_new("---\n");
    const char *const settings[][2] = {
        {"team", team}, {"folder", folder}, {"from", options->from}, {"to", options->to}};
    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++)
        add_setting(text, "", settings[i][0], settings[i][1] ? json_string(settings[i][1]) : NULL);
    add_setting(text, "", "private", cli->is_private ? json_true() : NULL);
    if (!template || !names_members(cli, template, error) || !add_limits(text, options, error))
        return NULL;
    g_string_append_printf(text, "---\n%s", cli->arguments[0]);
    g_autoptr(json_t) parsed = request_parse(text->str, "request.md", error);
    g_autofree char *prepared = parsed && folder ? folder_prepare(cli->config, folder, error) : NULL;
    return parsed && (!folder || prepared) ? g_strdup(text->str) : NULL;
}

static char *own_rules(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return typed_file(path, error);
    fail(error, CADRE_ERROR_INPUT, _("There is no file or folder %s."), path);
    return NULL;
}

char *projects_create(const Cli *cli, GError **error)
{
    g_autofree char *rules = cli->mail.rules ? own_rules(cli->mail.rules, error) : NULL;
    g_autofree char *request = rules || !cli->mail.rules ? request_text(cli, error) : NULL;
    g_autofree char *name = request ? workspace_add_task(cli->config->workspace, request,
                                                         (const char *const *)cli->arguments + 1, error)
                                    : NULL;
    g_autofree char *path =
        name && rules ? g_build_filename(cli->config->workspace, "tasks", name, PROJECT_RULES, NULL) : NULL;
    return !path || g_file_test(path, G_FILE_TEST_EXISTS) || files_write(path, rules, -1, error)
               ? g_steal_pointer(&name)
               : NULL;
}
