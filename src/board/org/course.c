/* What a project does next, from its state alone: raise conflicts, wake members and, once the team is quiet,
 * remind somebody, call a person, check the work or end. */
#include "board/org/steps.h"

#include "base/error.h"
#include "base/phrases.h"
#include "board/blackboard.h"
#include "board/board_private.h"
#include "board/org/circling.h"
#include "board/org/conflicts.h"
#include "board/org/mail.h"
#include "board/outbox.h"
#include "board/task_view.h"

enum {
    BRIEF_TOKENS = 200
};

json_t *project_step(const Task *task, const char *kind)
{
    gint64 number = g_str_equal(kind, KIND_ROUND) ? project_of(task)->rounds : task->added;
    return json_pack("{so ss s[]}", "id", json_sprintf("%s.%" G_GINT64_FORMAT, kind, number + 1), "kind",
                     kind, "after");
}

/* Takes over `spec`. */
static gboolean add_step(Ledger *ledger, json_t *spec, GError **error)
{
    return ledger_record(ledger, json_pack("{ss s[o]}", "type", "added", "steps", spec), error);
}

/* The set of members in a round. "" stands for any other step, which the whole team waits for. */
static json_t *at_work(const Task *task)
{
    json_t *busy = json_object();
    for (guint i = 0; i < task->steps->len; i++) {
        const Step *step = task->steps->pdata[i];
        if (!step_has_ended(step) && !step_is(step, KIND_TOOL))
            json_object_set_new(busy, step_is(step, KIND_ROUND) ? step_role(step) : "", json_true());
    }
    return busy;
}

/* Takes over `text`. */
static json_t *call_step(const Task *task, const char *reason, char *text)
{
    g_autofree char *owned = text;
    json_t *spec = project_step(task, KIND_CALL);
    json_set_text(spec, "reason", reason);
    json_set_text(spec, "brief", owned);
    return spec;
}

static gboolean say(Ledger *ledger, const char *to, const char *kind, const char *text, GError **error)
{
    return ledger_record(ledger, mail_event(json_pack("[o]", mail_new(RUNTIME, to, kind, text))), error);
}

/* A conflict is raised once, and again whenever its claims change or it comes back after a ruling. */
static gboolean is_raised(const Project *project, const char *judge, const char *name, const char *text)
{
    for (gint64 id = (gint64)json_array_size(project->messages); id > 0; id--) {
        const json_t *message = project_message(project, id);
        if (json_text_is(message, "fact", name))
            return json_text_is(message, "to", judge) && json_text_is(message, "content", text);
    }
    return FALSE;
}

static gboolean raise_conflicts(Ledger *ledger, GError **error)
{
    const Project *project = project_of(ledger->task);
    g_autoptr(json_t) open = conflicts_open(ledger->task);
    json_each (fact, open) {
        const char *judge = conflict_judge(project, fact);
        g_autofree char *text = conflict_text(ledger->task, fact);
        if (is_raised(project, judge, json_text(fact, "name"), text))
            continue;
        json_t *message = mail_new(RUNTIME, judge, MAIL_CONFLICT, text);
        json_set_text(message, "fact", json_text(fact, "name"));
        if (!ledger_record(ledger, mail_event(json_pack("[o]", message)), error))
            return FALSE;
    }
    return TRUE;
}

/* What a member who has left the team did not answer goes back to its sender, or else to the lead. */
static gboolean return_mail(Ledger *ledger, const json_t *busy, GError **error)
{
    const Project *project = project_of(ledger->task);
    json_each (message, project->messages) {
        const char *from = json_text(message, "from");
        const char *to = json_text(message, "to");
        if (!json_flag(message, "open") || json_object_get(busy, to) || project_is_human(project, to) ||
            project_is_agent(project, to))
            continue;
        g_autofree char *text = phrase(project_language(ledger->task), "project.returned", "member", to,
                                       "content", json_text(message, "content"), NULL);
        json_t *event = mail_event(
            json_pack("[o]", mail_new(RUNTIME, project_is_agent(project, from) ? from : project_lead(project),
                                      MAIL_REPLY, text)));
        json_object_set_new(event, "returned", json_pack("[O]", json_object_get(message, "id")));
        if (!ledger_record(ledger, event, error))
            return FALSE;
    }
    return TRUE;
}

/* The unread messages that would wake a member, oldest first. */
static json_t *waking_mail(const Project *project)
{
    json_t *waking = json_array();
    json_each (message, project->messages)
        if (!json_flag(message, "read") && message_wakes(message) &&
            project_is_agent(project, json_text(message, "to")))
            json_array_append(waking, message);
    return waking;
}

/* The call that must come before any more rounds, or NULL. */
static json_t *alarm_of(const Task *task, const json_t *waking)
{
    json_each (message, waking) {
        char *circle = circling_find(task, message);
        if (circle)
            return call_step(task, CALL_STUCK, circle);
    }
    const Project *project = project_of(task);
    gint64 spent = project->rounds - project->rounds_before;
    if (spent < project_limit(project, "rounds"))
        return NULL;
    return call_step(
        task, CALL_BUDGET,
        phrase(project_language(task), "project.out_of_rounds", "spent", NUMBER_TEXT(spent), NULL));
}

