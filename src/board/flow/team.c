/* Hand-offs between roles, and the coordinator that chooses them. */
#include "board/flow/run.h"

#include "base/hash.h"
#include "base/phrases.h"
#include "tools/forms/filling.h"
#include "tools/report.h"

#define DONE "done"

enum {
    DEFAULT_HAND_OFFS = 20,
    CIRCLE_STEPS = 3,
};

static char *work_of(const json_t *definition)
{
    g_autoptr(json_t) work = json_copy((json_t *)definition);
    json_object_del(work, "step");
    json_object_del(work, "requires");
    g_autofree char *text = json_dumps(work, JSON_SORT_KEYS);
    g_autofree char *folded = g_utf8_casefold(text, -1);
    return hash_text(folded);
}

static gboolean has_been_handed(const Run *run)
{
    json_each (event, run->job->step->history)
        if (json_text_is(event, "type", "handed"))
            return TRUE;
    return FALSE;
}

static gboolean is_circling(const json_t *handed, const char *role, const char *work)
{
    for (gsize i = json_array_size(handed); i > 0 && i + CIRCLE_STEPS > json_array_size(handed); i--)
        if (json_text_is(json_array_get(handed, i - 1), "role", role) &&
            json_text_is(json_array_get(handed, i - 1), "work", work))
            return TRUE;
    return FALSE;
}

static gboolean is_allowed(Run *run, const char *name, gint64 most)
{
    g_autofree char *text = phrase(run->job->desk.language, name, "role", run->job->role->name, "step",
                                   run->job->step->id, "most", NUMBER_TEXT(most), NULL);
    const json_t *decision = run_ask(run, name, text, NULL);
    return is_approved(decision) ||
           (decision && run_fail_with(run, "is_fatal", "flow.said_no", json_text(decision, "note")));
}

/* An item and an undoing are no hand-offs, and neither is a role going on with its own next step. Each
 * approval allows as many again. */
gboolean run_hand_off(Run *run)
{
    const Step *step = run->job->step;
    gboolean is_chosen = json_flag(step->spec, "is_chosen");
    LEDGER_LOCKED(run->job->ledger);
    if (!step_role(step) || (json_object_get(step->spec, "bound") && !is_chosen) || has_been_handed(run))
        return TRUE;
    const json_t *handed = run->instance->handed;
    const json_t *last = json_array_get(handed, json_array_size(handed) - 1);
    gboolean counts = is_chosen || !json_text_is(last, "role", step_role(step));
    gint64 most = json_int(run->flow->definition, "max_handoffs") ?: DEFAULT_HAND_OFFS;
    gint64 count = json_int(last, "count");
    g_autofree char *work = work_of(run->definition);
    return (!counts || count == 0 || count % most || is_allowed(run, "flow.ask_hand_offs", most)) &&
           (!is_circling(handed, step_role(step), work) || is_allowed(run, "flow.ask_circle", 0)) &&
           run_record(run, json_pack("{ss ss sI}", "type", "handed", "work", work, "count",
                                     (json_int_t)count + counts));
}

/* A member with tools is offered once for each, as "member/tool". */
static json_t *list_choices(const Run *run, GString *text)
{
    json_t *choices = json_array();
    json_each (name, json_object_get(run->definition, "team")) {
        const json_t *agent = flow_entry(run->flow->definition, "agents", json_string_value(name));
        const json_t *tools = json_object_get(agent, "tools");
        for (gsize i = 0; i < MAX(json_array_size(tools), 1); i++) {
            const char *tool = json_string_value(json_array_get(tools, i));
            g_autofree char *choice = g_strjoin("/", json_string_value(name), tool, NULL);
            const char *about = json_text(flow_entry(run->flow->definition, "tools", tool), "description");
            g_string_append_printf(text, "- %s: %s\n", choice, about ?: json_text_or_empty(agent, "prompt"));
            json_append_text(choices, choice);
        }
    }
    json_append_text(choices, DONE);
    return choices;
}

/* Its id holds no attempt, so that work which is done is never done again. */
static const Step *hand_to(Run *run, int number, const json_t *choice)
{
    Job *job = run->job;
    g_autofree char *id = g_strdup_printf("%s.work-%d", job->step->id, number);
    g_auto(GStrv) parts = g_strsplit(json_text_or_empty(choice, "next"), "/", 2);
    LEDGER_LOCKED(job->ledger);
    if (!choice)
        return task_step(job->ledger->task, id);
    g_autoptr(json_t) steps = json_pack(
        "[{ss ss ss ss ss sb sO* s{ss ss* so ss}}]", "id", id, "kind", KIND_FLOW, "role", parts[0], "brief",
        json_text(choice, "work"), "of", json_text(job->step->spec, "of") ?: job->step->id, "is_chosen", TRUE,
        "bound", json_object_get(job->step->spec, "bound"), "definition", "agent", parts[0], "tool", parts[1],
        "brief", plain_filling(json_text(choice, "work")), "on_fail", "continue");
    return job->port.add_steps(&job->port, steps, run->error) ? task_step(job->ledger->task, id) : NULL;
}

static const json_t *choose(Run *run, int number, const char *brief, const char *so_far)
{
    g_autoptr(GString) members = g_string_new(NULL);
    json_t *choices = list_choices(run, members);
    g_autoptr(json_t) schema = filling_object(
        json_pack("{s{so} s{ss si}}", "next", "enum", choices, "work", "type", "string", "maxLength", 600));
    g_autofree char *question =
        phrase(run->job->desk.language, "flow.coordinate", "brief", brief, "members", members->str, "so_far",
               *so_far ? so_far : phrase_lookup(run->job->desk.language, "flow.nothing_yet"), NULL);
    const json_t *choice =
        run_think(run, &(Asking){"choice", number,
                                 json_text(run->definition, "agent") ?: run->job->desk.config->default_role,
                                 question, schema});
    if (!is_uncertain(run, choice))
        return choice;
    g_autofree char *key = g_strdup_printf("choice %d", number);
    g_autofree char *text = phrase(run->job->desk.language, "flow.ask_choice", "next",
                                   json_text(choice, "next"), "work", json_text(choice, "work"), NULL);
    const json_t *decision = run_ask(run, key, text, NULL);
    return is_approved(decision) ||
                   (decision && run_fail_with(run, "is_final", "flow.said_no", json_text(decision, "note")))
               ? choice
               : NULL;
}

gboolean run_team(Run *run)
{
    g_autoptr(json_t) brief = run_fill(run, json_object_get(run->definition, "brief"));
    g_autoptr(GString) so_far = g_string_new(NULL);
    g_autoptr(json_t) results = json_array();
    for (int number = 1; brief; number++) {
        const Step *step = hand_to(run, number, NULL);
        const json_t *choice = step ? NULL : choose(run, number, json_string_value(brief), so_far->str);
        if (json_text_is(choice, "next", DONE)) {
            run->value = json_pack("{ss sO}", "text", json_text(choice, "work"), "results", results);
            return run_checks(run, "result", run->value);
        }
        if (!(step || (choice && (step = hand_to(run, number, choice)))) || !run_await(run, step->id))
            return FALSE;
        if (step->state == STEP_FAILED)
            return run_fail_with(run, "is_fatal", "flow.abandoned", NULL);
        json_array_append(results, json_object_get(step_report(step), "value"));
        g_string_append_printf(so_far, "%d. %s: %s\n%s\n", number, step_role(step),
                               json_text(step->spec, "brief"), json_text(step_report(step), "result"));
    }
    return FALSE;
}
