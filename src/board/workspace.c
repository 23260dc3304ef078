#include "board/workspace.h"

#include "base/error.h"
#include "base/files.h"
#include "base/phrases.h"
#include "board/task.h"

#include <dirent.h>
#include <glib/gstdio.h>

static gboolean has(const char *folder, const char *name, GFileTest test)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, test);
}

static gboolean add_file(const char *folder, const char *name, const char *phrase_name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = g_strconcat(phrase_lookup(LANGUAGE_EN, phrase_name), "\n", NULL);
    return has(folder, name, G_FILE_TEST_EXISTS) || files_save(path, text, -1, error);
}

gboolean workspace_init(const char *folder, GError **error)
{
    static const struct {
        const char *name;
        int mode;
    } folders[] = {{"models", 0777}, {"knowledge", 0777}, {"tasks", 0777}, {"logs", 0777}, {"private", 0700}};
    for (gsize i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autofree char *path = g_build_filename(folder, folders[i].name, NULL);
        if (!files_make_folder(path, folders[i].mode, error))
            return FALSE;
    }
    return add_file(folder, "config.toml", "workspace.config", error) &&
           add_file(folder, ".gitignore", "workspace.gitignore", error);
}

static gboolean is_workspace(const char *folder)
{
    return has(folder, "config.toml", G_FILE_TEST_IS_REGULAR) || has(folder, "tasks", G_FILE_TEST_IS_DIR);
}

/* Other programs have a config.toml or a tasks folder too, so a folder above this one needs both. */
static char *workspace_above(const char *folder)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    if (g_str_equal(parent, folder))
        return NULL;
    if (has(parent, "config.toml", G_FILE_TEST_IS_REGULAR) && has(parent, "tasks", G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&parent);
    return workspace_above(parent);
}

char *workspace_find(const char *folder, GError **error)
{
    g_autofree char *start = realpath(folder ? folder : ".", NULL);
    if (start && is_workspace(start))
        return g_steal_pointer(&start);
    char *above = start && !folder ? workspace_above(start) : NULL;
    if (!above)
        fail(error, CADRE_ERROR_INPUT,
             _("%s is not a Cadre workspace. Make one with `cadre init`, or name one with -C."),
             start ? start : folder);
    return above;
}

static int compare_names(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Most file systems say what an entry is, which saves a call for each. */
static gboolean is_task(const char *tasks, const struct dirent *entry)
{
    return *entry->d_name != '.' && g_utf8_validate(entry->d_name, -1, NULL) &&
           (entry->d_type == DT_DIR || has(tasks, entry->d_name, G_FILE_TEST_IS_DIR));
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

GStrv workspace_tasks_unsorted(const char *workspace, const char *prefix)
{
    g_autofree char *tasks = g_build_filename(workspace, "tasks", NULL);
    g_autoptr(DIR) dir = opendir(tasks);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const struct dirent *entry; dir && (entry = readdir(dir));)
        if (g_str_has_prefix(entry->d_name, prefix) && is_task(tasks, entry))
            g_strv_builder_add(names, entry->d_name);
    return g_strv_builder_end(names);
}

GStrv workspace_tasks(const char *workspace)
{
    GStrv names = workspace_tasks_unsorted(workspace, "");
    qsort((void *)names, g_strv_length(names), sizeof *names, compare_names);
    return names;
}

gint64 workspace_last_number(const char *workspace, const char *prefix)
{
    g_autofree char *start = g_strconcat(prefix, "-", NULL);
    g_auto(GStrv) names = workspace_tasks_unsorted(workspace, start);
    gint64 last = 0;
    for (char **name = names; *name; name++)
        last = MAX(last, MIN(g_ascii_strtoll(*name + strlen(start), NULL, 10), G_MAXINT32));
    return last;
}

static gboolean is_same_folder(const char *a, const char *b)
{
    GStatBuf first;
    GStatBuf second;
    return g_stat(a, &first) == 0 && g_stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

char *workspace_find_task(const char *workspace, const char *given, GError **error)
{
    g_autofree char *here = g_canonicalize_filename(given, NULL);
    g_autofree char *inside = g_canonicalize_filename(given, workspace);
    g_autofree char *name = g_path_get_basename(here);
    g_autofree char *folder = g_build_filename(workspace, "tasks", name, NULL);
    gboolean is_meant =
        g_str_equal(given, name) || is_same_folder(here, folder) || is_same_folder(inside, folder);
    if (is_meant && *name != '.' && *name != '/' && g_utf8_validate(name, -1, NULL) &&
        g_file_test(folder, G_FILE_TEST_IS_DIR))
        return g_steal_pointer(&name);
    g_auto(GStrv) names = workspace_tasks(workspace);
    const char *nearest = text_nearest(name, (const char *const *)names);
    if (nearest && !g_str_equal(nearest, name))
        fail(error, CADRE_ERROR_INPUT, _("There is no task %s in %s/tasks. The nearest is %s."), given,
             workspace, nearest);
    else
        fail(error, CADRE_ERROR_INPUT, _("There is no task %s in %s/tasks."), given, workspace);
    return NULL;
}

char *workspace_latest_task(const char *workspace, GError **error)
{
    g_auto(GStrv) names = workspace_tasks(workspace);
    const char *latest = NULL;
    time_t written = 0;
    for (char **name = names; *name; name++) {
        g_autofree char *journal = g_build_filename(workspace, "tasks", *name, TASK_JOURNAL, NULL);
        GStatBuf status;
        if (g_stat(journal, &status) == 0 && status.st_mtime >= written) {
            latest = *name;
            written = status.st_mtime;
        }
    }
    if (!latest)
        fail(error, CADRE_ERROR_INPUT, _("No task has been run in this workspace yet."));
    return g_strdup(latest);
}
