/* The three layers against invention. A draft must fit its schema, which the gate sees to; then the
 * template's rules; then a reviewing model. What fails goes back to be made again, and what is uncertain to a
 * person. */
#include "board/flow/run.h"

#include "base/phrases.h"
#include "base/schema.h"
#include "tools/forms/filling.h"

/* The checking of one draft. */
typedef struct {
    Run *run;
    json_t *value; /* may be NULL */
    int round;
    json_t *problems; /* texts */
} Checking;

static void add_problem(const Checking *checking, const char *name, const json_t *rule)
{
    g_autoptr(json_t) message = run_fill(checking->run, json_object_get(rule, "message"));
    g_autofree char *expression = rule_expression(rule);
    g_autofree char *text = phrase(checking->run->job->desk.language, "flow.broken_rule", "rule", name, "why",
                                   json_string_value(message) ?: expression, NULL);
    g_clear_pointer(&checking->run->trouble,
                    json_decref); /* a message that cannot be filled hides no failure */
    json_append_text(checking->problems, text);
}

static gboolean check_by_code(const Checking *checking, const char *name, const json_t *rule)
{
    g_autofree char *expression = rule_expression(rule);
    gboolean holds = TRUE;
    if (expression && !run_holds(checking->run, expression, &holds))
        return FALSE;
    if (!holds)
        add_problem(checking, name, rule);
    return TRUE;
}

static json_t *verdict_schema(const char *verdict)
{
    return filling_object(json_pack("{s{ss si} s{ss}}", "reason", "type", "string", "maxLength", 300, verdict,
                                    "type", "boolean"));
}

/* Sets *is_yes from the model's verdict or, where it is uncertain, from a person's. */
static const char *get_verdict(Run *run, Asking asking, const char *verdict, gboolean *is_yes)
{
    g_autoptr(json_t) schema = verdict_schema(verdict);
    asking.schema = schema;
    const json_t *answer = run_think(run, &asking);
    *is_yes = json_flag(answer, verdict);
    if (!is_uncertain(run, answer))
        return json_text(answer, "reason");
    g_autofree char *key = g_strdup_printf("%s %d", asking.label, asking.number);
    g_autofree char *text = phrase(run->job->desk.language, "flow.ask_verdict", "role", asking.role,
                                   "question", asking.question, "reason", json_text(answer, "reason"), NULL);
    const json_t *decision = run_ask(run, key, text, NULL);
    *is_yes = is_approved(decision);
    if (decision && !*is_yes)
        run_fail_with(run, "is_final", "flow.said_no", json_text(decision, "note"));
    return *is_yes ? json_text_or_empty(decision, "note") : NULL;
}

static gboolean check_by_review(const Checking *checking, const char *name, const json_t *rule, gsize index)
{
    Run *run = checking->run;
    g_autoptr(json_t) asked = run_fill(run, json_object_get(rule, "review"));
    if (!asked)
        return FALSE;
    g_autoptr(GString) work = g_string_new(NULL);
    append_facts(work, NULL, checking->value ?: json_null());
    g_autofree char *question =
        phrase(run->job->desk.language, work->len ? "flow.review_work" : "flow.review", "work", work->str,
               "question", json_string_value(asked), NULL);
    const char *role = json_text(rule, "by") ?: checking->value ? NULL : json_text(run->definition, "agent");
    g_autofree char *label = g_strdup_printf("review%zu", index + 1);
    gboolean passed;
    const char *reason = get_verdict(
        run, (Asking){label, checking->round, role ?: "reviewer", question, NULL}, "passed", &passed);
    g_autofree char *text =
        phrase(run->job->desk.language, "flow.broken_rule", "rule", name, "why", reason, NULL);
    json_append_text(checking->problems, passed ? NULL : text);
    return reason != NULL;
}

/* What is wrong, owned by the caller and empty if nothing is. No tokens are spent on what code has refused.
 */
static char *problems_with(Run *run, const char *name, json_t *value, int round, gboolean reviews)
{
    g_autoptr(json_t) problems = json_array();
    Checking checking = {run, value, round, problems};
    json_object_set(run->scope.names, name, value);
    const json_t *checks = json_object_get(run->definition, "check");
    json_each (check, checks)
        if (!check_by_code(&checking, json_string_value(check),
                           flow_entry(run->flow->definition, "rules", json_string_value(check))))
            return NULL;
    json_each (check, reviews ? checks : NULL) {
        const json_t *rule = flow_entry(run->flow->definition, "rules", json_string_value(check));
        if (!json_array_size(problems) && json_text(rule, "review") &&
            !check_by_review(&checking, json_string_value(check), rule, check_index))
            return NULL;
    }
    return json_join(problems, "\n");
}

static gboolean fail_with_value(Run *run, const char *problems, json_t *value)
{
    run_fail(run, value ? NULL : "may_overrule", problems);
    if (json_text(run->definition, "tool") || json_text(run->definition, "brief"))
        json_object_set(run->trouble, "arguments", value);
    return FALSE;
}

