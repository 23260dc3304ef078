/* How a person takes part: sends as anyone, marks mail, rules, pauses and resumes. Each is on disk before it
 * is acknowledged. None starts a run; the command that follows does. */
#include "board/org/steps.h"

#include "base/error.h"
#include "board/blackboard.h"
#include "board/board_private.h"
#include "board/org/compose.h"
#include "board/org/conflicts.h"
#include "board/org/mail.h"

enum {
    LONGEST_TOKENS = 2000
};

Ledger *project_ledger(Board *board, const char *name, GError **error)
{
    g_autoptr(Ledger) ledger = board_ledger(board, name, error);
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    return project_require(ledger->task, error) ? ledger_hold(ledger) : NULL;
}

static gboolean record(Ledger *ledger, const json_t *request, json_t *event, GError **error)
{
    json_set_text(event, "by", PERSON);
    json_set_text(event, "account", json_text(request, "account") ?: g_get_user_name());
    return ledger_record(ledger, event, error) && ledger_sync(ledger, error);
}

static void go_on(Ledger *ledger)
{
    if (g_atomic_int_get(&ledger->board->keeps_going) && !project_of(ledger->task)->is_held)
        scheduler_wake(ledger);
    else
        scheduler_advance(ledger);
}

/* New mail is the person's answer to a stuck team or a final delivery. It grants no budget, and no approval.
 */
static const json_t *question_for_mail(const Task *task)
{
    const char *id;
    json_t *question;
    json_object_foreach (task->questions, id, question) {
        const Step *step = task_step(task, json_text(question, "step"));
        if (task_question_is_open(task, question) &&
            (step_is(step, KIND_DELIVER) ||
             (step_is(step, KIND_CALL) && !json_text_is(step->spec, "reason", CALL_BUDGET))))
            return question;
    }
    return NULL;
}

static gboolean overtake_questions(Ledger *ledger, const json_t *request, GError **error)
{
    const json_t *question = question_for_mail(ledger->task);
    return !question ||
           record(ledger, request,
                  json_pack("{ss ss sI ss ss sb}", "type", "decided", "step", json_text(question, "step"),
                            "attempt", (json_int_t)json_int(question, "attempt"), "id",
                            json_text(question, "id"), "verdict", VERDICT_REJECTED, "overtaken", TRUE),
                  error);
}

static json_t *message_of(const Task *task, const json_t *request, GError **error)
{
    const Project *project = project_of(task);
    const char *content = json_text_or_empty(request, "content");
    if (text_is_blank(content) || text_tokens(content) > LONGEST_TOKENS) {
        fail(error, CADRE_ERROR_INPUT,
             text_is_blank(content) ? _("The message is empty.")
                                    : _("The message is too long for a member's window. Put the details in a "
                                        "file in the project's inbox, and name it."));
        return NULL;
    }
    const char *from =
        project_find(project, json_text(request, "from") ? json_text(request, "from") : PERSON, error);
    const char *to = !from                      ? NULL
                     : json_text(request, "to") ? project_find(project, json_text(request, "to"), error)
                                                : project_lead(project);
    if (to && g_str_equal(from, to)) {
        fail(error, CADRE_ERROR_INPUT, _("%s is both the sender and the recipient. Name another with --to."),
             project_name(project, to));
        return NULL;
    }
    g_autoptr(json_t) open = to ? mail_open(project, from) : NULL;
    return to ? compose(task, &(Letter){from, to, json_text(request, "kind"), content, .open = open}, error)
              : NULL;
}

/* The same command again resumes a project that was interrupted, and must not double its message. */
static json_t *sent_already(const Task *task, const json_t *message)
{
    const Project *project = project_of(task);
    if (task->closed || question_for_mail(task))
        return NULL;
    for (gint64 id = (gint64)json_array_size(project->messages); id > 0; id--) {
        json_t *last = project_message(project, id);
        if (json_text_is(last, "by", PERSON))
            return json_text_is(last, "from", json_text(message, "from")) &&
                           json_text_is(last, "to", json_text(message, "to")) &&
                           json_text_is(last, "content", json_text(message, "content"))
                       ? last
                       : NULL;
    }
    return NULL;
}

static json_t *receipt(const Project *project, const json_t *message, gboolean is_new)
{
    g_autoptr(json_t) view = message_view(project, message);
    return json_pack("{so so sb sb sb}", "message", json_deep_copy(message), "view", json_deep_copy(view),
                     "held", project->is_held, "is_new", is_new, "wakes",
                     message_wakes(message) || message_is(message, MAIL_ACCEPT));
}

