#include "board/inspect/plan_file.h"

#include "base/capped.h"
#include "base/error.h"
#include "base/files.h"
#include "board/plan.h"
#include "config/origin.h"
#include "config/yaml.h"

gboolean plan_file_is_open(const Task *task)
{
    const Step *step = task_step(task, KIND_PLAN);
    if (!step || task->closed ||
        (step->state != STEP_WAITING && !(step->state == STEP_RUNNING && task->paused)))
        return FALSE;
    json_each (event, step->events)
        if (json_text_is(event, "type", "asked") && json_text_is(event, "kind", QUESTION_PLAN))
            return TRUE;
    return FALSE;
}

static gboolean require_open(const Task *task, GError **error)
{
    return plan_file_is_open(task) ||
           fail(error, CADRE_ERROR_INPUT, _("No plan of %s waits to be confirmed."), task->name);
}

char *plan_file_read(const Task *task, GError **error)
{
    g_autofree char *path = task_path(task, TASK_PLAN);
    g_autoptr(GBytes) bytes =
        require_open(task, error) ? capped_read(path, TASK_PLAN, LARGEST_YAML_MIB, error) : NULL;
    return bytes ? typed_text(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), TASK_PLAN, error)
                 : NULL;
}

/* Only the step knows its other folders, and it checks those when it takes the plan up. */
static void keep_own_inputs(json_t *draft)
{
    json_each (step, draft) {
        json_t *inputs = json_object_get(step, "inputs");
        for (gsize i = json_array_size(inputs); i > 0; i--)
            if (!g_regex_match_simple("^(in|out)box/", json_string_value(json_array_get(inputs, i - 1)), 0,
                                      0))
                json_array_remove(inputs, i - 1);
    }
}

static gboolean could_run(const Config *config, const Task *task, json_t *draft, GError **error)
{
    g_autoptr(Mounts) mounts = mounts_new();
    g_autofree char *inbox = task_path(task, "inbox");
    g_autofree char *outbox = task_path(task, "outbox");
    mounts_add(mounts, "inbox", inbox, FALSE);
    mounts_add(mounts, "outbox", outbox, FALSE);
    keep_own_inputs(draft);
    g_autoptr(json_t) steps = plan_steps(draft, &(Desk){.config = config, .mounts = mounts}, error);
    return steps != NULL;
}

gboolean plan_file_write(const Config *config, const Task *task, const char *text, GError **error)
{
    g_autofree char *path = task_path(task, TASK_PLAN);
    g_autoptr(json_t) schema = plan_schema();
    g_autoptr(json_t) draft = require_open(task, error) ? yaml_load(text, schema, TASK_PLAN, 1, error) : NULL;
    return draft && could_run(config, task, draft, error) && files_save(path, text, -1, error);
}
