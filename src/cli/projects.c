#include "cli/projects.h"

#include "board/org/founding.h"
#include "board/org/project.h"
#include "board/workspace.h"
#include "journal/journal.h"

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

static gboolean stop_at_opening(json_t *event, G_GNUC_UNUSED gint64 offset, G_GNUC_UNUSED gpointer data,
                                G_GNUC_UNUSED GError **error)
{
    return !json_text_is(event, "type", "opened");
}

/* Its first command ended before it was opened, and must start it again. */
static gboolean is_unopened(const char *journal)
{
    return journal_visit(journal, 0, stop_at_opening, NULL, NULL);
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
        if (!g_file_test(team, G_FILE_TEST_EXISTS) || g_stat(journal, &status) || is_unopened(journal))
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

char *projects_create(const Cli *cli, GError **error)
{
    const MailOptions *mail = &cli->mail;
    Founding founding = {
        cli->arguments[0], mail->team, cli->is_private, (const char *const *)cli->arguments + 1,
        mail->from,        mail->to,   mail->folder,    mail->rules,
        mail->check,       mail->set};
    return project_found(cli->config, &founding, error);
}
