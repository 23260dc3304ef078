/* Makes a task from a request and files. It appears whole or not at all. */
#include "board/workspace.h"

#include "base/capped.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "board/asked.h"
#include "board/task.h"
#include "journal/store.h"

#include <errno.h>

static gboolean copy_new(const char *from, const char *to, GError **error)
{
    if (g_file_test(to, G_FILE_TEST_EXISTS))
        return fail(error, CADRE_ERROR_INPUT, _("%s has the name of another file in the inbox. Rename one."),
                    from);
    return files_save_copy(from, to, error);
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
    g_autoptr(GPtrArray) files = files_list(path);
    if (!capped_count(files->len, path, error) || !files_refuse_links(path, error))
        return FALSE;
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
    if (!files_save(path, text, -1, error))
        return NULL;
    for (; *paths; paths++)
        if (!copy_in(*paths, inbox, error))
            return NULL;
    return manifest_of(inbox, error);
}

/* The rename claims the name, so that two commands at once get different ones. */
static char *place_task(const char *workspace, const char *draft, GError **error)
{
    for (gint64 number = asked_last_number(workspace);;) {
        g_autofree char *name = g_strdup_printf("task-%03" G_GINT64_FORMAT, ++number);
        g_autofree char *folder = g_build_filename(workspace, "tasks", name, NULL);
        if (g_file_test(folder, G_FILE_TEST_EXISTS))
            continue;
        if (rename(draft, folder) == 0)
            return files_sync(folder, error) ? g_steal_pointer(&name) : NULL;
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
    char *name = inbox ? asked_unfinished(workspace, inbox) : NULL;
    if (inbox && !name && (name = place_task(workspace, draft, error)))
        asked_note(workspace, inbox, name);
    files_remove(draft, NULL);
    return name;
}