static json_t *round_step(const Task *task, const json_t *message)
{
    json_t *spec = project_step(task, KIND_ROUND);
    g_autofree char *brief = text_clip(json_text(message, "content"), BRIEF_TOKENS);
    json_set_text(spec, "role", json_text(message, "to"));
    json_set_text(spec, "brief", brief);
    return spec;
}

/* A person is called only once the rounds under way have ended. */
static gboolean wake(Ledger *ledger, json_t *busy, GError **error)
{
    g_autoptr(json_t) waking = waking_mail(project_of(ledger->task));
    json_each (message, waking) {
        if (json_object_get(busy, json_text(message, "to")))
            continue;
        g_autoptr(json_t) alarm = alarm_of(ledger->task, waking);
        if (alarm && json_object_size(busy))
            return TRUE;
        json_object_set_new(busy, alarm ? "" : json_text(message, "to"), json_true());
        if (!outbox_take_in(ledger, error) ||
            !add_step(ledger, alarm ? g_steal_pointer(&alarm) : round_step(ledger->task, message), error))
            return FALSE;
    }
    return TRUE;
}

static gboolean may_remind(const Project *project, const char *id)
{
    return !project_is_human(project, id) &&
           json_int(project->reminders, id) < project_limit(project, "reminders");
}

static gboolean remind(Ledger *ledger, const char *id, const char *reminder, GError **error)
{
    const Task *task = ledger->task;
    const Project *project = project_of(task);
    if (may_remind(project, id))
        return say(ledger, id, MAIL_REMINDER, phrase_lookup(project_language(task), reminder), error);
    char *text = phrase(project_language(task), "project.gone_quiet", "member", project_name(project, id),
                        "log", json_text_or_empty(project->results, id), NULL);
    return add_step(ledger, call_step(task, CALL_STUCK, text), error);
}

static gboolean press_for_ruling(Ledger *ledger, const json_t *fact, GError **error)
{
    const Task *task = ledger->task;
    const char *judge = conflict_judge(project_of(task), fact);
    if (may_remind(project_of(task), judge))
        return remind(ledger, judge, "project.remind_ruling", error);
    g_autofree char *conflict = conflict_text(task, fact);
    g_autofree char *latest = value_text(json_object_get(fact, "value"));
    json_t *call = call_step(
        task, CALL_CONFLICT,
        phrase(project_language(task), "project.ask_ruling", "conflict", conflict, "value", latest, NULL));
    json_set_text(call, "fact", json_text(fact, "name"));
    return add_step(ledger, call, error);
}

static gboolean press_for_answer(Ledger *ledger, const json_t *message, GError **error)
{
    const Task *task = ledger->task;
    const Project *project = project_of(task);
    if (!project_is_human(project, json_text(message, "to")))
        return remind(ledger, json_text(message, "to"), "project.remind_verdict", error);
    g_autofree char *files = json_join(json_object_get(message, "files"), ", ");
    json_t *call = call_step(task, CALL_ANSWER,
                             phrase(project_language(task),
                                    message_delivers(message) ? "project.ask_verdict" : "project.ask_answer",
                                    "from", project_name(project, json_text(message, "from")), "to",
                                    project_name(project, json_text(message, "to")), "content",
                                    json_text(message, "content"), "files", files, NULL));
    json_object_set(call, "message", json_object_get(message, "id"));
    return add_step(ledger, call, error);
}

/* What the project cannot end without: a human's answer, or a verdict on a delivery. */
static const json_t *first_unanswered(const Project *project)
{
    json_each (message, project->messages) {
        const char *to = json_text(message, "to");
        if (json_flag(message, "open") &&
            (project_is_human(project, to) ||
             (message_delivers(message) && !project_limit_is(project, "review", "none"))))
            return message;
    }
    return NULL;
}

static gboolean end_quiet(Ledger *ledger, GError **error)
{
    const Task *task = ledger->task;
    const Project *project = project_of(task);
    g_autoptr(json_t) conflicts = conflicts_open(task);
    if (json_array_size(conflicts))
        return press_for_ruling(ledger, json_array_get(conflicts, 0), error);
    if (first_unanswered(project))
        return press_for_answer(ledger, first_unanswered(project), error);
    if (!project->declared)
        return remind(ledger, project_lead(project), "project.remind_lead", error);
    if (project->is_delivered)
        return scheduler_close(ledger, STATUS_DONE, NULL, error);
    return outbox_take_in(ledger, error) &&
           add_step(ledger, project_step(task, project->checked ? KIND_DELIVER : KIND_CHECK), error);
}

gboolean project_advance(Ledger *ledger, GError **error)
{
    const Project *project = project_of(ledger->task);
    if (project->is_held)
        return fail(error, CADRE_ERROR_FAILED, _("You paused this project. Go on with `cadre resume %s`."),
                    ledger->task->name);
    if (!project_organise(ledger, error))
        return FALSE;
    if (project->stopped)
        return scheduler_close(ledger, STATUS_FAILED, json_string_value(project->stopped), error);
    g_autoptr(json_t) busy = at_work(ledger->task);
    if (json_object_get(busy, ""))
        return TRUE;
    if (!return_mail(ledger, busy, error) || !raise_conflicts(ledger, error) || !wake(ledger, busy, error))
        return FALSE;
    /* A reminder is mail like any other, and wakes its recipient. */
    return json_object_size(busy) ||
           (end_quiet(ledger, error) && (ledger->task->closed || wake(ledger, busy, error)));
}
