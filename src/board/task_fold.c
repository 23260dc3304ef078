/* How each event changes a task. Whatever must happen together is one event, so a crash between any two
 * leaves a state that the scheduler can carry on from. */
#include "board/task.h"

#include "board/readiness.h"
#include "board/way.h"
#include "journal/store.h"
#include "tools/report.h"

static void replace(json_t **slot, json_t *value)
{
    json_t *old = *slot;
    *slot = json_incref(value);
    json_decref(old);
}

/* A new plan starts from the user's own files and those made by hand. */
static void drop_step(Task *task, guint index)
{
    Step *step = task->steps->pdata[index];
    const char *path;
    json_t *before;
    json_object_foreach (step->written, path, before)
        manifest_set(task->head, path,
                     json_object_get(task->edited, path) ? json_text(task->published, path) : NULL);
    g_hash_table_remove(task->by_id, step->id);
    g_ptr_array_remove_index(task->steps, index);
}

static void on_added(Task *task, json_t *event)
{
    json_each (spec, json_object_get(event, "steps"))
        task_add_step(task, spec);
}

static void on_opened(Task *task, json_t *event)
{
    for (guint i = 0; json_flag(event, "keeps_files") && i < task->steps->len; i++)
        json_object_clear(((Step *)task->steps->pdata[i])->written);
    for (guint i = task->steps->len; i > 0; i--)
        if (!step_is(task->steps->pdata[i - 1], KIND_TOOL))
            drop_step(task, i - 1);
    replace(&task->opened, event);
    task->way = way_named(json_text(event, "way"));
    /* Whoever wanted to see the plan of an unfinished task wants to see the one that replaces it. */
    task->show_plan &= !task->closed;
    replace(&task->closed, NULL);
    task->is_stale = FALSE;
    if (!json_object_get(event, "changes"))
        json_array_clear(task->changes);
    on_added(task, event);
}

static void on_outdated(Task *task, G_GNUC_UNUSED json_t *event)
{
    task->is_stale = TRUE;
}

static void on_revised(Task *task, json_t *event)
{
    json_array_append(task->changes, event);
    task->is_stale = TRUE;
    task->show_plan &= !task->closed;
    replace(&task->closed, NULL);
}

static void on_resumed(Task *task, json_t *event)
{
    replace(&task->paused, NULL);
    task->show_plan |= json_flag(event, "show_plan");
}

static void on_paused(Task *task, json_t *event)
{
    replace(&task->paused, event);
}

static void on_closed(Task *task, json_t *event)
{
    replace(&task->closed, event);
}

static void on_published(Task *task, json_t *event)
{
    manifest_apply(task->published, json_object_get(event, "changes"));
}

/* The user's version becomes the team's too, unless the team has changed that file in the meantime. */
static void on_edited(Task *task, json_t *event)
{
    json_each (change, json_object_get(event, "changes")) {
        const char *path = json_text_or_empty(change, "path");
        const char *hash = json_text(change, "new");
        gboolean in_step = g_strcmp0(json_text(task->head, path), json_text(change, "old")) == 0;
        if (in_step && (hash || json_object_get(task->edited, path)))
            manifest_set(task->head, path, hash);
        manifest_set(task->edited, path, hash);
    }
    on_published(task, event);
}

static void discard_files(Task *task, Step *step)
{
    const char *path;
    json_t *before;
    json_object_foreach (step->written, path, before)
        manifest_set(task->head, path, json_string_value(before));
    json_object_clear(step->written);
    json_array_clear(step->history);
}

/* They were cut from files that may now change. Those that come out the same are reused. */
static void drop_parts(Task *task, Step *step)
{
    discard_files(task, step);
    for (guint i = 0; i < step->parts->len; i++) {
        g_hash_table_remove(task->by_id, ((Step *)step->parts->pdata[i])->id);
        g_ptr_array_remove(task->steps, step->parts->pdata[i]);
    }
    g_ptr_array_set_size(step->parts, 0);
}

