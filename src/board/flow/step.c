/* A workflow's step: its condition, its hand-off, its items, what it does, and its fact. */
#include "board/flow/run.h"

#include "base/phrases.h"
#include "board/blackboard.h"
#include "tools/report.h"

enum {
    MOST_ITEMS = 10000,
    RESULT_TOKENS = 400,
};

static void run_clear(Run *run)
{
    json_decref(run->scope.names);
    json_decref(run->value);
    json_decref(run->trouble);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

/* Facts never change once they are recorded, so the scope shares them. */
static json_t *names_for(const Run *run)
{
    LEDGER_LOCKED(run->job->ledger);
    const Task *task = run->job->ledger->task;
    json_t *names =
        json_pack("{s{ss sO* sO*}}", "instance", "id", task->name, "started",
                  json_object_get(task->opened, "time"), "by", json_object_get(task->opened, "by"));
    const char *name;
    json_t *entry;
    json_object_foreach (run->flow->steps, name, entry)
        json_object_set(names, name, json_null());
    json_object_foreach (blackboard_of(task), name, entry)
        json_object_set(names, json_text(entry, "name"), json_object_get(entry, "value"));
    json_object_update(names, json_object_get(run->job->step->spec, "bound"));
    return names;
}

static char *result_text(const json_t *value)
{
    g_autoptr(json_t) shown = json_copy((json_t *)value);
    json_object_del(shown, "args");
    g_autoptr(GString) lines = g_string_new(json_text(shown, "text"));
    if (!lines->len)
        append_facts(lines, NULL, shown);
    return text_clip(g_strchomp(lines->str), RESULT_TOKENS);
}

/* Takes over `report`. */
static gboolean end_with_value(Run *run, json_t *report, const json_t *value)
{
    const char *id = run->job->step->id;
    json_object_set(report, "value", (json_t *)value);
    json_t *facts = json_object_get(run->flow->steps, id) ? json_pack("{sO}", id, value) : NULL;
    return run_record(run, json_pack("{ss so so*}", "type", "ended", "report", report, "facts", facts));
}

/* What would undo it is recorded with it, so that it is neither lost nor made up later. */
gboolean run_succeed(Run *run, const char *note)
{
    g_autoptr(json_t) masked = vault_mask(run->instance->vault, run->value, run->error);
    if (!masked)
        return FALSE;
    const json_t *tool = flow_entry(run->flow->definition, "tools", json_text(run->definition, "tool"));
    const json_t *compensate =
        json_object_get(run->definition, "compensate") ?: json_object_get(tool, "compensate");
    g_autofree char *text = result_text(masked);
    json_t *report = report_new(REPORT_DONE, text);
    json_set_text(report, "uncertainty", note);
    if (!note && json_is_object(masked) && !json_text(run->job->step->spec, "undoes"))
        json_object_set_new(report, "compensate", json_deep_copy(compensate));
    return end_with_value(run, report, masked);
}

static gboolean run_set(Run *run)
{
    run->value = run_fill(run, json_object_get(run->definition, "set"));
    return run->value && run_checks(run, "result", run->value);
}

static gboolean run_question(Run *run)
{
    g_autoptr(json_t) filled = run_fill(run, json_object_get(run->definition, "ask"));
    g_autofree char *text = filled ? value_text(filled) : NULL;
    const json_t *decision = text ? run_ask(run, "ask", text, NULL) : NULL;
    if (!is_approved(decision))
        return decision && run_fail_with(run, "is_final", "flow.said_no", json_text(decision, "note"));
    run->value = json_pack("{ss ss}", "answer", json_text_or_empty(decision, "note"), "by",
                           json_text_or_empty(decision, "by"));
    return run_checks(run, "result", run->value);
}

static gboolean run_check_alone(Run *run)
{
    run->value = json_pack("{sb}", "passed", TRUE);
    return run_checks(run, NULL, NULL);
}

static gboolean act(Run *run)
{
    static const struct {
        const char *key;
        gboolean (*act)(Run *run);
    } actions[] = {{"tool", run_tool},      {"set", run_set},   {"ask", run_question},
                   {"notify", run_notify},  {"team", run_team}, {"outputs", run_files},
                   {"brief", run_judgement}};
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
        if (json_object_get(run->definition, actions[i].key))
            return actions[i].act(run);
    return run_check_alone(run);
}

static const Step *item_step(const Run *run, gsize number)
{
    LEDGER_LOCKED(run->job->ledger);
    g_autofree char *id = g_strdup_printf("%s.%zu", run->job->step->id, number);
    return task_step(run->job->ledger->task, id);
}

static gboolean add_items(Run *run)
{
    const Step *step = run->job->step;
    g_autoptr(json_t) value = run_value(run, json_text(run->definition, "for_each"));
    g_autoptr(json_t) items =
        json_is_string(value) ? json_loads(json_string_value(value), 0, NULL) : json_incref(value);
    if (!json_is_array(items) || json_array_size(items) > MOST_ITEMS)
        return value && run_fail_with(run, NULL, "flow.not_a_list", NUMBER_TEXT(MOST_ITEMS));
    g_autoptr(json_t) specs = json_array();
    json_each (item, items)
        json_array_append_new(specs,
                              json_pack("{so ss ss* ss s{sO}}", "id",
                                        json_sprintf("%s.%zu", step->id, item_index + 1), "kind", KIND_FLOW,
                                        "role", step_role(step), "of", step->id, "bound", "item", item));
    return run->job->port.add_steps(&run->job->port, specs, run->error);
}

/* The last item is waited for first, so that the step wakes seldom. */
static gboolean run_items(Run *run)
{
    if (!item_step(run, 1) && !add_items(run))
        return FALSE;
    gsize count = 0;
    while (item_step(run, count + 1))
        count++;
    for (gsize number = count; number > 0; number--)
        if (!run_await(run, item_step(run, number)->id))
            return FALSE;
    run->value = json_array();
    for (gsize number = 1; number <= count; number++) {
        const json_t *report = step_report(item_step(run, number));
        if (!json_text_is(report, "status", REPORT_DONE))
            return run_fail_with(run, "is_fatal", "flow.abandoned", NULL);
        json_array_append(run->value, json_object_get(report, "value"));
    }
    return TRUE;
}

static gboolean has_begun(const Run *run)
{
    static const char *const signs[] = {"prepared", "added", "handed", NULL};
    LEDGER_LOCKED(run->job->ledger);
    json_each (event, run->job->step->history)
        if (g_strv_contains(signs, json_text(event, "type")) || json_text_is(event, "key", "ask"))
            return TRUE;
    return FALSE;
}

static gboolean is_abandoned(const Run *run)
{
    LEDGER_LOCKED(run->job->ledger);
    const Step *step = run->job->step;
    return run->instance->failed && !json_text(step->spec, "undoes") && !json_flag(step->spec, "is_notice") &&
           !step_may_have_acted(step);
}

/* The failure that stopped the instance keeps its reason when a retry finds no way forward. */
static gboolean abandon(Run *run)
{
    const Step *step = run->job->step;
    g_autoptr(json_t) report =
        step == run->instance->failed
            ? json_deep_copy(step_report(step))
            : report_new(REPORT_FAILED, phrase_lookup(run->job->desk.language, "flow.abandoned"));
    json_object_del(report, "notifies");
    return job_end(run->job, report, run->error);
}

/* A condition is asked once, since it may depend on the time. Under for_each, it is asked of each item. */
static gboolean carry_out(Run *run)
{
    gboolean spreads = json_text(run->definition, "for_each") && !json_text(run->job->step->spec, "of");
    const char *condition = spreads || has_begun(run) ? NULL : json_text(run->definition, "when");
    gboolean is_wanted = TRUE;
    if (condition && !run_holds(run, condition, &is_wanted))
        return FALSE;
    if (!is_wanted)
        return end_with_value(
            run, json_pack("{ss ss sb}", "status", REPORT_DONE, "result", "", "skipped", TRUE), json_null());
    return run_hand_off(run) && (spreads ? run_items(run) : act(run)) && run_succeed(run, NULL);
}

gboolean step_flow(Job *job, GError **error)
{
    Instance *instance = instance_of(job->ledger, error);
    if (!instance)
        return FALSE;
    const json_t *spec = job->step->spec;
    const json_t *definition =
        json_object_get(spec, "definition")
            ?: json_object_get(instance->flow->steps, json_text(spec, "of") ?: job->step->id);
    GError *failure = NULL;
    g_auto(Run) run = {job, instance, instance->flow, definition, .error = &failure};
    run.scope = (Scope){instance->flow->reference, instance->vault, names_for(&run)};
    if (is_abandoned(&run))
        abandon(&run);
    else if (run_event(&run, "stumbled") || (!carry_out(&run) && run.trouble && !failure))
        run_handle_trouble(&run);
    if (failure)
        g_propagate_error(error, failure);
    return failure == NULL;
}
