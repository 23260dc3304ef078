#include "board/budget.h"

#include "base/error.h"
#include "base/json_path.h"
#include "base/phrases.h"
#include "board/chat/handoff.h"

typedef struct {
    const char *key;     /* under [budget] */
    const char *own_key; /* in a task's "budget"; NULL for a day's limit */
    gboolean is_money;
} Limit;

static const Limit limits[] = {
    {"task_tokens", "tokens", FALSE},
    {"task_money", "money", TRUE},
    {"day_tokens", NULL, FALSE},
    {"day_money", NULL, TRUE},
};

/* The amount that one approval adds; 0 where there is no such limit. */
static double allowance_of(const Job *job, const Limit *limit)
{
    const json_t *own =
        limit->own_key ? json_object_get(json_object_get(job->opened, "budget"), limit->own_key) : NULL;
    return json_number_value(
        own ? own : json_object_get(json_at(job->desk.config->settings, "budget"), limit->key));
}

static const char *purse_of(const Job *job)
{
    const char *shared = json_text(job->opened, "purse");
    return shared ? shared : journal_id(job->ledger->journal);
}

void budget_share(const Job *job, json_t *opened)
{
    json_set_text(opened, "purse", purse_of(job));
    json_object_set(opened, "budget", json_object_get(job->opened, "budget"));
}

/* What counts against the limit, with any ceiling that it was raised to. Owned by the caller. */
static json_t *totals_for(const Job *job, const Limit *limit, GError **error)
{
    const Ledger *ledger = job->ledger;
    if (!limit->own_key)
        return spending_today(ledger->spending, error);
    gboolean is_shared = json_text(job->opened, "purse") || json_object_size(handoff_runs(ledger->task));
    return is_shared ? spending_purse(ledger->spending, purse_of(job), error)
                     : json_incref(ledger->task->usage);
}

static double amount_in(const json_t *usage, const Limit *limit)
{
    return limit->is_money ? json_number_value(json_object_get(usage, "cost"))
                           : (double)(json_int(usage, "prompt") + json_int(usage, "generated"));
}

static gboolean is_approved(const json_t *question)
{
    return json_text_is(json_object_get(question, "decision"), "verdict", VERDICT_APPROVED);
}

/* The highest ceiling that a person has agreed to in this task: for good, or for `day`. */
static double granted(const Task *task, const Limit *limit, const char *day)
{
    double ceiling = 0;
    const char *id;
    json_t *question;
    json_object_foreach (task->questions, id, question)
        if (json_text_is(question, "limit", limit->key) && json_text_is(question, "day", day) &&
            is_approved(question))
            ceiling = MAX(ceiling, json_number_value(json_object_get(question, "ceiling")));
    return ceiling;
}

static char *amount_text(const Limit *limit, double amount)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup(g_ascii_formatd(text, sizeof text,
                                    !limit->is_money ? "%.0f"
                                    : amount < 1     ? "%.3g"
                                                     : "%.2f",
                                    amount));
}

static json_t *question_about(const Job *job, const Limit *limit, const char *day, double spent)
{
    double allowance = allowance_of(job, limit);
    g_autofree char *name = g_strconcat("model.budget.", limit->key, NULL);
    g_autofree char *spent_text = amount_text(limit, spent), *allowance_text = amount_text(limit, allowance);
    g_autofree char *text =
        phrase(job->desk.language, name, "spent", spent_text, "allowance", allowance_text, NULL);
    return json_pack("{so ss ss ss ss* sf}", "key",
                     json_sprintf("budget/%zu", json_object_size(job->ledger->task->questions)), "kind",
                     QUESTION_BUDGET, "text", text, "limit", limit->key, "day", day, "ceiling",
                     spent + allowance);
}

/* Sets *question, which the caller owns, if the limit is used up. */
static gboolean check(const Job *job, const Limit *limit, json_t **question, GError **error)
{
    const Task *task = job->ledger->task;
    double allowance = allowance_of(job, limit);
    if (!allowance)
        return TRUE;
    g_autoptr(json_t) totals = totals_for(job, limit, error);
    if (!totals)
        return FALSE;
    double spent = amount_in(totals, limit);
    const char *day = json_text(totals, "day");
    if (spent >= allowance && spent >= json_number_value(json_object_get(totals, limit->key)) &&
        spent >= granted(task, limit, day))
        *question = question_about(job, limit, day, spent);
    return TRUE;
}

/* A question is settled by an event with its id as the signal, once a step has acted on the decision. */
static const json_t *unsettled_question(const Task *task)
{
    const char *id;
    json_t *question;
    json_object_foreach (task->questions, id, question) {
        if (!json_text_is(question, "kind", QUESTION_BUDGET) || json_object_get(task->signals, id))
            continue;
        const Step *step = task_step(task, json_text(question, "step"));
        json_each (event, step && step->state != STEP_PENDING ? step->events : NULL)
            if (json_text_is(event, "id", id))
                return question;
    }
    return NULL;
}

static gboolean settle(Job *job, const json_t *question, GError **error)
{
    if (is_approved(question) && !spending_allow(job->ledger->spending, purse_of(job), question, error))
        return FALSE;
    g_autoptr(json_t) settled = json_pack("{ss ss}", "type", "budgeted", "signal", json_text(question, "id"));
    if (!job->port.record(&job->port, settled, error))
        return FALSE;
    if (is_approved(question))
        return TRUE;
    fail(error, CADRE_ERROR_FAILED, _("The budget (%s) is used up, and was not raised."),
         json_text(question, "limit"));
    /* Before the lock is let go, or the next step would ask again. */
    if (!job->ledger->halt)
        job->ledger->halt = g_error_copy(*error);
    return FALSE;
}

static gboolean ask_or_join(Job *job, const json_t *question, GError **error)
{
    const char *pending = json_text(unsettled_question(job->ledger->task), "id");
    Wait outcome;
    if (pending)
        return job_wait(job, pending, pending, -1, &outcome, error);
    g_autoptr(json_t) decision = NULL;
    return job->ledger->halt || job->port.put(&job->port, question, &decision, error);
}

gboolean budget_afford(Port *port, gboolean *waiting, GError **error)
{
    Job *job = (Job *)port;
    LEDGER_LOCKED(job->ledger);
    const json_t *earlier = unsettled_question(job->ledger->task);
    if (json_object_get(earlier, "decision") && !settle(job, earlier, error))
        return FALSE;
    g_autoptr(json_t) question = NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(limits) && !question; i++)
        if (!check(job, &limits[i], &question, error))
            return FALSE;
    *waiting = question != NULL;
    return !question || ask_or_join(job, question, error);
}

/* A journal that cannot be written fails the step at its next event. */
static void record_use(const json_t *use, gpointer port)
{
    g_autoptr(json_t) event = json_copy((json_t *)use);
    json_set_text(event, "type", "spent");
    ((Port *)port)->record(port, event, NULL);
}

Meter budget_meter_on(Port *port)
{
    return (Meter){record_use, port};
}

Meter budget_meter(const Job *job)
{
    return budget_meter_on((Port *)&job->port);
}
