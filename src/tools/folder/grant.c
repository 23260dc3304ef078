#include "tools/folder/grant.h"

#include "base/error.h"
#include "base/files.h"
#include "base/phrases.h"
#include "config/policy.h"
#include "journal/store.h"
#include "tools/folder/draft.h"

enum {
    MOST_LISTED = 500, /* for the person */
    MOST_TOLD = 20,    /* for the model */
    MOST_COMPARED = 5,
    DIFF_TOKENS = 600,
};

Mount *grant_mount(const Desk *desk)
{
    for (guint i = 0; desk->role && desk->role->folder && i < desk->mounts->len; i++)
        if (g_str_equal(((Mount *)desk->mounts->pdata[i])->name, GRANT_MOUNT))
            return desk->mounts->pdata[i];
    return NULL;
}

static json_t *find_event(const ToolCall *call, const char *type)
{
    g_autoptr(json_t) events = call->port->events(call->port);
    json_each (event, events)
        if (json_text_is(event, "type", type) && json_text_is(event, "key", call->key))
            return json_incref(event);
    return NULL;
}

/* Runs the tool with `own` in place of the folder's mount, and for a confined role with no other. */
static ToolStatus run_with(ToolCall *call, Mount *own, GError **error)
{
    const Desk *usual = call->desk;
    g_autoptr(GPtrArray) mounts = g_ptr_array_new();
    for (guint i = 0; i < usual->mounts->len && !role_is_confined(usual->role); i++)
        if (usual->mounts->pdata[i] != grant_mount(usual))
            g_ptr_array_add(mounts, usual->mounts->pdata[i]);
    if (own)
        g_ptr_array_add(mounts, own);
    Desk desk = *usual;
    desk.mounts = mounts;
    call->desk = &desk;
    ToolStatus status = call->tool->run(call, error);
    call->desk = usual;
    return status;
}

static void add_line(ToolCall *call, const char *name, const char *changes)
{
    g_string_append(call->text, call->text->len && call->text->str[call->text->len - 1] != '\n' ? "\n" : "");
    phrase_append(call->text, call->desk->language, name, "changes", changes, NULL);
}

/* Code needs a whole copy to work in. Any other tool reads the folder itself. A call that fails proposes
 * nothing. */
static ToolStatus run_on_draft(ToolCall *call, const char *store, json_t **changes, GError **error)
{
    g_auto(Draft) draft = draft_new(call->desk);
    gboolean runs_code = call->tool->effect == EFFECT_RUNS_CODE;
    if (runs_code && !draft_copy_folder(&draft, call->desk->config, error))
        return TOOL_FAILED;
    Mount mount = *grant_mount(call->desk);
    mount.draft = draft.path;
    mount.writable = draft.base != NULL;
    mount.folder = draft.base ? draft.path : mount.folder;
    ToolStatus status = run_with(call, &mount, error);
    if (runs_code && status == TOOL_FAILED)
        add_line(call, draft.base ? "folder.untouched" : "folder.too_large", NULL);
    if (status != TOOL_DONE)
        return status;
    json_t *own = json_object_get(call->data, "proposal");
    *changes = own ? json_incref(own) : draft_changes(&draft, store, error);
    if (own)
        g_clear_pointer(&call->data, json_decref);
    return *changes ? TOOL_DONE : TOOL_FAILED;
}

static gboolean check_all(const Granted *granted, const json_t *changes, GError **error)
{
    json_each (change, changes)
        if (!change_check(granted, change, error))
            return FALSE;
    return TRUE;
}

/* It is committed, so that what the same call wrote in the outbox outlasts the wait, and the task's own guard
 * can refuse it. */
static gboolean propose(ToolCall *call, json_t *changes, GError **error)
{
    g_autoptr(json_t) event = json_pack("{ss ss sO sO*}", "type", "proposed", "key", call->key, "proposal",
                                        changes, "data", call->data);
    json_set_text(event, "text", call->text->str);
    return call->port->commit(call->port, event, error);
}

static char *question_text(const Granted *granted, const json_t *changes, Language language)
{
    g_autofree char *list = changes_list(changes, MOST_LISTED, language);
    GString *text = g_string_new(NULL);
    phrase_append(text, language, "folder.ask", "folder", granted->folder, "changes", list, NULL);
    gsize compared = 0;
    json_each (change, changes) {
        if (!json_text(change, "old") || !json_text(change, "new") || compared++ >= MOST_COMPARED)
            continue;
        g_autofree char *old = g_build_filename(granted->folder, json_text(change, "path"), NULL);
        g_autofree char *new = store_path(granted->store, json_text(change, "new"));
        g_autofree char *diff = store_diff(old, new, json_text(change, "path"), NULL);
        g_autofree char *clipped = text_clip(diff ? diff : "", DIFF_TOKENS);
        g_string_append_printf(text, "\n\n%s", g_strchomp(clipped));
    }
    return g_string_free(text, FALSE);
}