/* What a person wrote is held to the rules, but not to a model's opinion. */
gboolean run_checks(Run *run, const char *name, json_t *value)
{
    g_autofree char *problems =
        problems_with(run, name, value, 0, !json_flag(run->job->step->again, "is_edited"));
    return problems && (!*problems || fail_with_value(run, problems, value));
}

static gboolean fits(Run *run, const json_t *schema, json_t *value)
{
    g_autoptr(json_t) real = vault_restore(run->instance->vault, value, NULL);
    g_autoptr(GError) mistake = NULL;
    return schema_validate(schema, real, NULL, &mistake) || fail_with_value(run, mistake->message, value);
}

static json_t *missing_part(const json_t *schema, const json_t *given)
{
    json_t *part = json_pack("{ss s{} s[] sb sO*}", "type", "object", "properties", "required",
                             "additionalProperties", FALSE, "$defs", json_object_get(schema, "$defs"));
    const char *name;
    json_t *field;
    json_object_foreach (json_object_get(schema, "properties"), name, field) {
        if (json_object_get(given, name))
            continue;
        json_object_set(json_object_get(part, "properties"), name, field);
        if (json_has_text(json_object_get(schema, "required"), name))
            json_append_text(json_object_get(part, "required"), name);
    }
    return part;
}

static json_t *ask_about_draft(Run *run, const char *name, const json_t *schema, json_t *draft)
{
    g_autofree char *text =
        phrase(run->job->desk.language, "flow.ask_uncertain", "step", run->job->step->id, NULL);
    const json_t *decision = run_ask(run, "uncertain", text, draft);
    if (decision && !is_approved(decision))
        run_fail_with(run, "is_final", "flow.said_no", json_text(decision, "note"));
    if (!is_approved(decision))
        return NULL;
    g_autoptr(json_t) value = schema_normalise(schema, json_object_get(decision, "arguments") ?: draft);
    g_autofree char *problems = fits(run, schema, value) ? problems_with(run, name, value, 0, FALSE) : NULL;
    return problems && (!*problems || fail_with_value(run, problems, value)) ? g_steal_pointer(&value) : NULL;
}

static char *with_feedback(const Run *run, const char *brief, const json_t *draft, const char *problems)
{
    g_autofree char *shown = draft ? json_to_text(draft) : NULL;
    return problems ? phrase(run->job->desk.language, "flow.again", "brief", brief, "draft", shown,
                             "problems", problems, NULL)
                    : g_strdup(brief);
}

json_t *draft_and_check(Run *run, const char *name, const json_t *schema, const json_t *given,
                        const char *brief)
{
    g_autoptr(json_t) part = missing_part(schema, given);
    g_autofree char *question = with_feedback(run, brief, NULL, json_text(run->job->step->again, "feedback"));
    for (int round = 1;; round++) {
        const json_t *answer =
            run_think(run, &(Asking){"draft", round, json_text(run->definition, "agent") ?: "executor",
                                     question, part});
        if (!answer)
            return NULL;
        g_autoptr(json_t) own = json_deep_copy(answer);
        json_object_del(own, "uncertainty");
        g_autoptr(json_t) draft = json_deep_copy(given) ?: json_object();
        json_object_update(draft, own);
        if (is_uncertain(run, answer))
            return ask_about_draft(run, name, schema, draft);
        g_autofree char *problems = problems_with(run, name, draft, round, TRUE);
        if (!problems || !*problems)
            return problems ? g_steal_pointer(&draft) : NULL;
        if (round > run->job->desk.config->review_rounds && !fail_with_value(run, problems, draft))
            return NULL;
        g_free(question);
        question = with_feedback(run, brief, own, problems);
    }
}

static gboolean run_verdict(Run *run, const char *question, const char *verdict)
{
    gboolean is_yes;
    const char *reason = get_verdict(
        run, (Asking){"verdict", 1, json_text(run->definition, "agent"), question, NULL}, verdict, &is_yes);
    run->value = json_pack("{sb ss*}", verdict, is_yes, "reason", reason);
    return reason && (is_yes || run_fail_with(run, "may_overrule", "flow.ruled_out", reason));
}

gboolean run_judgement(Run *run)
{
    g_autoptr(json_t) brief = run_fill(run, json_object_get(run->definition, "brief"));
    g_autofree char *question = brief ? value_text(brief) : NULL;
    const json_t *agent = flow_entry(run->flow->definition, "agents", json_text(run->definition, "agent"));
    const json_t *output = json_object_get(run->definition, "output");
    gboolean is_expert = json_text_is(agent, "type", "expert");
    if (!question)
        return FALSE;
    if (!output && (is_expert || json_text_is(agent, "type", "reviewer") ||
                    json_text_is(run->definition, "agent", "reviewer")))
        return run_checks(run, NULL, NULL) && run_verdict(run, question, is_expert ? "allowed" : "passed");
    g_autoptr(json_t) schema =
        filling_object(json_deep_copy(output) ?: json_pack("{s{ss}}", "text", "type", "string"));
    const json_t *edited = json_object_get(run->job->step->again, "given");
    run->value =
        edited ? schema_normalise(schema, edited) : draft_and_check(run, "result", schema, NULL, question);
    return run->value &&
           (!edited || (fits(run, schema, run->value) && run_checks(run, "result", run->value)));
}
