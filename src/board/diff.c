#include "board/diff.h"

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
    g_autofree char *diff = store_diff(old, new, json_text(change, "path"), error);
    json_set_text(change, "diff", diff);
    return diff != NULL;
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
