#include "board/remote/placement.h"

#include "base/error.h"
#include "board/remote/dispatch.h"
#include "board/remote/kit.h"
#include "board/task_view.h"
#include "config/policy.h"
#include "tools/declared/declared.h"
#include "tools/more.h"
#include "tools/registry.h"

gboolean placement_is_away(const Job *job, const Tool *tool)
{
    static const char *const on_files[] = {"read",  "write",      "edit", "find",         "grep",   "sql",
                                           "chart", "run_python", "exec", "skill_script", "finish", NULL};
    const Declared *declared = declared_of(tool);
    if (declared)
        return json_array_size(json_object_get(declared->declaration, "labels")) > 0;
    const Role *role = job->desk.role;
    gboolean has_folder = role && (role->folder || role_is_confined(role));
    return stub_server(tool) || tool == &more_tool ||
           (!has_folder && tool == tool_find(tool->name) && g_strv_contains(on_files, tool->name));
}

void placement_say(Job *job, const char *text)
{
    ledger_announce(job->ledger, json_pack("{ss ss ss* ss}", "type", "placing", "step", job->step->id, "role",
                                           step_role(job->step), "text", text));
}

static gboolean note(Job *job, const char *type, const char *key, const char *value, GError **error)
{
    json_t *event = json_pack("{ss ss}", "type", type, "of", job->step->id);
    json_set_text(event, key, value);
    return ledger_record(job->ledger, event, error);
}

gboolean placement_note_worker(Job *job, const char *name, GError **error)
{
    g_autofree char *text = g_strdup_printf(_("on the worker %s"), name);
    placement_say(job, text);
    return note(job, "placed", "on", name, error);
}

static char *obstacle_text(const Job *job, const char *holder, const char *why)
{
    return holder ? g_strdup_printf(_("Step %s was last on the worker %s. %s"), job->step->id, holder, why)
                  : g_strdup_printf(_("No worker can take step %s. %s"), job->step->id, why);
}

gboolean placement_note_obstacle(Job *job, const char *holder, const char *why, GError **error)
{
    g_autofree char *text = why ? obstacle_text(job, holder, why) : NULL;
    if (text)
        placement_say(job, text);
    return note(job, "unplaced", "text", text, error);
}

gboolean placement_note_late(Job *job, const char *name, GError **error)
{
    return note(job, "late", "on", name, error);
}

/* The state is {step: {"worker"?, "unplaced"?}}. */
static json_t *place_of(Task *task, const json_t *event)
{
    json_t *places = task_state(task, &placement_way);
    const char *step = json_text_or_empty(event, "of");
    if (!json_object_get(places, step))
        json_object_set_new(places, step, json_object());
    return json_object_get(places, step);
}

static void on_unplaced(Task *task, json_t *event)
{
    json_object_del(place_of(task, event), "unplaced");
    json_set_text(place_of(task, event), "unplaced", json_text(event, "text"));
}

static void on_placed(Task *task, json_t *event)
{
    on_unplaced(task, event);
    json_set_text(place_of(task, event), "worker", json_text(event, "on"));
}

/* A killed host leaves its last word behind, which is no longer true. */
static void add_to_view(const Task *task, json_t *view)
{
    const json_t *places = task_state(task, &placement_way);
    json_each (step, json_object_size(places) ? json_object_get(view, "steps") : NULL) {
        const json_t *place = json_object_get(places, json_text(step, "id"));
        json_set_text(step, "worker", json_text(place, "worker"));
        if (!json_text_is(view, "status", STATUS_RUNNING) || !json_text_is(step, "state", STATUS_RUNNING))
            continue;
        json_set_text(step, "unplaced", json_text(place, "unplaced"));
        json_set_text(view, "unplaced", json_text(place, "unplaced"));
        json_set_text(view, "reason", json_text(place, "unplaced"));
    }
}

static gpointer new_state(void)
{
    return json_object();
}

static void free_state(gpointer places)
{
    json_decref(places);
}

const Way placement_way = {
    .folds = (const Fold[]){{"placed", .on_task = on_placed}, {"unplaced", .on_task = on_unplaced}, {0}},
    .new_state = new_state,
    .free_state = free_state,
    .prepare = dispatch_connect,
    .view = add_to_view,
};