json_t *request_send(Board *board, const json_t *request, G_GNUC_UNUSED const Listener *listener,
                     GError **error)
{
    g_autoptr(Ledger) ledger = project_ledger(board, json_text_or_empty(request, "task"), error);
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    const Project *project = project_of(ledger->task);
    const json_t *repeated =
        project_message(project, json_int(project->sent, json_text_or_empty(request, "id")));
    if (repeated)
        return receipt(project, repeated, TRUE);
    g_autoptr(json_t) message =
        project_organise(ledger, error) ? message_of(ledger->task, request, error) : NULL;
    if (!message)
        return NULL;
    if (!json_flag(request, "may_repeat") && sent_already(ledger->task, message))
        return receipt(project, sent_already(ledger->task, message), FALSE);
    /* The message comes last, or a crash between the two would have it sent again as the answer. */
    gboolean is_note = message_is(message, MAIL_STATUS) || message_is(message, MAIL_ACK);
    if (!is_note && !overtake_questions(ledger, request, error))
        return NULL;
    json_t *event = mail_event(json_pack("[O]", message));
    json_set_text(event, "sent_as", json_text(request, "id"));
    if (!record(ledger, request, event, error))
        return NULL;
    json_t *answer =
        receipt(project, project_message(project, (gint64)json_array_size(project->messages)), TRUE);
    go_on(ledger);
    return answer;
}

json_t *request_flag(Board *board, const json_t *request, G_GNUC_UNUSED const Listener *listener,
                     GError **error)
{
    g_autoptr(Ledger) ledger = project_ledger(board, json_text_or_empty(request, "task"), error);
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    json_t *ids = json_object_get(request, "ids");
    json_each (id, ids) {
        if (!project_message(project_of(ledger->task), json_integer_value(id))) {
            fail(error, CADRE_ERROR_INPUT, _("%s has no message %ld."), ledger->task->name,
                 (long)json_integer_value(id));
            return NULL;
        }
    }
    gboolean is_read = json_flag(request, "read");
    if (!record(ledger, request, json_pack("{ss sO? sb}", "type", "flagged", "ids", ids, "read", is_read),
                error) ||
        (!is_read && !overtake_questions(ledger, request, error)))
        return NULL;
    go_on(ledger);
    return json_object();
}

static json_t *ruling_event(const Task *task, const char *name, const json_t *request)
{
    const char *person = project_person(project_of(task));
    json_t *ruling = json_pack("{sO? ss*}", "value", json_object_get(request, "value"), "reason",
                               json_text(request, "reason"));
    json_t *event = mail_event(json_array());
    conflict_announce(task, person, name, ruling, json_object_get(event, "mail"));
    json_object_update_new(event, json_pack("{ss s{so}}", "role", person, "rulings", name, ruling));
    return event;
}

json_t *request_rule(Board *board, const json_t *request, G_GNUC_UNUSED const Listener *listener,
                     GError **error)
{
    g_autoptr(Ledger) ledger = project_ledger(board, json_text_or_empty(request, "task"), error);
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    const char *name = json_text_or_empty(request, "name");
    const json_t *fact = blackboard_find(blackboard_of(ledger->task), name);
    if (!fact || !fact_is_disputed(fact)) {
        fail(error, CADRE_ERROR_INPUT, _("No conflict about “%s” is open."), name);
        return NULL;
    }
    if (!record(ledger, request, ruling_event(ledger->task, json_text(fact, "name"), request), error) ||
        !overtake_questions(ledger, request, error))
        return NULL;
    go_on(ledger);
    return json_object();
}

/* Unlike "run" it waits for no work, so the project can be looked at as soon as this is answered. */
json_t *request_found(Board *board, const json_t *request, G_GNUC_UNUSED const Listener *listener,
                      GError **error)
{
    g_autoptr(Ledger) ledger = board_ledger(board, json_text_or_empty(request, "task"), error);
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    if (!ledger->task->opened) {
        g_autoptr(json_t) parsed = opening_read_request(board, ledger, error);
        if (!parsed || !project_open(ledger, parsed, error))
            return NULL;
    }
    if (!project_require(ledger->task, error))
        return NULL;
    go_on(ledger);
    return json_pack("{ss}", "task", ledger->task->name);
}

json_t *request_hold(Board *board, const json_t *request, G_GNUC_UNUSED const Listener *listener,
                     GError **error)
{
    g_autoptr(Ledger) ledger = project_ledger(board, json_text_or_empty(request, "task"), error);
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    gboolean is_held = json_flag(request, "held");
    if (!record(ledger, request, json_pack("{ss sb}", "type", "held", "held", is_held), error))
        return NULL;
    /* This comes first, so that the run ends with the project's own reason. */
    go_on(ledger);
    if (is_held)
        scheduler_pause(ledger);
    return json_object();
}
