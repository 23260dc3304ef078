/* What follows a step's trouble. Nothing is repeated, undone or passed over by itself while a call's outcome
 * is unknown, unless the tool is idempotent. A new attempt keeps the idempotency key. */
#include "board/flow/run.h"

#include "base/phrases.h"
#include "tools/declared/declared.h"
#include "tools/report.h"

enum {
    DEFAULT_RETRIES = 3,
    FIRST_PAUSE_MS = 1000,
    LONGEST_DOUBLING = 8,
};

static gboolean did_nothing(const json_t *result)
{
    return json_text_is(result, "status", RESULT_FAILED) && !json_flag(result, "refused") &&
           !json_text_is(json_object_get(result, "data"), "failure", FAILURE_UNSURE);
}

/* The system's own no settles all the calls before it, and so does a person's. */
gboolean step_may_have_acted(const Step *step)
{
    gsize settled = 0;
    int open = 0;
    json_each (event, step->history) {
        if (json_flag(event, "is_denied") || json_flag(json_object_get(event, "report"), "is_settled")) {
            settled = event_index;
            open = 0;
        }
        open += json_text_is(event, "type", "call") && json_text_is(event, "key", MAIN_CALL) &&
                json_text(event, "level") && !json_text_is(event, "level", "read");
    }
    g_autoptr(json_t) results = open ? results_of(step->history, settled, MAIN_CALL) : NULL;
    json_each (result, results)
        open -= did_nothing(result);
    return open > 0;
}

static gboolean on_fail_is(const Run *run, const char *what)
{
    return g_str_equal(json_text(run->definition, "on_fail") ?: "notify_human", what);
}

/* Arguments that have gone out stay as they were, since they share a key. A refused draft is made again. */
static gboolean try_again(Run *run, const json_t *edited, gint64 tries, gboolean is_unsure)
{
    const json_t *trouble = run->trouble;
    gboolean has_gone_out = run_event(run, "call") && (is_unsure || json_flag(trouble, "is_unsent") ||
                                                       !json_flag(trouble, "is_drafted"));
    const json_t *given = edited ?: has_gone_out ? json_object_get(trouble, "arguments") : NULL;
    g_autoptr(json_t) report = report_new(REPORT_FAILED, json_text(trouble, "text"));
    json_t *again = json_pack("{sO* sI ss sb}", "given", given, "tries", (json_int_t)tries, "feedback",
                              json_text(trouble, "text"), "is_edited", edited != NULL);
    return job_again(run->job, report, again, FALSE, run->error);
}

static gboolean give_up(Run *run, const char *note)
{
    g_autofree char *why = g_strstrip(g_strjoin(" ", json_text(run->trouble, "text"), note, NULL));
    if (on_fail_is(run, "continue") && !json_flag(run->trouble, "is_fatal")) {
        g_autofree char *told = phrase(run->job->desk.language, "board.step_failed", "step",
                                       run->job->step->id, "why", why, NULL);
        json_decref(run->value);
        run->value = json_pack("{ss}", "failed", why);
        return run_succeed(run, told);
    }
    g_autoptr(json_t) report = report_new(REPORT_FAILED, why);
    json_object_update_new(
        report, json_pack("{sb sb}", "is_settled", TRUE, "notifies", on_fail_is(run, "reject_and_notify")));
    return job_end(run->job, report, run->error);
}

static const json_t *ask_about(Run *run, const char *name, const json_t *arguments)
{
    g_autofree char *text = phrase(run->job->desk.language, name, "step", run->job->step->id, "why",
                                   json_text(run->trouble, "text"), NULL);
    return run_ask(run, name, text, arguments);
}

static gboolean succeed_with(Run *run, const json_t *value)
{
    json_decref(run->value);
    run->value = json_deep_copy(value);
    if (json_text(run->definition, "tool"))
        json_object_set(run->value, "args", json_object_get(run->trouble, "arguments"));
    return run_succeed(run, NULL);
}

/* The gate may have asked the first question already. */
static gboolean settle_outcome(Run *run)
{
    if (!json_flag(run->trouble, "is_final")) {
        const json_t *again = ask_about(run, "flow.ask_unsure", NULL);
        if (!again || is_approved(again))
            return again && try_again(run, NULL, 0, TRUE);
    }
    g_autoptr(json_t) reply = json_deep_copy(json_object_get(run->trouble, "reply")) ?: json_object();
    const json_t *outcome = ask_about(run, "flow.ask_outcome", reply);
    if (!is_approved(outcome))
        return outcome && give_up(run, json_text(outcome, "note"));
    const json_t *edited = json_object_get(outcome, "arguments");
    return succeed_with(run, json_is_object(edited) ? edited : reply);
}

static gboolean call_person(Run *run)
{
    gboolean may_overrule = json_flag(run->trouble, "may_overrule");
    const json_t *decision = ask_about(run, may_overrule ? "flow.ask_overrule" : "flow.ask_retry",
                                       json_object_get(run->trouble, "arguments"));
    if (!is_approved(decision))
        return decision && give_up(run, json_text(decision, "note"));
    g_autoptr(json_t) passed =
        json_pack("{sb sb ss}", "passed", TRUE, "allowed", TRUE, "by", json_text_or_empty(decision, "by"));
    return may_overrule ? succeed_with(run, passed)
                        : try_again(run, json_object_get(decision, "arguments"), 0, FALSE);
}

/* A repeatable call has had its second try at the gate. A write that the system took but did not confirm may
 * still have had an effect, so only a person sends it again. */
static gint64 retries_allowed(const Run *run, gboolean is_unsure)
{
    gboolean is_repeatable = json_flag(run->trouble, "is_repeatable");
    gboolean was_taken = is_unsure || json_flag(run->trouble, "is_denied");
    if (json_flag(run->trouble, "is_final") || (was_taken && !is_repeatable))
        return 0;
    if (on_fail_is(run, "retry"))
        return json_int(run->definition, "retries") ?: DEFAULT_RETRIES;
    return json_flag(run->trouble, "is_unsent") && !is_repeatable;
}

static gboolean take_trouble(Run *run, gboolean *is_unsure)
{
    json_set_text(run->trouble, "type", "stumbled");
    if (run->trouble && !run_record(run, g_steal_pointer(&run->trouble)))
        return FALSE;
    LEDGER_LOCKED(run->job->ledger);
    run->trouble = json_incref(run_event(run, "stumbled"));
    *is_unsure = step_may_have_acted(run->job->step);
    return TRUE;
}

gboolean run_handle_trouble(Run *run)
{
    gboolean is_unsure;
    if (!take_trouble(run, &is_unsure))
        return FALSE;
    gint64 tries = json_int(run->job->step->again, "tries");
    if (json_flag(run->trouble, "is_fatal") && !is_unsure)
        return give_up(run, NULL);
    if (tries < retries_allowed(run, is_unsure))
        return run_pause(run, "retry", (gint64)FIRST_PAUSE_MS << MIN(tries, LONGEST_DOUBLING)) &&
               try_again(run, NULL, tries + 1, is_unsure);
    if (is_unsure)
        return settle_outcome(run);
    gboolean asks =
        !json_flag(run->trouble, "is_final") && (on_fail_is(run, "notify_human") || on_fail_is(run, "retry"));
    return asks ? call_person(run) : give_up(run, NULL);
}
