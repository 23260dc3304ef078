/* What the stages of a step have in common. */
#include "board/flow/run.h"

#include "base/phrases.h"

gboolean run_fail(Run *run, const char *flag, const char *text)
{
    json_t *trouble = json_object();
    json_set_text(trouble, "text", text);
    json_object_set_new(trouble, flag, json_true());
    json_decref(run->trouble);
    run->trouble = trouble;
    return FALSE;
}

gboolean run_fail_with(Run *run, const char *flag, const char *name, const char *detail)
{
    g_autofree char *text = g_strstrip(phrase(run->job->desk.language, name, "detail", detail, NULL));
    return run_fail(run, flag, text);
}

json_t *run_fill(Run *run, const json_t *value)
{
    if (!value)
        return json_object();
    g_autoptr(GError) mistake = NULL;
    json_t *filled = expression_fill(&run->scope, value, &mistake);
    if (!filled)
        run_fail(run, NULL, mistake->message);
    return filled;
}

json_t *run_value(Run *run, const char *expression)
{
    g_autoptr(GError) mistake = NULL;
    json_t *value = expression_value(&run->scope, expression, &mistake);
    if (!value)
        run_fail(run, NULL, mistake->message);
    return value;
}

gboolean run_holds(Run *run, const char *expression, gboolean *holds)
{
    g_autoptr(GError) mistake = NULL;
    return expression_holds(&run->scope, expression, holds, &mistake) ||
           run_fail(run, NULL, mistake->message);
}

gboolean run_record(Run *run, json_t *event)
{
    g_autoptr(json_t) owned = event;
    return run->job->port.record(&run->job->port, owned, run->error);
}

json_t *run_event(const Run *run, const char *type)
{
    LEDGER_LOCKED(run->job->ledger);
    const json_t *events = run->job->step->events;
    for (gsize i = json_array_size(events); i > 0; i--)
        if (json_text_is(json_array_get(events, i - 1), "type", type))
            return json_array_get(events, i - 1);
    return NULL;
}

gboolean run_pause(Run *run, const char *key, gint64 ms)
{
    Wait outcome;
    return job_wait(run->job, key, NULL, ms, &outcome, run->error) && outcome != WAIT_GOES_ON;
}

const Step *run_await(Run *run, const char *id)
{
    LEDGER_LOCKED(run->job->ledger);
    Wait outcome;
    gboolean has_ended = job_wait(run->job, id, id, -1, &outcome, run->error) && outcome == WAIT_SIGNALLED;
    return has_ended ? task_step(run->job->ledger->task, id) : NULL;
}

const Step *run_helper(Run *run, const char *label, int number, json_t *spec)
{
    Job *job = run->job;
    g_autofree char *id = g_strdup_printf("%s.%s-%d-%d", job->step->id, label, job->step->attempt, number);
    json_set_text(spec, "id", id);
    g_autoptr(json_t) steps = json_pack("[o]", spec);
    LEDGER_LOCKED(job->ledger);
    return task_step(job->ledger->task, id) || job->port.add_steps(&job->port, steps, run->error)
               ? run_await(run, id)
               : NULL;
}

const json_t *run_ask(Run *run, const char *key, const char *text, const json_t *arguments)
{
    g_autofree char *shown =
        arguments ? json_dumps(arguments, JSON_INDENT(2) | JSON_REAL_PRECISION(15)) : NULL;
    g_autofree char *whole = g_strjoin("\n\n", text, json_object_size(arguments) ? shown : NULL, NULL);
    g_autoptr(json_t) question =
        json_pack("{ss ss ss sO*}", "key", key, "kind", arguments ? QUESTION_ACTION : QUESTION_HELP, "text",
                  whole, "arguments", arguments);
    g_autoptr(json_t) decision = NULL; /* the task keeps it too */
    return run->job->port.put(&run->job->port, question, &decision, run->error) ? decision : NULL;
}

gboolean is_approved(const json_t *decision)
{
    return json_text_is(decision, "verdict", VERDICT_APPROVED);
}

json_t *run_ancestors(const Run *run)
{
    const Step *step = run->job->step;
    return flow_ancestors(run->flow->steps, json_text(step->spec, "of") ?: step->id);
}
