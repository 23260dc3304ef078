/* The team has stopped for a person: a budget is spent, it is stuck, or a human owes it a ruling or an
 * answer.
 */
#include "board/org/steps.h"

#include "base/phrases.h"
#include "board/blackboard.h"
#include "board/org/conflicts.h"
#include "board/org/mail.h"
#include "tools/report.h"

static gboolean is_about(const Job *job, const char *reason)
{
    return json_text_is(job->step->spec, "reason", reason);
}

static void add_answer(const Job *job, json_t *event, gboolean is_approved, const char *note)
{
    const json_t *asked =
        project_message(project_of(job->ledger->task), json_int(job->step->spec, "message"));
    const char *kind = !message_delivers(asked) ? MAIL_REPLY : is_approved ? MAIL_ACCEPT : MAIL_REJECT;
    const char *plain = phrase_lookup(job->desk.language, is_approved ? "project.yes" : "project.no");
    g_autofree char *content = note && is_approved ? g_strdup(note) : g_strjoin(" ", plain, note, NULL);
    json_t *answer = mail_new(json_text(asked, "to"), json_text(asked, "from"), kind, content);
    json_object_set(answer, "files", json_object_get(asked, "files"));
    json_array_append_new(json_object_get(event, "mail"), answer);
}

static void add_ruling(const Job *job, json_t *event, const char *note)
{
    const Task *task = job->ledger->task;
    const char *name = json_text(job->step->spec, "fact");
    json_t *value = note ? json_string(note)
                         : json_incref(json_object_get(blackboard_find(blackboard_of(task), name), "value"));
    json_t *ruling = json_pack("{so}", "value", value);
    conflict_announce(task, project_person(project_of(task)), name, ruling, json_object_get(event, "mail"));
    json_object_set_new(event, "rulings", json_pack("{so}", name, ruling));
}

static gboolean act_on(Job *job, gboolean is_approved, const char *note, GError **error)
{
    LEDGER_LOCKED(job->ledger);
    const Project *project = project_of(job->ledger->task);
    g_autoptr(json_t) event = mail_event(json_array());
    json_set_text(event, "by", PERSON);
    json_set_text(event, "role", project_person(project));
    json_object_set_new(event, is_about(job, CALL_BUDGET) ? "granted" : "excused", json_true());
    if (is_about(job, CALL_ANSWER))
        add_answer(job, event, is_approved, note);
    else if (is_about(job, CALL_CONFLICT))
        add_ruling(job, event, note);
    else if (note)
        json_array_append_new(json_object_get(event, "mail"),
                              mail_new(project_person(project), project_lead(project), MAIL_REQUEST, note));
    return job->port.record(&job->port, event, error);
}

gboolean step_call(Job *job, GError **error)
{
    const char *brief = json_text(job->step->spec, "brief");
    gboolean is_plain = is_about(job, CALL_ANSWER) || is_about(job, CALL_CONFLICT);
    g_autofree char *question =
        is_plain ? g_strdup(brief) : phrase(job->desk.language, "project.ask_on", "trouble", brief, NULL);
    g_autoptr(json_t) decision = NULL;
    if (!job->port.ask(&job->port, KIND_CALL, QUESTION_HELP, question, &decision, error))
        return FALSE;
    if (!decision)
        return TRUE;
    gboolean is_approved = json_text_is(decision, "verdict", VERDICT_APPROVED);
    gboolean is_overtaken = json_flag(decision, "overtaken");
    gboolean goes_on = is_approved || is_overtaken || is_about(job, CALL_ANSWER);
    const char *note = text_is_blank(json_text(decision, "note")) ? NULL : json_text(decision, "note");
    if (goes_on && !is_overtaken && !job_event(job, "posted") && !act_on(job, is_approved, note, error))
        return FALSE;
    g_autoptr(json_t) report = report_new(goes_on ? REPORT_DONE : REPORT_FAILED, brief);
    return job_end(job, report, error);
}
