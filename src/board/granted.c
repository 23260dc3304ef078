#include "board/granted.h"

#include "base/error.h"
#include "base/files.h"
#include "base/phrases.h"
#include "board/board_private.h"
#include "board/workspace.h"
#include "tools/folder/changes.h"

/* Whoever takes a plan's steps may have no such folder, so only a worker, which takes them all, plans with
 * it. One outside the workspace is never made: it may be on a disk that is not mounted. */
gboolean granted_mount(Job *job, GError **error)
{
    const char *folder = job->role ? job->role->folder : NULL;
    if (!folder || (step_is(job->step, KIND_PLAN) && !json_text(job->opened, "worker")))
        return TRUE;
    if (files_within(folder, job->desk.config->workspace) && !files_make_folder(folder, 0777, error))
        return FALSE;
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return fail(error, CADRE_ERROR_INPUT,
                    _("The folder %s, which config.toml grants to %s, does not exist."), folder,
                    job->role->name);
    mounts_add(job->mounts, GRANT_MOUNT, folder, FALSE);
    return TRUE;
}

gboolean granted_was_changed(const Step *step)
{
    json_each (event, step->history)
        if (json_text_is(event, "type", "folder_changed"))
            return TRUE;
    return FALSE;
}

/* The task's "folder_changed" events that stand, by their seq and in order. */
static json_t *standing_changes(const char *workspace, const char *name, GError **error)
{
    g_autoptr(json_t) events = NULL;
    g_autoptr(Task) task = task_load(workspace, name, &events, error);
    json_t *standing = task ? json_object() : NULL;
    json_each (event, events) {
        if (json_text_is(event, "type", "folder_changed"))
            json_object_set(standing, NUMBER_TEXT(json_int(event, "seq")), event);
        if (json_text_is(event, "type", "folder_undone"))
            json_object_del(standing, NUMBER_TEXT(json_int(event, "change")));
    }
    return standing;
}

static gboolean find_later(const char *workspace, const char *task, json_t **latest, GError **error)
{
    g_autoptr(json_t) standing = standing_changes(workspace, task, error);
    const char *seq;
    json_t *event;
    json_object_foreach (standing, seq, event) {
        json_set_text(event, "task", task);
        if (json_text_is(*latest, "task", task) ||
            g_strcmp0(json_text(event, "time"), json_text(*latest, "time")) >= 0) {
            json_decref(*latest);
            *latest = json_incref(event);
        }
    }
    return standing != NULL;
}

json_t *granted_latest_change(const char *workspace, const char *task, GError **error)
{
    g_autoptr(json_t) latest = NULL;
    g_auto(GStrv) names = workspace_tasks(workspace);
    for (char **name = names; *name; name++) {
        g_autofree char *store = changes_store(workspace, *name);
        gboolean is_meant = task ? g_str_equal(task, *name) : g_file_test(store, G_FILE_TEST_IS_DIR);
        if (is_meant && !find_later(workspace, *name, &latest, error))
            return NULL;
    }
    if (!latest)
        fail(error, CADRE_ERROR_INPUT, _("There is no change to a granted folder left to undo."));
    return g_steal_pointer(&latest);
}

/* What the user has changed since is left as it is, and the old version is put beside it. */
static gboolean take_back(const Granted *granted, json_t *change, json_t *answer, GError **error)
{
    g_autoptr(GError) conflict = NULL;
    if (!change_check(granted, change, &conflict)) {
        json_append_text(json_object_get(answer, "left"), conflict->message);
        if (!json_text(change, "new"))
            return TRUE;
        json_object_del(change, "old");
        json_object_set_new(
            change, "path",
            json_sprintf("%s.before-%.8s", json_text(change, "path"), json_text(change, "new")));
    }
    json_array_append(json_object_get(answer, "changes"), change);
    return change_make(granted, change, error);
}

static json_t *undo(Board *board, const json_t *request, G_GNUC_UNUSED const Listener *listener,
                    GError **error)
{
    const char *name = json_text_or_empty(request, "task");
    g_autoptr(Ledger) ledger = board_ledger(board, name, error);
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    g_autoptr(json_t) standing = standing_changes(board->config->workspace, name, error);
    const json_t *event = json_object_get(standing, NUMBER_TEXT(json_int(request, "change")));
    g_autoptr(json_t) answer = json_pack("{s[] s[]}", "changes", "left");
    if (!event)
        return standing ? g_steal_pointer(&answer) : NULL;
    g_autofree char *store = changes_store(board->config->workspace, name);
    Granted granted = {json_text(event, "folder"), store};
    g_autoptr(json_t) back = changes_reversed(json_object_get(event, "changes"));
    json_each (change, back)
        if (!take_back(&granted, change, answer, error))
            return NULL;
    json_t *undone = json_pack("{ss sO}", "type", "folder_undone", "change", json_object_get(event, "seq"));
    json_object_update(undone, answer);
    return ledger_record(ledger, undone, error) && ledger_sync(ledger, error) ? g_steal_pointer(&answer)
                                                                              : NULL;
}

const Way granted_way = {.requests = (const Offer[]){{"undo", undo}, {0}}};
