/* A small model cannot run a conversation, so code does: it hands a request down the reporting lines in the
 * person's own words, has the file written, has each delivery judged, and declares the project done once the
 * checks pass. The model fills one form in a round. What no form covers runs as an open loop. */
#include "board/org/round.h"

#include "base/phrases.h"
#include "board/blackboard.h"
#include "board/org/forms.h"
#include "board/org/work.h"
#include "board/review.h"
#include "memory/passages.h"
#include "tools/report.h"

enum {
    FORM_TRIES = 2,  /* rejections in a row after which the form gives way to the open loop */
    MOST_REDONE = 3, /* files that a request which names none is taken to be about */
};

/* All members are borrowed. */
typedef struct {
    Job *job;
    json_t *message;
    json_t *sent;
    gboolean *is_led;
    json_t **report;
} Led;

static gboolean end_with(const Led *led, const char *status, const char *text)
{
    *led->report = report_new(status, text);
    return TRUE;
}

static gboolean leave_open(const Led *led)
{
    *led->is_led = FALSE;
    return TRUE;
}

/* A rejection, or the round before a reminder, says what is wrong. What was wanted is in the request that
 * came before. */
static void recall_request(const Led *led)
{
    LEDGER_LOCKED(led->job->ledger);
    const Project *project = project_of(led->job->ledger->task);
    const json_t *request = work_last_request(project);
    json_each (message, project->messages)
        if (message_is(message, MAIL_REQUEST) && json_text_is(message, "to", round_member(led->job)) &&
            json_int(message, "id") > json_int(request, "id"))
            request = message;
    json_object_set(led->message, "asked", json_object_get(request, "content"));
    if (message_is(led->message, MAIL_REMINDER))
        json_set_text(led->message, "content", json_text(project->results, round_member(led->job)));
}

static gboolean orders_files(const json_t *message)
{
    return json_array_size(json_object_get(message, "files")) && !json_flag(message, "attached");
}

/* Those that the mail or the person asked for, else those that the request mentions, else the team's few. */
static json_t *files_concerned(const Led *led)
{
    if (orders_files(led->message))
        return json_deep_copy(json_object_get(led->message, "files"));
    g_autoptr(json_t) wanted = work_wanted(led->job);
    if (json_array_size(json_object_get(wanted, "outputs")))
        return json_incref(json_object_get(wanted, "outputs"));
    const char *words = json_text(led->message, json_text(led->message, "asked") ? "asked" : "content");
    g_autoptr(json_t) mentioned = work_mentioned(led->job, words);
    work_drop_sources(led->job, mentioned, words);
    if (json_array_size(mentioned))
        return g_steal_pointer(&mentioned);
    json_t *made = work_made(led->job);
    if (json_array_size(made) > MOST_REDONE)
        json_array_clear(made);
    return made;
}

static gboolean is_mere_question(const Led *led)
{
    const char *content = json_text(led->message, "content");
    return message_is(led->message, MAIL_REQUEST) && !orders_files(led->message) &&
           passage_is_question(content) && !phrase_matches("project.order_pattern", content);
}

static gboolean on_request(const Led *led, GError **error)
{
    Job *job = led->job;
    g_autoptr(json_t) hands = forms_hands(job);
    if (is_mere_question(led) && !job_has_tables(job)) {
        if (!forms_answer(job, led->message, led->report, error))
            return FALSE;
        if (round_is_leads(job) && json_text_is(*led->report, "status", REPORT_DONE) &&
            json_int(led->message, "id") == 1)
            json_set_text(*led->report, "declared", json_text(*led->report, "result"));
        return TRUE;
    }
    if (!message_is(led->message, MAIL_REQUEST))
        recall_request(led);
    g_autoptr(json_t) files = files_concerned(led);
    if (json_object_size(hands))
        return forms_assign(job, led->message, files, led->report, error);
    /* Figures from a table must be computed, and the form writes one file. */
    const char *path = json_string_value(json_array_get(files, 0));
    if (!role_has_tool(job->role, "write") || job_has_tables(job) || json_array_size(files) > 1 ||
        !forms_can_write(job, path) || json_int(led->message, "rejections") > FORM_TRIES)
        return leave_open(led);
    return forms_write(job, led->message, path, led->report, error);
}

static json_t *last_request(Job *job)
{
    LEDGER_LOCKED(job->ledger);
    return json_pack("{ss}", "brief", json_text(work_last_request(project_of(job->ledger->task)), "content"));
}

/* The reviewer's quiz judges a step, so the delivery is put to it as one. */
static gboolean quiz(const Led *led, json_t **marks, GError **error)
{
    g_autoptr(json_t) spec = last_request(led->job);
    g_autoptr(json_t) ended =
        json_pack("{s{sO* sO}}", "report", "files", json_object_get(led->message, "files"), "result",
                  json_object_get(led->message, "content"));
    g_ptr_array_add(led->job->earlier, &(Step){.spec = spec, .id = MAIL_DELIVERY, .ended = ended});
    gboolean is_asked = review_by_quiz(led->job, marks, error);
    g_ptr_array_set_size(led->job->earlier, 0);
    return is_asked;
}

static gboolean reviews(Job *job)
{
    LEDGER_LOCKED(job->ledger);
    return !project_limit_is(project_of(job->ledger->task), "review", "none");
}

