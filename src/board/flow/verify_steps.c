/* The steps of a template, and their graph. */
#include "board/flow/verify.h"

#include "base/error.h"
#include "board/blackboard.h"

/* Each name becomes a fact, so `trial` is a task whose blackboard has those that are taken. */
static void verify_identity(const Verifying *verifying, const char *pointer, const char *name, Task *trial)
{
    if (blackboard_find(blackboard_of(trial), name))
        complain(verifying, pointer, _("The name “%s” is taken, or differs too little from another."), name);
    g_autoptr(json_t) event = json_pack("{s{sb}}", "facts", name, TRUE);
    task_apply(trial, event);
}

static gboolean find_way(const json_t *steps, const char *from, const char *goal, json_t *seen, json_t *way)
{
    json_each (required, flow_entry(steps, from, "requires")) {
        const char *name = json_string_value(required);
        if (json_object_get(seen, name))
            continue;
        json_object_set(seen, name, json_true());
        if (g_str_equal(name, goal) || find_way(steps, name, goal, seen, way))
            return json_array_insert(way, 0, required) == 0;
    }
    return FALSE;
}

/* A cycle is told once, at its first step. */
static void verify_order(const Verifying *verifying, const char *pointer, const json_t *step, json_t *told)
{
    const char *name = json_text(step, "step");
    json_each (required, json_object_get(step, "requires"))
        verify_name(verifying, POINTER("%s/requires/%zu", pointer, required_index),
                    _("There is no step “%s”."), json_string_value(required), verifying->steps);
    g_autoptr(json_t) seen = json_object();
    g_autoptr(json_t) way = json_array();
    if (json_has_text(told, name) || !find_way(verifying->steps, name, name, seen, way))
        return;
    g_autofree char *cycle = json_join(way, " → ");
    complain(verifying, POINTER("%s/requires", pointer), _("These steps wait for each other: %s → %s."), name,
             cycle);
    json_array_extend(told, way);
}

static void verify_action(const Verifying *verifying, const char *pointer, const json_t *step)
{
    static const char *const actions[] = {"tool", "set", "ask", "notify", "team", "output", "outputs"};
    int count = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(actions); i++)
        count += json_object_get(step, actions[i]) != NULL;
    if (count > 1 || (count == 0 && !json_object_get(step, "brief") && !json_object_get(step, "check")))
        complain(
            verifying, pointer,
            _("A step does one thing. Give it one of tool, set, ask, notify, team, output and outputs, or "
              "only a brief or a check."));
}

static void verify_agents(const Verifying *verifying, const char *pointer, const json_t *step)
{
    verify_agent_name(verifying, POINTER("%s/agent", pointer), json_text(step, "agent"));
    json_each (member, json_object_get(step, "team"))
        verify_agent_name(verifying, POINTER("%s/team/%zu", pointer, member_index),
                          json_string_value(member));
    const json_t *allowed =
        json_object_get(flow_entry(verifying->definition, "agents", json_text(step, "agent")), "tools");
    if (allowed && json_text(step, "tool") && !json_has_text(allowed, json_text(step, "tool")))
        complain(verifying, POINTER("%s/tool", pointer),
                 _("%s may not use %s. Add it to the agent's “tools”."), json_text(step, "agent"),
                 json_text(step, "tool"));
}

static void verify_checks(const Verifying *verifying, const char *pointer, const json_t *step, json_t *before)
{
    g_autoptr(json_t) visible = json_copy(before);
    json_object_set(visible, json_text(step, "tool") ? "args" : "result", json_true());
    json_each (check, json_object_get(step, "check")) {
        const char *name = json_string_value(check);
        const char *place = POINTER("%s/check/%zu", pointer, check_index);
        if (!verify_name(verifying, place, _("There is no rule “%s”."), name,
                         json_object_get(verifying->definition, "rules")))
            continue;
        const json_t *rule = flow_entry(verifying->definition, "rules", name);
        g_autofree char *expression = rule_expression(rule);
        verify_expression(verifying, POINTER("/rules/%s", name), expression, visible);
        verify_filling(verifying, POINTER("/rules/%s/message", name), json_object_get(rule, "message"),
                       visible);
        verify_filling(verifying, POINTER("/rules/%s/review", name), json_object_get(rule, "review"),
                       visible);
    }
}

static void verify_references(const Verifying *verifying, const char *pointer, const json_t *step)
{
    static const char *const filled[] = {"brief", "set", "ask", "notify", "inputs"};
    g_autoptr(json_t) visible = visible_names("");
    json_object_update_new(visible, flow_ancestors(verifying->steps, json_text(step, "step")));
    verify_expression(verifying, POINTER("%s/for_each", pointer), json_text(step, "for_each"), visible);
    if (json_text(step, "for_each"))
        json_object_set(visible, "item", json_true());
    verify_expression(verifying, POINTER("%s/when", pointer), json_text(step, "when"), visible);
    for (gsize i = 0; i < G_N_ELEMENTS(filled); i++)
        verify_filling(verifying, POINTER("%s/%s", pointer, filled[i]), json_object_get(step, filled[i]),
                       visible);
    json_each (used, json_object_get(step, "uses"))
        verify_expression(verifying, POINTER("%s/uses/%zu", pointer, used_index), json_string_value(used),
                          visible);
    verify_call(verifying, pointer, step, visible, FALSE);
    verify_checks(verifying, pointer, step, visible);
    json_object_update_new(visible, visible_names("args result"));
    verify_call(verifying, POINTER("%s/compensate", pointer), json_object_get(step, "compensate"), visible,
                TRUE);
}

void verify_steps(const Verifying *verifying)
{
    g_autoptr(Task) trial = task_new("", "");
    g_autoptr(json_t) reserved =
        json_pack("{so}", "facts", visible_names("item args result found env tool cadre"));
    task_apply(trial, reserved);
    g_autoptr(json_t) told = json_array();
    json_each (step, json_object_get(verifying->definition, "steps")) {
        const char *pointer = POINTER("/steps/%zu", step_index);
        verify_identity(verifying, pointer, json_text(step, "step"), trial);
        verify_order(verifying, pointer, step, told);
        verify_action(verifying, pointer, step);
        verify_agents(verifying, pointer, step);
        verify_references(verifying, pointer, step);
    }
}