/* A step that has left its form, or changed hands, stays that way. */
static void try_again(Task *task, Step *step, const json_t *how)
{
    static const char *const lasting[] = {"open", "form", "role", "replanned", "challenged", "figures"};
    g_autoptr(json_t) again = how ? json_deep_copy(how) : json_object();
    for (gsize i = 0; i < G_N_ELEMENTS(lasting); i++)
        if (!json_object_get(again, lasting[i]))
            json_object_set(again, lasting[i], json_object_get(step->again, lasting[i]));
    if (json_flag(again, "discard"))
        discard_files(task, step);
    replace(&step->again, again);
    step->state = STEP_PENDING;
    readiness_stir(task, step->id);
}

static gboolean follows_any(const Task *task, const Step *step, const json_t *ids)
{
    g_autoptr(GPtrArray) ancestors = task_ancestors(task, step);
    for (guint i = 0; i < ancestors->len; i++)
        if (json_object_get(ids, ((Step *)ancestors->pdata[i])->id))
            return TRUE;
    return FALSE;
}

/* A step's first part comes after what the step does, and after none of its other parts. */
static gboolean follows_input(const Task *task, const Step *step, const json_t *ids)
{
    return follows_any(task, step->parts->pdata[0], ids);
}

/* Otherwise a file made from the old work would pass its checks untouched. The latest is undone first. */
static void discard_followers(Task *task, const json_t *sent_back)
{
    const Step *last = task_step(task, KIND_DELIVER);
    g_autoptr(GPtrArray) steps = last && sent_back ? task_ancestors(task, last) : g_ptr_array_new();
    for (guint i = steps->len; i > 0; i--) {
        Step *step = steps->pdata[i - 1];
        if (!step->parts->len && !task_whole(task, step) && !json_object_get(sent_back, step->id) &&
            follows_any(task, step, sent_back))
            discard_files(task, step);
    }
}

/* `sent_back` maps step ids to how they should be tried again. All that was built on them is redone. */
static void send_back_in_plan(Task *task, const json_t *sent_back)
{
    discard_followers(task, sent_back);
    for (guint i = 0; sent_back && i < task->steps->len; i++) {
        Step *step = task->steps->pdata[i];
        const json_t *how = json_object_get(sent_back, step->id);
        if (step->parts->len && (how ? json_flag(how, "discard") : follows_input(task, step, sent_back)))
            drop_parts(task, step);
        if (how || (step->attempt && follows_any(task, step, sent_back)))
            try_again(task, step, how);
    }
}

static void send_back(Task *task, json_t *sent_back)
{
    if (task->way && task->way->is_plan) {
        send_back_in_plan(task, sent_back);
        return;
    }
    const char *id;
    json_t *how;
    json_object_foreach (sent_back, id, how)
        if (task_step(task, id))
            try_again(task, task_step(task, id), how);
}

static void on_retried(Task *task, json_t *event)
{
    replace(&task->closed, NULL);
    for (guint i = 0; i < task->steps->len; i++)
        ((Step *)task->steps->pdata[i])->rounds = 0;
    send_back(task, json_object_get(event, "send_back"));
}

static void on_started(Task *task, Step *step, json_t *event)
{
    (void)task;
    step->state = STEP_RUNNING;
    step->attempt = (int)json_int(event, "attempt");
    json_array_clear(step->events);
    json_object_clear(step->view);
    json_object_update(step->view, json_object_get(event, "view"));
}

static void on_asked(Task *task, Step *step, json_t *event)
{
    step->state = STEP_WAITING;
    json_object_set_new(task->questions, json_text_or_empty(event, "id"), json_copy(event));
}

static void on_decided(Task *task, Step *step, json_t *event)
{
    step->state = STEP_RUNNING;
    readiness_stir(task, step->id);
    json_object_set(json_object_get(task->questions, json_text_or_empty(event, "id")), "decision", event);
}