static gboolean on_delivery(const Led *led, GError **error)
{
    Job *job = led->job;
    g_autoptr(json_t) marks = NULL;
    if (reviews(job) && review_is_beyond(job))
        marks = report_new(REPORT_DONE, "");
    else if (reviews(job) && !quiz(led, &marks, error))
        return FALSE;
    if (reviews(job) && !marks)
        return TRUE;
    const json_t *findings = json_object_get(marks, "data");
    const char *why = json_array_size(findings) ? "project.quiz_failed"
                      : findings                ? "project.quiz_passed"
                      : marks                   ? "project.quiz_void"
                                                : "project.accepted_unreviewed";
    const char *reason = phrase_lookup(job->desk.language, why);
    json_t *verdict = mail_new(round_member(job), json_text(led->message, "from"),
                               json_array_size(findings) ? MAIL_REJECT : MAIL_ACCEPT, reason);
    json_object_set(verdict, "files", json_object_get(led->message, "files"));
    if (marks && !findings)
        json_object_set_new(verdict, "unjudged", json_true());
    json_array_append_new(led->sent, verdict);
    return end_with(led, REPORT_DONE, reason);
}

static json_t *copy_fact(Job *job, const char *name)
{
    LEDGER_LOCKED(job->ledger);
    return json_deep_copy(blackboard_find(blackboard_of(job->ledger->task), name));
}

static gboolean on_conflict(const Led *led, GError **error)
{
    g_autoptr(json_t) fact = copy_fact(led->job, json_text(led->message, "fact"));
    if (!fact_is_disputed(fact))
        return end_with(led, REPORT_DONE, "");
    return forms_rule(led->job, led->message, json_object_get(fact, "claims"), led->report, error);
}

/* Whether the person's latest request has led to a file, or was a question and has its answer. */
static gboolean is_request_met(const Project *project)
{
    const json_t *request = work_last_request(project);
    const char *name;
    json_t *version;
    json_object_foreach (project->versions, name, version)
        if (json_int(version, "at") >= json_int(request, "id") &&
            !project_is_human(project, json_text(version, "author")))
            return TRUE;
    return !json_flag(request, "open") && passage_is_question(json_text(request, "content"));
}

static gboolean is_unproven(const Project *project, const json_t *made)
{
    if (json_array_size(json_object_get(json_object_get(project->organised, "limits"), "check")))
        return FALSE;
    json_each (path, made) {
        const char *acceptor = json_text(
            json_object_get(project->versions, json_string_value(path) + strlen(OUTBOX)), "accepted_by");
        if (work_is_program(json_string_value(path)) && !project_is_human(project, acceptor))
            return TRUE;
    }
    return FALSE;
}

/* Neither code nor a small model can tell whether a program works, so with no check to run the person is
 * asked. Returns whether the lead has anything to conclude with. */
static gboolean conclude(const Led *led)
{
    Job *job = led->job;
    LEDGER_LOCKED(job->ledger);
    const Project *project = project_of(job->ledger->task);
    g_autofree char *problem = work_problems(job);
    g_autoptr(json_t) rejected = work_rejected(job->ledger->task);
    if (!round_is_leads(job) || problem || json_array_size(rejected) || !is_request_met(project))
        return FALSE;
    g_autoptr(json_t) made = work_made(job);
    g_autofree char *files = json_join(made, ", ");
    gboolean asks = is_unproven(project, made);
    g_autofree char *text =
        phrase(job->desk.language, asks ? "project.please_try" : "project.made", "files", files, NULL);
    json_decref(*led->report);
    end_with(led, REPORT_DONE, text);
    if (!asks) {
        json_set_text(*led->report, "declared", text);
        return TRUE;
    }
    json_t *delivery = mail_new(round_member(job), project_person(project), MAIL_DELIVERY, text);
    json_object_set(delivery, "files", made);
    json_array_append_new(led->sent, delivery);
    return TRUE;
}

static gboolean is_due_verdict(const Led *led)
{
    g_autoptr(json_t) open = round_open(led->job);
    return message_delivers(led->message) &&
           mail_first(open, json_text(led->message, "from"), message_delivers);
}

/* An answer that comes with no file goes on up as it is. */
static gboolean lead_through(const Led *led, GError **error)
{
    const json_t *message = led->message;
    if (is_due_verdict(led)) {
        if (!on_delivery(led, error))
            return FALSE;
        if (*led->report && !round_is_waiting(led->job, led->sent, NULL))
            conclude(led);
        return TRUE;
    }
    if (message_is(message, MAIL_REPLY) || message_delivers(message))
        return end_with(led, REPORT_DONE, json_text(message, "content"));
    if (message_is(message, MAIL_CONFLICT))
        return on_conflict(led, error);
    if (message_is(message, MAIL_REMINDER) && round_is_leads(led->job))
        return conclude(led) || on_request(led, error);
    return message_asks(message) ? on_request(led, error) : leave_open(led);
}

gboolean round_lead_through(Job *job, json_t *draft, gboolean *is_led, json_t **report, GError **error)
{
    g_autoptr(json_t) mail = round_mail(job);
    /* A turn that began as an open loop goes on as one. */
    *is_led = !job_event(job, "shown");
    return !*is_led ||
           lead_through(&(Led){job, json_array_get(mail, 0), json_object_get(draft, "mail"), is_led, report},
                        error);
}