static ToolStatus confirm(ToolCall *call, const Granted *granted, const json_t *changes, GError **error)
{
    gboolean is_harmless = TRUE;
    json_each (change, changes)
        is_harmless &= change_is_harmless(change);
    if (is_harmless)
        return TOOL_DONE;
    g_autofree char *text = question_text(granted, changes, call->desk->language);
    g_autoptr(json_t) decision = NULL;
    if (!call->port->ask(call->port, call->key, QUESTION_FOLDER, text, &decision, error))
        return TOOL_FAILED;
    if (!decision || json_text_is(decision, "verdict", VERDICT_APPROVED))
        return decision ? TOOL_DONE : TOOL_WAITING;
    g_autofree char *why =
        phrase(call->desk->language, "folder.rejected", "note", json_text(decision, "note"), NULL);
    fail(error, CADRE_ERROR_FAILED, "%s", g_strchomp(why));
    return TOOL_FAILED;
}

/* The store is made even if it stays empty: undoing finds the task by it. */
static gboolean record_changes(const ToolCall *call, const json_t *changes, GError **error)
{
    g_autoptr(json_t) event =
        json_pack("{ss ss sO}", "type", "folder_changed", "key", call->key, "changes", changes);
    json_set_text(event, "folder", call->desk->role->folder);
    g_autofree char *store = changes_store(call->desk->config->workspace, call->desk->task);
    return files_make_folder(store, 0700, error) && call->port->record(call->port, event, error) &&
           call->port->sync(call->port, error);
}

static gboolean make_all(const ToolCall *call, const Granted *granted, const json_t *changes, GError **error)
{
    g_autoptr(json_t) recorded = find_event(call, "folder_changed");
    if (!check_all(granted, changes, error) || (!recorded && !record_changes(call, changes, error)))
        return FALSE;
    json_each (change, changes)
        if (!change_make(granted, change, error))
            return FALSE;
    return TRUE;
}

static ToolStatus settle(ToolCall *call, const Granted *granted, GError **error)
{
    g_autoptr(json_t) proposed = find_event(call, "proposed");
    const json_t *changes = json_object_get(proposed, "proposal");
    g_string_truncate(call->text, 0);
    if (json_text(proposed, "status")) {
        fail(error, CADRE_ERROR_FAILED, "%s", json_text_or_empty(proposed, "text"));
        return TOOL_FAILED;
    }
    ToolStatus status = confirm(call, granted, changes, error);
    if (status != TOOL_DONE || !make_all(call, granted, changes, error))
        return status == TOOL_WAITING ? TOOL_WAITING : TOOL_FAILED;
    call->data = call->data ? call->data : json_incref(json_object_get(proposed, "data"));
    g_string_assign(call->text, json_text_or_empty(proposed, "text"));
    g_autofree char *list = changes_list(changes, MOST_TOLD, call->desk->language);
    if (call->tool->effect == EFFECT_RUNS_CODE || !call->text->len)
        add_line(call, "folder.done", list);
    return TOOL_DONE;
}

ToolStatus grant_run(ToolCall *call, GError **error)
{
    const Desk *desk = call->desk;
    if (!desk->role || (!grant_mount(desk) && !role_is_confined(desk->role)))
        return call->tool->run(call, error);
    if (!grant_mount(desk) || call->tool->effect == EFFECT_READS || call->tool->effect == EFFECT_OUTSIDE)
        return run_with(call, grant_mount(desk), error);
    g_autofree char *store = changes_store(desk->config->workspace, desk->task);
    Granted granted = {desk->role->folder, store};
    g_autoptr(json_t) proposed = find_event(call, "proposed");
    if (proposed)
        return settle(call, &granted, error);
    g_autoptr(json_t) changes = NULL;
    ToolStatus status = run_on_draft(call, store, &changes, error);
    if (json_array_size(changes) == 0)
        return status;
    return check_all(&granted, changes, error) && propose(call, changes, error)
               ? settle(call, &granted, error)
               : TOOL_FAILED;
}

ToolStatus grant_watch(ToolCall *call, ToolStatus (*run)(ToolCall *call, GError **error), GError **error)
{
    if (!grant_mount(call->desk))
        return run(call, error);
    g_auto(Draft) draft = draft_new(call->desk);
    if (!draft_copy_folder(&draft, call->desk->config, error))
        return TOOL_FAILED;
    ToolStatus status = run(call, error);
    g_autofree char *store = changes_store(call->desk->config->workspace, call->desk->task);
    g_autoptr(GError) failure = NULL;
    g_autoptr(json_t) changes = draft.base ? draft_folder_changes(&draft, store, &failure) : NULL;
    if (json_array_size(changes))
        record_changes(call, changes, &failure);
    if (failure)
        add_line(call, "folder.not_kept", failure->message);
    return status;
}
