#include "board/readiness.h"

void readiness_stir(Task *task, const char *id)
{
    json_object_set_new(task->stirred, id, json_true());
}

void readiness_raise(Task *task, const char *name)
{
    json_object_update(task->stirred, json_object_get(task->blocked, name));
    json_object_del(task->blocked, name);
}

static void block(Task *task, const Step *step, const char *name)
{
    if (!json_object_get(task->blocked, name))
        json_object_set_new(task->blocked, name, json_object());
    json_object_set_new(json_object_get(task->blocked, name), step->id, json_true());
}

gboolean task_has_signal(const Task *task, const char *name)
{
    const Step *step = task_step(task, name);
    return step ? step_has_ended(step) : name && json_object_get(task->signals, name);
}

gboolean sleep_is_undated(const json_t *slept)
{
    return g_get_real_time() / 1000 < json_int(slept, "since");
}

gint64 sleep_left_ms(const json_t *slept)
{
    if (!json_int(slept, "until"))
        return -1;
    return sleep_is_undated(slept) ? 0 : MAX(json_int(slept, "until") - g_get_real_time() / 1000, 0);
}

static gboolean lets_followers_run(const Step *step)
{
    return step && (step->state == STEP_DONE || (step_has_ended(step) && json_flag(step->spec, "may_fail")));
}

/* The last is tried first, because it tends to end last. */
static const char *unmet_predecessor(const Task *task, const Step *step)
{
    const Step *root = step->parts->len ? step->parts->pdata[step->parts->len - 1] : NULL;
    if (root && !lets_followers_run(root))
        return root->id;
    const json_t *after = json_object_get(step->spec, "after");
    for (gsize i = json_array_size(after); i > 0; i--) {
        const char *id = json_string_value(json_array_get(after, i - 1));
        if (!lets_followers_run(task_step(task, id)))
            return id ? id : "";
    }
    return NULL;
}

static gboolean is_due(Task *task, const Step *step)
{
    if (step->busy || step_is(step, KIND_TOOL) || step->state == STEP_WAITING || step_has_ended(step))
        return FALSE;
    const char *unmet = unmet_predecessor(task, step);
    const char *signal = step->state == STEP_SLEEPING ? json_text(step->slept, "for") : NULL;
    const char *awaited = unmet ? unmet : task_has_signal(task, signal) ? NULL : signal;
    if (awaited)
        block(task, step, awaited);
    return !awaited || (!unmet && sleep_left_ms(step->slept) >= 0);
}

static int compare_order(gconstpointer a, gconstpointer b)
{
    return (int)(*(Step *const *)a)->order - (int)(*(Step *const *)b)->order;
}

GPtrArray *readiness_take(Task *task)
{
    GPtrArray *due = g_ptr_array_new();
    const char *id;
    json_t *unused;
    json_object_foreach (task->stirred, id, unused)
        if (task_step(task, id) && is_due(task, task_step(task, id)))
            g_ptr_array_add(due, task_step(task, id));
    /* Clearing would keep, and walk, a table as large as it ever was. */
    json_decref(task->stirred);
    task->stirred = json_object();
    g_ptr_array_sort(due, compare_order);
    return due;
}
