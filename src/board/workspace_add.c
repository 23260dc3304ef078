/* Makes a task from a request and files. It appears whole or not at all. */
#include "board/workspace.h"

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"
#include "board/task.h"
#include "journal/store.h"

#include <errno.h>

static gboolean copy_new(const char *from, const char *to, GError **error)
{
    if (g_file_test(to, G_FILE_TEST_EXISTS))
        return fail(error, CADRE_ERROR_INPUT, _("%s has the name of another file in the inbox. Rename one."),
                    from);
    return files_copy(from, to, error);
}

static gboolean copy_in(const char *path, const char *inbox, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *name = g_path_get_basename(absolute);
    g_autofree char *target = g_build_filename(inbox, name, NULL);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return copy_new(path, target, error);
    if (!g_file_test(path, G_FILE_TEST_IS_DIR))
        return fail(error, CADRE_ERROR_INPUT, _("There is no file or folder %s."), path);
    if (!files_refuse_links(path, error))
        return FALSE;
    g_autoptr(GPtrArray) files = files_list(path);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *from = g_build_filename(path, files->pdata[i], NULL);
        g_autofree char *to = g_build_filename(target, files->pdata[i], NULL);
        if (!copy_new(from, to, error))
            return FALSE;
    }
    return TRUE;
}

static json_t *fill_inbox(const char *draft, const char *request, const char *const *paths, GError **error)
{
    g_autofree char *inbox = g_build_filename(draft, "inbox", NULL);
    g_autofree char *path = g_build_filename(draft, TASK_REQUEST, NULL);
    g_autofree char *text = g_strconcat(request, "\n", NULL);
    if (!files_write(path, text, -1, error))
        return NULL;
    for (; *paths; paths++)
        if (!copy_in(*paths, inbox, error))
            return NULL;
    return manifest_of(inbox, error);
}

static gboolean is_unfinished_twin(const char *workspace, const char *name, const json_t *inbox)
{
    g_autofree char *request = g_build_filename(workspace, "tasks", name, TASK_REQUEST, NULL);
    g_autofree char *hash = hash_file(request, NULL);
    if (!json_text_is(inbox, "request.md", hash))
        return FALSE;
    g_autoptr(Task) task = task_load(workspace, name, NULL, NULL);
    g_autofree char *folder = g_path_get_dirname(request);
    g_autoptr(json_t) present = task && !task->closed ? manifest_of(folder, NULL) : NULL;
    return json_equal(present, inbox);
}

/* The rename claims the name, so that two commands at once get different ones. */
static char *place_task(const char *workspace, const char *draft, const json_t *inbox, GError **error)
{
    g_auto(GStrv) names = workspace_tasks(workspace);
    for (char **name = names; *name; name++)
        if (is_unfinished_twin(workspace, *name, inbox))
            return g_strdup(*name);
    for (gint64 number = workspace_last_number(workspace, "task");;) {
        g_autofree char *name = g_strdup_printf("task-%03" G_GINT64_FORMAT, ++number);
        g_autofree char *folder = g_build_filename(workspace, "tasks", name, NULL);
        if (rename(draft, folder) == 0)
            return g_steal_pointer(&name);
        if (errno != ENOTEMPTY && errno != EEXIST) {
            fail_errno(error, folder);
            return NULL;
        }
    }
}

char *workspace_add_task(const char *workspace, const char *request, const char *const *paths, GError **error)
{
    if (text_is_blank(request)) {
        fail(error, CADRE_ERROR_INPUT, _("The request is empty. Say what you want done."));
        return NULL;
    }
    g_autofree char *id = g_uuid_string_random();
    g_autofree char *draft = g_strdup_printf("%s/tasks/.%s", workspace, id);
    g_autoptr(json_t) inbox = fill_inbox(draft, request, paths, error);
    char *name = inbox ? place_task(workspace, draft, inbox, error) : NULL;
    files_remove(draft, NULL);
    return name;
}
