#include "board/task.h"

#include "board/readiness.h"
#include "board/way.h"
#include "journal/journal.h"

static void step_free(gpointer data)
{
    Step *step = data;
    json_decref(step->spec);
    json_decref(step->again);
    json_decref(step->events);
    json_decref(step->history);
    g_ptr_array_unref(step->parts);
    json_decref(step->ended);
    json_decref(step->slept);
    json_decref(step->view);
    json_decref(step->written);
    g_free(step);
}

Task *task_new(const char *workspace, const char *name)
{
    Task *task = g_new(Task, 1);
    *task = (Task){
        .name = g_strdup(name),
        .folder = g_build_filename(workspace, "tasks", name, NULL),
        .steps = g_ptr_array_new_with_free_func(step_free),
        .by_id = g_hash_table_new(g_str_hash, g_str_equal),
        .head = json_object(),
        .published = json_object(),
        .edited = json_object(),
        .questions = json_object(),
        .usage = json_object(),
        .changes = json_array(),
        .way = &plan_way,
        .signals = json_object(),
        .posts = json_object(),
        .states = g_hash_table_new(NULL, NULL),
        .stirred = json_object(),
        .blocked = json_object(),
    };
    return task;
}

gpointer task_state(const Task *task, const Way *way)
{
    if (!g_hash_table_contains(task->states, way))
        g_hash_table_insert(task->states, (gpointer)way, way->new_state());
    return g_hash_table_lookup(task->states, way);
}

static void free_state(gpointer way, gpointer state, G_GNUC_UNUSED gpointer unused)
{
    ((const Way *)way)->free_state(state);
}

void task_free(Task *task)
{
    g_hash_table_foreach(task->states, free_state, NULL);
    g_hash_table_unref(task->states);
    json_t *values[] = {task->opened, task->closed,    task->paused, task->head,    task->published,
                        task->edited, task->questions, task->usage,  task->changes, task->signals,
                        task->posts,  task->stirred,   task->blocked};
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
        json_decref(values[i]);
    g_hash_table_unref(task->by_id);
    g_ptr_array_unref(task->steps);
    g_free(task->name);
    g_free(task->folder);
    g_free(task);
}

char *task_path(const Task *task, const char *relative)
{
    return g_build_filename(task->folder, relative, NULL);
}

Task *task_load(const char *workspace, const char *name, json_t **events, GError **error)
{
    g_autoptr(Task) task = task_new(workspace, name);
    g_autofree char *path = task_path(task, TASK_JOURNAL);
    g_autoptr(json_t) all = journal_read(path, error);
    if (!all)
        return NULL;
    json_each (event, all)
        task_apply(task, event);
    if (events)
        *events = g_steal_pointer(&all);
    return g_steal_pointer(&task);
}

json_t *task_first_opened(const char *folder)
{
    static const char mark[] = "\"type\":\"opened\"";
    g_autofree char *path = g_build_filename(folder, TASK_JOURNAL, NULL);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    const char *line = file ? g_mapped_file_get_contents(file) : NULL;
    const char *last = line ? line + g_mapped_file_get_length(file) : NULL;
    for (const char *end; line && (end = memchr(line, '\n', (gsize)(last - line))); line = end + 1) {
        gsize size = (gsize)(end - line);
        g_autoptr(json_t) event =
            memmem(line, size, mark, strlen(mark)) ? json_loadb(line, size, 0, NULL) : NULL;
        if (json_text_is(event, "type", "opened"))
            return g_steal_pointer(&event);
    }
    return NULL;
}

void task_add_step(Task *task, json_t *spec)
{
    const char *id = json_text(spec, "id");
    if (!id || task_step(task, id))
        return;
    Step *step = g_new(Step, 1);
    *step = (Step){json_incref(spec),       id,
                   task->added++,           .events = json_array(),
                   .history = json_array(), .parts = g_ptr_array_new(),
                   .view = json_object(),   .written = json_object()};
    g_ptr_array_add(task->steps, step);
    g_hash_table_insert(task->by_id, (gpointer)id, step);
    readiness_stir(task, id);
    if (task_whole(task, step))
        g_ptr_array_add(task_whole(task, step)->parts, step);
    if (json_int(spec, "share"))
        task->share = (gsize)json_int(spec, "share");
}

