#include "board/inspect/detail.h"

#include "base/error.h"
#include "base/files.h"
#include "board/diff.h"
#include "board/inspect/preview.h"
#include "board/task_view.h"
#include "config/request.h"
#include "journal/journal.h"
#include "journal/store.h"

#include <glib/gstdio.h>

enum {
    MOST_REQUEST_BYTES = 1 << 20,
    MOST_DOCUMENTS = 1000, /* of each kind */
};

static gint64 size_of(const char *path)
{
    GStatBuf status;
    return g_stat(path, &status) ? -1 : status.st_size;
}

static void add_unread_request(json_t *view, const Task *task)
{
    g_autofree char *path = task_path(task, TASK_REQUEST);
    g_autofree char *text = NULL;
    if (size_of(path) > MOST_REQUEST_BYTES || !g_file_get_contents(path, &text, NULL, NULL))
        return;
    g_autoptr(json_t) request = request_parse(text, TASK_REQUEST, NULL);
    json_set_text(view, "request", json_text(request, "text"));
}

static json_t *as_of_now(const Task *task, json_t *(*show)(const Task *task, gboolean active))
{
    g_autofree char *journal = task_path(task, TASK_JOURNAL);
    json_t *view = show(task, journal_is_busy(journal));
    if (!task->opened)
        add_unread_request(view, task);
    return view;
}

json_t *task_summary_now(const Task *task)
{
    return as_of_now(task, task_summary);
}

/* Those since the task was last opened. */
static json_t *events_of_present_plan(const json_t *events)
{
    json_t *present = json_array();
    json_each (event, events) {
        if (json_text_is(event, "type", "opened"))
            json_array_clear(present);
        json_array_append(present, event);
    }
    return present;
}

static gint64 event_ms(const json_t *event)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(json_text_or_empty(event, "time"), NULL);
    return time ? g_date_time_to_unix(time) * 1000 + g_date_time_get_microsecond(time) / 1000 : 0;
}

/* Time spent waiting for a person, a timer or a restart is not work. */
static void add_to_clock(json_t *clock, json_t *working_since, const json_t *event)
{
    const char *step = json_text(event, "step");
    const char *type = json_text(event, "type");
    gint64 now = event_ms(event);
    gint64 since = g_str_equal(type, "started") ? 0 : json_int(working_since, step);
    json_object_set_new(clock, "ms", json_integer(json_int(clock, "ms") + (since ? MAX(now - since, 0) : 0)));
    gboolean rests = g_strv_contains((const char *[]){"asked", "call_waits", "slept", "ended", NULL}, type);
    json_object_set_new(working_since, step, json_integer(rests ? 0 : now));
    json_set_text(clock, "heard", json_text(event, "time"));
    if (g_str_equal(type, "started"))
        json_set_text(clock, "started", json_text(event, "time"));
}

static void add_costs(json_t *steps, const json_t *events)
{
    g_autoptr(json_t) present = events_of_present_plan(events);
    g_autoptr(json_t) usages = usage_by(present, "step");
    g_autoptr(json_t) by_id = json_object();
    g_autoptr(json_t) working_since = json_object();
    json_each (step, steps) {
        json_object_set(by_id, json_text(step, "id"), step);
        json_object_set(step, "usage", json_object_get(usages, json_text(step, "id")));
    }
    json_each (event, present) {
        json_t *step = json_object_get(by_id, json_text_or_empty(event, "step"));
        if (json_text_is(event, "type", "resumed"))
            json_object_clear(working_since);
        if (step)
            add_to_clock(step, working_since, event);
    }
}

static void add_document(json_t *documents, const char *mount, const char *name, const char *real)
{
    g_autofree char *path = g_build_filename(mount, name, NULL);
    json_array_append_new(documents, json_pack("{ss sI}", "path", path, "size", (json_int_t)size_of(real)));
}

static void add_folder(json_t *documents, const Task *task, const char *mount)
{
    g_autofree char *folder = task_path(task, mount);
    g_autoptr(GPtrArray) names = files_list(folder);
    for (guint i = 0; i < MIN(names->len, MOST_DOCUMENTS); i++) {
        g_autofree char *real = g_build_filename(folder, names->pdata[i], NULL);
        add_document(documents, mount, names->pdata[i], real);
    }
}

/* Those in the manifest that `mount` stands for which differ from `before`. */
static void add_stored(json_t *documents, const Task *task, const char *mount, const json_t *before)
{
    g_autofree char *store = task_path(task, TASK_STORE);
    g_autoptr(json_t) changes = manifest_changes(before, task_stored_mount(task, mount));
    json_each (change, changes) {
        g_autofree char *real = json_text(change, "new") ? store_path(store, json_text(change, "new")) : NULL;
        if (real && change_index < MOST_DOCUMENTS)
            add_document(documents, mount, json_text(change, "path"), real);
    }
}

static json_t *list_documents(const Task *task)
{
    json_t *documents = json_array();
    if (task_stored_mount(task, "outbox/"))
        add_stored(documents, task, "outbox/", NULL);
    else
        add_folder(documents, task, "outbox");
    if (!task->closed)
        add_stored(documents, task, MOUNT_DRAFT "/", task->published);
    add_folder(documents, task, "inbox");
    return documents;
}

static gboolean was_outdated(const json_t *events)
{
    g_autoptr(json_t) present = events_of_present_plan(events);
    json_each (event, present)
        if (json_text_is(event, "type", "outdated"))
            return TRUE;
    return FALSE;
}

json_t *task_detail(const Task *task, const json_t *events)
{
    json_t *view = as_of_now(task, task_view);
    json_t *changes = json_array();
    json_each (change, task->changes)
        json_append_text(changes, json_text(change, "text"));
    json_object_update_new(
        view, json_pack("{so ss* sb ss* so}", "changes", changes, "role", json_text(task->opened, "role"),
                        "private", json_flag(task->opened, "private"), "opened",
                        json_text(task->opened, "time"), "documents", list_documents(task)));
    add_costs(json_object_get(view, "steps"), events);
    if (task->is_stale && json_text_is(view, "status", STATUS_PAUSED) && was_outdated(events))
        json_set_text(view, "reason", _("Its files changed while it was running. Run it again."));
    return view;
}

json_t *step_detail(const Task *task, const json_t *events, const char *step, GError **error)
{
    g_autoptr(json_t) present = events_of_present_plan(events);
    g_autoptr(json_t) own = json_array();
    json_each (event, present)
        if (json_text_is(event, "step", step))
            json_array_append(own, event);
    json_t *changes = task_diff(task, own, NULL, error);
    return changes ? json_pack("{sO so}", "events", own, "changes", changes) : NULL;
}
