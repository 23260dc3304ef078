/* The way of a workflow's instance: its state, and what the scheduler and the gate ask of it. */
#include "board/flow/reveal.h"
#include "board/flow/run.h"

#include "base/error.h"
#include "base/phrases.h"
#include "board/blackboard.h"
#include "board/board_private.h"

static gpointer instance_new(void)
{
    return g_memdup2(&(Instance){.handed = json_array(), .untold = json_object()}, sizeof(Instance));
}

static void instance_free(gpointer data)
{
    Instance *instance = data;
    g_clear_pointer(&instance->vault, vault_close);
    json_decref(instance->handed);
    json_decref(instance->untold);
    g_free(instance);
}

static Instance *state_of(const Task *task)
{
    return task_state(task, &flow_way);
}

static Vault *vault_of(Ledger *ledger, GError **error)
{
    LEDGER_LOCKED(ledger);
    const Task *task = ledger->task;
    Instance *instance = state_of(task);
    if (!instance->vault)
        instance->vault = vault_open(ledger->board->config->workspace, task->name,
                                     json_object_get(task->opened, "mask"), error);
    return instance->vault;
}

Instance *instance_of(Ledger *ledger, GError **error)
{
    LEDGER_LOCKED(ledger);
    Instance *instance = state_of(ledger->task);
    if (!instance->flow)
        instance->flow =
            flow_version(ledger->board->config, json_text_or_empty(ledger->task->opened, "template"), error);
    return instance->flow && vault_of(ledger, error) ? instance : NULL;
}

static void on_ended(Task *task, Step *step, G_GNUC_UNUSED json_t *event)
{
    if (step->state == STEP_FAILED && step_is(step, KIND_FLOW) && !state_of(task)->failed)
        state_of(task)->failed = step;
}

static void on_retried(Task *task, G_GNUC_UNUSED json_t *event)
{
    if (!state_of(task)->is_undone)
        state_of(task)->failed = NULL;
}

static void on_added(Task *task, json_t *event)
{
    json_each (spec, json_object_get(event, "steps")) {
        state_of(task)->is_undone |= json_text(spec, "undoes") != NULL;
        json_object_del(state_of(task)->untold, json_text(spec, "tells_of"));
    }
}

static void on_asked(Task *task, Step *step, json_t *event)
{
    if (!json_flag(step->spec, "is_notice"))
        json_object_set(state_of(task)->untold, json_text(event, "id"), event);
}

static void on_decided(Task *task, json_t *event)
{
    json_object_del(state_of(task)->untold, json_text(event, "id"));
}

static void on_handed(Task *task, json_t *event)
{
    json_array_append(state_of(task)->handed, event);
}

json_t *plain_filling(const char *text)
{
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "${", "$${", 0);
    return json_string(escaped->str);
}

json_t *notice_step(const char *id, const char *text)
{
    return json_pack("{ss ss sb s{so ss}}", "id", id, "kind", KIND_FLOW, "is_notice", TRUE, "definition",
                     "notify", plain_filling(text), "on_fail", "continue");
}

/* Whatever waits for a person is also sent to the template's webhooks. */
static gboolean tell_of_questions(Ledger *ledger, GError **error)
{
    const Instance *instance = instance_of(ledger, error);
    if (!instance || !json_object_size(instance->untold) ||
        !json_object_get(instance->flow->definition, "notify"))
        return instance != NULL;
    json_t *steps = json_array();
    const char *id;
    json_t *question;
    json_object_foreach (instance->untold, id, question) {
        g_autofree char *name = g_strconcat("cadre.notice", strrchr(id, '.'), NULL);
        g_autofree char *text =
            phrase(language_from_code(json_text(ledger->task->opened, "language")), "flow.notice_question",
                   "id", id, "text", json_text(question, "text"), NULL);
        json_t *step = notice_step(name, text);
        json_set_text(step, "tells_of", id);
        json_array_append_new(steps, step);
    }
    return ledger_record(ledger, json_pack("{ss so}", "type", "added", "steps", steps), error);
}

