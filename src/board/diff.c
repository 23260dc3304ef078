#include "board/diff.h"

#include "base/error.h"
#include "base/process.h"
#include "journal/store.h"

/* Several writes to a file within one attempt show as one change, from its first version to its last. */
static void merge_change(json_t *merged, const json_t *event, const json_t *change)
{
    gboolean is_users = json_text_is(event, "type", "edited");
    const char *step = is_users ? "outbox" : json_text_or_empty(event, "step");
    gint64 attempt = json_int(event, is_users ? "seq" : "attempt");
    g_autofree char *key =
        g_strdup_printf("%s/%" G_GINT64_FORMAT "/%s", step, attempt, json_text_or_empty(change, "path"));
    if (!json_object_get(merged, key))
        json_object_set_new(merged, key,
                            json_pack("{ss ss sI ss ss*}", "step", step, "role",
                                      json_text(event, "role") ? json_text(event, "role") : "user", "attempt",
                                      (json_int_t)json_int(event, "attempt"), "path",
                                      json_text_or_empty(change, "path"), "old", json_text(change, "old")));
    manifest_set(json_object_get(merged, key), "new", json_text(change, "new"));
}

static void take_merged(json_t *changes, json_t *merged)
{
    const char *key;
    json_t *change;
    json_object_foreach (merged, key, change)
        json_array_append(changes, change);
    json_object_clear(merged);
}

static json_t *collect_changes(const json_t *events, const char *role)
{
    json_t *changes = json_array();
    g_autoptr(json_t) merged = json_object();
    json_each (event, events) {
        /* A new plan uses the same step ids again. */
        if (json_text_is(event, "type", "opened"))
            take_merged(changes, merged);
        if (role && !json_text_is(event, "role", role))
            continue;
        json_each (change,
                   json_object_get(event, json_text_is(event, "type", "edited") ? "changes" : "files"))
            merge_change(merged, event, change);
    }
    take_merged(changes, merged);
    return changes;
}

static char *version_path(const char *store, const char *hash)
{
    return hash ? store_path(store, hash) : g_strdup("/dev/null");
}

static gboolean add_diff(json_t *change, const char *store, GError **error)
{
    g_autofree char *old = version_path(store, json_text(change, "old"));
    g_autofree char *new = version_path(store, json_text(change, "new"));
    g_autofree char *old_label = g_strconcat("a/", json_text(change, "path"), NULL);
    g_autofree char *new_label = g_strconcat("b/", json_text(change, "path"), NULL);
    const char *argv[] = {"diff", "-u", "--label", old_label, "--label", new_label, old, new, NULL};
    g_autoptr(ProcessResult) result = process_run(&(Process){.argv = argv, .output_cap = 1 << 20}, error);
    if (!result)
        return FALSE;
    if (result->end == PROCESS_EXITED && result->code > 1)
        return fail(error, CADRE_ERROR_FAILED, "%s", g_strchomp(result->errors->str));
    if (result->end == PROCESS_FLOODED)
        g_string_append_printf(result->output, "\n%s\n",
                               _("(Only the first megabyte of this change is shown.)"));
    json_set_text(change, "diff", result->output->str);
    return TRUE;
}

json_t *task_diff(const Task *task, const json_t *events, const char *role, GError **error)
{
    g_autofree char *store = task_path(task, TASK_STORE);
    g_autoptr(json_t) changes = collect_changes(events, role);
    json_each (change, changes)
        if (!add_diff(change, store, error))
            return NULL;
    return g_steal_pointer(&changes);
}
