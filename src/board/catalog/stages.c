/* Where each instance of a workflow stands. It copies from the task's own row, so it comes after that. */
#include "board/catalog/private.h"

#include "base/value.h"
#include "board/flow/instance.h"

enum {
    LABEL_VALUES = 3,
    LABEL_TOKENS = 30,
};

/* "stage" is the step while the instance is open, and then how it ended. */
static const char schema[] =
    "CREATE TABLE instances (task TEXT PRIMARY KEY, workflow TEXT, is_open INTEGER, stage TEXT, state TEXT,"
    " step TEXT, label TEXT, updated REAL);"
    "CREATE INDEX instances_by_stage ON instances (workflow, is_open, stage, updated)";

static const char enter_sql[] = "REPLACE INTO instances SELECT task, workflow, :is_open, iif(:is_open, "
                                ":step, status), status, :step, :label,"
                                " updated FROM tasks WHERE task = :task";

/* Of the template's steps, the first that most needs looking at; "" once all are done. */
static const char *step_reached(const Task *task)
{
    static const int urgency[] = {[STEP_DONE] = 0,     [STEP_PENDING] = 1, [STEP_RUNNING] = 2,
                                  [STEP_SLEEPING] = 2, [STEP_WAITING] = 3, [STEP_FAILED] = 4};
    const Step *reached = NULL;
    json_each (spec, json_object_get(task->opened, "steps")) {
        const Step *step = task_step(task, json_text(spec, "id"));
        if (step && urgency[step->state] > (reached ? urgency[reached->state] : 0))
            reached = step;
    }
    return reached ? reached->id : "";
}

/* An instance is named by a hash, so people know it by the start of its trigger. */
static char *label_of(const Task *task)
{
    g_autoptr(json_t) values = json_array();
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(json_object_get(task->opened, "facts"), "trigger"), key, value) {
        g_autofree char *text = json_is_string(value) || json_is_number(value) ? value_text(value) : NULL;
        if (!text_is_blank(text) && !strstr(text, "[masked:") && json_array_size(values) < LABEL_VALUES)
            json_append_text(values, text);
    }
    g_autofree char *joined = json_join(values, " · ");
    return text_clip(joined, LABEL_TOKENS);
}

static gboolean update(Catalog *catalog, const Task *task, GError **error)
{
    if (task->way != &flow_way)
        return TRUE;
    g_autofree char *label = label_of(task);
    return catalog_run(catalog, enter_sql,
                       json_pack("{ss si ss ss}", "task", task->name, "is_open", !task->closed, "step",
                                 step_reached(task), "label", label),
                       error);
}

static gboolean forget(Catalog *catalog, const char *name, GError **error)
{
    return catalog_run(catalog, "DELETE FROM instances WHERE task = :task", json_pack("{ss}", "task", name),
                       error);
}

const CatalogPart catalog_stages = {schema, update, forget};