Step *task_whole(const Task *task, const Step *step)
{
    return task_step(task, json_text(step->spec, "part_of"));
}

Step *task_step(const Task *task, const char *id)
{
    return id ? g_hash_table_lookup(task->by_id, id) : NULL;
}

gboolean step_is(const Step *step, const char *kind)
{
    return json_text_is(step->spec, "kind", kind);
}

gboolean step_has_ended(const Step *step)
{
    return step->state == STEP_DONE || step->state == STEP_FAILED;
}

const json_t *step_report(const Step *step)
{
    return json_object_get(step->ended, "report");
}

/* What it only received, such as a mail's attachment, is material and not its work. */
gboolean step_wrote_itself(const Step *step, const char *name)
{
    json_each (event, step->history)
        json_each (change, json_flag(event, "outside") ? NULL : json_object_get(event, "files"))
            if (json_text_is(change, "path", name))
                return TRUE;
    return FALSE;
}

gboolean step_used_form(const Step *step)
{
    return json_text(step->spec, "form") && !json_flag(step->again, "open");
}

const char *step_role(const Step *step)
{
    const char *stand_in = json_text(step->again, "stand_in");
    const char *reassigned = json_text(step->again, "role");
    return stand_in ? stand_in : reassigned ? reassigned : json_text(step->spec, "role");
}

static void add_ancestors(const Task *task, const Step *step, GHashTable *seen, GPtrArray *ancestors);

static void add_ancestor(const Task *task, Step *before, GHashTable *seen, GPtrArray *ancestors)
{
    if (before && g_hash_table_add(seen, before)) {
        add_ancestors(task, before, seen, ancestors);
        g_ptr_array_add(ancestors, before);
    }
}

static void add_ancestors(const Task *task, const Step *step, GHashTable *seen, GPtrArray *ancestors)
{
    json_each (id, json_object_get(step->spec, "after"))
        add_ancestor(task, task_step(task, json_string_value(id)), seen, ancestors);
    for (guint i = 0; i < step->parts->len; i++)
        add_ancestor(task, step->parts->pdata[i], seen, ancestors);
}

GPtrArray *task_ancestors(const Task *task, const Step *step)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *ancestors = g_ptr_array_new();
    add_ancestors(task, step, seen, ancestors);
    return ancestors;
}

Step *task_find_state(const Task *task, StepState state)
{
    for (guint i = 0; i < task->steps->len; i++) {
        Step *step = task->steps->pdata[i];
        if (step->state == state && !step_is(step, KIND_TOOL))
            return step;
    }
    return NULL;
}

gboolean task_question_is_open(const Task *task, const json_t *question)
{
    const Step *step = task_step(task, json_text(question, "step"));
    if (!step || step->state != STEP_WAITING || (task->closed && !step_is(step, KIND_TOOL)))
        return FALSE;
    /* Where a tool asked the question itself, the gate has since noted that its call waits. */
    gsize last = json_array_size(step->events) - 1;
    while (json_text_is(json_array_get(step->events, last), "type", "call_waits"))
        last--;
    return json_int(json_array_get(step->events, last), "seq") == json_int(question, "seq");
}

gint64 event_time(const json_t *event)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(json_text_or_empty(event, "time"), NULL);
    return time ? g_date_time_to_unix(time) : 0;
}

static void add_count(json_t *total, const char *key, gint64 amount)
{
    json_object_set_new(total, key, json_integer(json_int(total, key) + amount));
}

void usage_add(json_t *total, const json_t *event)
{
    const json_t *usage = json_object_get(event, "usage");
    add_count(total, "calls", usage != NULL);
    add_count(total, "prompt", json_int(usage, "prompt"));
    add_count(total, "cached", json_int(usage, "cached"));
    add_count(total, "generated", json_int(usage, "generated"));
    if (json_flag(usage, "estimated"))
        add_count(total, "estimated", 1);
    double cost = json_number_value(json_object_get(usage, "cost"));
    if (cost > 0)
        json_object_set_new(total, "cost",
                            json_real(json_number_value(json_object_get(total, "cost")) + cost));
    add_count(total, "ms", usage ? json_int(event, "ms") : 0);
}