static void on_slept(G_GNUC_UNUSED Task *task, Step *step, json_t *event)
{
    step->state = STEP_SLEEPING;
    replace(&step->slept, event);
}

static void on_woken(G_GNUC_UNUSED Task *task, Step *step, G_GNUC_UNUSED json_t *event)
{
    step->state = STEP_RUNNING;
}

static void on_delivered(Task *task, json_t *event)
{
    json_object_del(task->posts, json_text_or_empty(event, "id"));
}

static void on_undelivered(Task *task, json_t *event)
{
    json_object_set(json_object_get(task->posts, json_text_or_empty(event, "id")), "reason",
                    json_object_get(event, "reason"));
}

static void on_ended(Task *task, Step *step, json_t *event)
{
    replace(&step->ended, event);
    step->rounds += json_flag(event, "counts");
    /* A file that could not be read is named in the deliverable, and does not stop the others. */
    gboolean may_fail = task_whole(task, step) && json_object_get(step->spec, "inputs");
    step->state =
        may_fail || json_text_is(step_report(step), "status", REPORT_DONE) ? STEP_DONE : STEP_FAILED;
    readiness_raise(task, step->id);
    send_back(task, json_object_get(event, "send_back"));
}

static void apply_files(Task *task, Step *step, const json_t *event)
{
    const json_t *changes = json_object_get(event, "files");
    json_each (change, changes) {
        const char *path = json_text_or_empty(change, "path");
        if (!json_object_get(step->written, path))
            json_object_set_new(step->written, path, json_pack("s?", json_text(change, "old")));
    }
    manifest_apply(task->head, changes);
    manifest_apply(step->view, changes);
    manifest_apply(step->view, json_object_get(event, "refreshed"));
    if (task_whole(task, step))
        apply_files(task, task_whole(task, step), event);
}

static const Fold folds[] = {
    {"opened", .on_task = on_opened},
    {"revised", .on_task = on_revised},
    {"outdated", .on_task = on_outdated},
    {"added", .on_task = on_added},
    {"resumed", .on_task = on_resumed},
    {"paused", .on_task = on_paused},
    {"closed", .on_task = on_closed},
    {"retried", .on_task = on_retried},
    {"edited", .on_task = on_edited},
    {"published", .on_task = on_published},
    {"started", .on_step = on_started},
    {"asked", .on_step = on_asked},
    {"decided", .on_step = on_decided},
    {"ended", .on_step = on_ended},
    {"slept", .on_step = on_slept},
    {"woken", .on_step = on_woken},
    {"delivered", .on_task = on_delivered},
    {"undelivered", .on_task = on_undelivered},
    {0},
};

static void apply_folds(const Fold *fold, Task *task, Step *step, json_t *event)
{
    const char *type = json_text_or_empty(event, "type");
    for (; fold && fold->type; fold++) {
        if (*fold->type != '*' && !g_str_equal(type, fold->type))
            continue;
        if (fold->on_task)
            fold->on_task(task, event);
        else if (step)
            fold->on_step(task, step, event);
    }
}

static void apply_post(Task *task, json_t *event)
{
    json_each (post, json_object_get(event, "posts"))
        json_object_set_new(task->posts, json_text_or_empty(post, "id"), json_copy(post));
    if (json_text(event, "signal")) {
        json_object_set(task->signals, json_text(event, "signal"), event);
        readiness_raise(task, json_text(event, "signal"));
    }
}

void task_apply(Task *task, json_t *event)
{
    Step *step = task_step(task, json_text(event, "step"));
    usage_add(task->usage, event);
    if (step)
        apply_files(task, step, event);
    apply_post(task, event);
    apply_folds(folds, task, step, event);
    ways_each (way, task)
        apply_folds(way->folds, task, step, event);
    if (step) {
        json_array_append(step->events, event);
        json_array_append(step->history, event);
    }
}