static const Role *find_role(Ledger *ledger, const Step *step, GError **error)
{
    const Instance *instance = instance_of(ledger, error);
    return instance ? flow_role(ledger->board->config, instance->flow, step_role(step), error) : NULL;
}

static json_t *mask_event(Ledger *ledger, const json_t *event, GError **error)
{
    Vault *vault = vault_of(ledger, error);
    return vault ? vault_mask_event(vault, event, error) : NULL;
}

/* A form is checked against real values, and its answer is masked again as it is recorded. */
static json_t *restore(Port *port, const Tool *tool, const json_t *arguments, GError **error)
{
    Job *job = (Job *)port;
    const Instance *instance = instance_of(job->ledger, error);
    if (!instance)
        return NULL;
    g_autoptr(json_t) nothing = json_array();
    const json_t *allowed = flow_entry(instance->flow->definition, "reveal", tool->name) ?: nothing;
    g_autoptr(json_t) restored =
        vault_restore(instance->vault, arguments, step_is(job->step, KIND_THINK) ? NULL : allowed);
    g_autofree char *left =
        tool->effect == EFFECT_OUTSIDE ? vault_find_placeholder(instance->vault, restored) : NULL;
    if (!left)
        return g_steal_pointer(&restored);
    g_autofree char *why =
        phrase(job->desk.language, "flow.placeholder", "tool", tool->name, "placeholder", left, NULL);
    fail(error, CADRE_ERROR_INPUT, "%s", why);
    return NULL;
}

static void prepare(Job *job)
{
    job->port.restore = restore;
}

static void add_to_view(const Task *task, json_t *view)
{
    json_object_set(view, "workflow", json_object_get(task->opened, "workflow"));
    json_object_set(view, "version", json_object_get(task->opened, "version"));
    json_object_set_new(view, "facts", blackboard_values(blackboard_of(task)));
    json_set_text(view, "result", "");
    json_each (spec, json_object_get(task->opened, "steps")) {
        const char *result = json_text(step_report(task_step(task, json_text(spec, "id"))), "result");
        if (!text_is_blank(result))
            json_set_text(view, "result", result);
    }
}

void instance_reveal(const Config *config, json_t *question, const char *approver)
{
    g_autofree char *masked = vault_find_placeholder(NULL, question);
    g_autoptr(Task) task =
        masked ? task_load(config->workspace, json_text(question, "task"), NULL, NULL) : NULL;
    const Flow *flow = task && task->way == &flow_way
                           ? flow_version(config, json_text_or_empty(task->opened, "template"), NULL)
                           : NULL;
    g_autoptr(Vault) vault = flow ? vault_open(config->workspace, task->name, NULL, NULL) : NULL;
    if (!vault)
        return;
    g_autoptr(json_t) allowed = json_array();
    json_array_extend(allowed, (json_t *)flow_entry(flow->definition, "approvers", "*"));
    json_array_extend(allowed, (json_t *)flow_entry(flow->definition, "approvers", approver));
    json_object_update_new(question, vault_restore(vault, question, allowed));
}

static const Kind kinds[] = {
    {KIND_FLOW, step_flow, .is_prompt = TRUE, .is_bare = TRUE},
    {KIND_THINK, step_think, .is_bare = TRUE},
    {KIND_REPLAY, step_replay, .is_prompt = TRUE},
    {0},
};

static const Fold folds[] = {
    {"ended", .on_step = on_ended},
    {"retried", .on_task = on_retried},
    {"added", .on_task = on_added},
    {"asked", .on_step = on_asked},
    {"decided", .on_task = on_decided},
    {"handed", .on_task = on_handed},
    {0},
};

static const Offer requests[] = {{"workflow", request_workflow}, {0}};

const Way flow_way = {
    WAY_FLOW,
    kinds,
    folds,
    requests,
    instance_new,
    instance_free,
    .advance = tell_of_questions,
    .conclude = instance_conclude,
    .role = find_role,
    .view = add_to_view,
    .filter = mask_event,
    .prepare = prepare,
};
