#include "board/asked.h"

#include "base/files.h"
#include "base/hash.h"
#include "board/receipt.h"
#include "board/workspace.h"
#include "journal/store.h"

#define LAST "last"
#define WHOLE "whole" /* it is there once every older task has been looked at */

static char *link_path(const char *workspace, const char *key)
{
    return g_build_filename(workspace, ".cadre", "asked", key, NULL);
}

static char *read_link(const char *workspace, const char *key)
{
    g_autofree char *path = link_path(workspace, key);
    return g_file_read_link(path, NULL);
}

static gboolean write_link(const char *workspace, const char *key, const char *task)
{
    g_autofree char *path = link_path(workspace, key);
    g_autofree char *folder = g_path_get_dirname(path);
    return files_make_folder(folder, 0777, NULL) && files_remove(path, NULL) && symlink(task, path) == 0;
}

static char *key_of(const json_t *inbox)
{
    g_autofree char *text = json_dumps(inbox, JSON_SORT_KEYS);
    return hash_text(text);
}

/* NULL where the task has ended, or has no request. */
static json_t *unfinished_inbox(const char *workspace, const char *name)
{
    g_autofree char *request = g_build_filename(workspace, "tasks", name, TASK_REQUEST, NULL);
    g_autofree char *folder = g_path_get_dirname(request);
    g_autoptr(json_t) receipt = receipt_read(workspace, name);
    g_autoptr(Task) task = !json_text(receipt, "finished") && g_file_test(request, G_FILE_TEST_EXISTS)
                               ? task_load(workspace, name, NULL, NULL)
                               : NULL;
    return task && !task->closed ? manifest_of(folder, NULL) : NULL;
}

static void note_all(const char *workspace)
{
    g_auto(GStrv) names = workspace_tasks(workspace);
    for (char **name = names; *name; name++) {
        g_autoptr(json_t) inbox = unfinished_inbox(workspace, *name);
        g_autofree char *key = inbox ? key_of(inbox) : NULL;
        if (key && !write_link(workspace, key, *name))
            return;
    }
    write_link(workspace, WHOLE, ".");
}

char *asked_unfinished(const char *workspace, const json_t *inbox)
{
    g_autofree char *whole = read_link(workspace, WHOLE);
    if (!whole)
        note_all(workspace);
    g_autofree char *key = key_of(inbox);
    g_autofree char *name = read_link(workspace, key);
    g_autoptr(json_t) present = name ? unfinished_inbox(workspace, name) : NULL;
    return json_equal(present, inbox) ? g_steal_pointer(&name) : NULL;
}

gint64 asked_last_number(const char *workspace)
{
    g_autofree char *name = read_link(workspace, LAST);
    g_autofree char *folder = name ? g_build_filename(workspace, "tasks", name, NULL) : NULL;
    return folder && g_str_has_prefix(name, "task-") && g_file_test(folder, G_FILE_TEST_IS_DIR)
               ? g_ascii_strtoll(name + strlen("task-"), NULL, 10)
               : workspace_last_number(workspace, "task");
}

void asked_note(const char *workspace, const json_t *inbox, const char *task)
{
    g_autofree char *key = key_of(inbox);
    write_link(workspace, key, task);
    write_link(workspace, LAST, task);
}
