/* The standard reply. Whoever asked a member for something hears from it when its round ends: a delivery if
 * it has files ready, else a reply, or only a status note while it still waits for others. */
#include "board/org/round.h"

#include "base/phrases.h"
#include "board/org/compose.h"
#include "board/org/conflicts.h"
#include "board/org/work.h"
#include "tools/report.h"

static gboolean awaits_answer(const json_t *message, const char *member, const json_t *asked)
{
    return message_asks(message) && json_text_is(message, "from", member) &&
           !json_text_is(message, "to", json_text(asked, "from"));
}

/* What the member asked for before the question came is not on its behalf. So members never wait in a ring.
 */
gboolean round_is_waiting(Job *job, const json_t *sent, const json_t *asked)
{
    LEDGER_LOCKED(job->ledger);
    const char *member = round_member(job);
    json_each (message, sent)
        if (awaits_answer(message, member, asked))
            return TRUE;
    json_each (message, project_of(job->ledger->task)->messages)
        if (json_flag(message, "open") &&
            ((awaits_answer(message, member, asked) && json_int(message, "id") > json_int(asked, "id")) ||
             (message_delivers(message) && json_text_is(message, "to", member) &&
              !mail_settles(sent, message))))
            return TRUE;
    return FALSE;
}

static gboolean has_written_to(const json_t *sent, const char *to, gboolean notes_count)
{
    json_each (message, sent)
        if (json_text_is(message, "to", to) && (notes_count || message_wakes(message)))
            return TRUE;
    return FALSE;
}

/* Work that code can fault goes back to its author, and costs the reviewer nothing. */
static json_t *answer(Job *job, const Letter *letter)
{
    const Task *task = job->ledger->task;
    g_autoptr(json_t) files = compose_ready_files(task, letter);
    gboolean delivers = json_array_size(files) && !project_is_human(project_of(task), letter->to);
    g_autofree char *problem = delivers ? work_check(job, files) : NULL;
    json_t *message =
        problem ? mail_new(RUNTIME, letter->from, MAIL_REJECT, problem)
                : mail_new(letter->from, letter->to, delivers ? MAIL_DELIVERY : MAIL_REPLY, letter->content);
    if (json_array_size(files))
        json_object_set(message, "files", files);
    return message;
}

static json_t *reply_to(Job *job, const json_t *asked, const Letter *letter, const json_t *report)
{
    if (!json_text_is(report, "status", REPORT_DONE)) {
        g_autofree char *text = phrase(job->desk.language, "project.could_not", "why",
                                       json_text_or_empty(report, "failed"), NULL);
        return mail_new(letter->from, letter->to, MAIL_REPLY, text);
    }
    if (!json_text(report, "declared") && round_is_waiting(job, letter->sent, asked))
        return has_written_to(letter->sent, letter->to, TRUE) || json_flag(asked, "read")
                   ? NULL
                   : mail_new(letter->from, letter->to, MAIL_STATUS, letter->content);
    /* A note, such as "I have begun", is no answer. */
    gboolean has_written = has_written_to(letter->sent, letter->to, FALSE);
    return has_written && json_object_size(job->step->written) == 0 ? NULL : answer(job, letter);
}

static void add_replies(Job *job, json_t *sent, const json_t *open, const json_t *report)
{
    g_autofree char *result = text_clip(json_text_or_empty(report, "result"), LONGEST_MESSAGE);
    json_each (asked, open) {
        const char *asker = json_text(asked, "from");
        if (mail_first(open, asker, message_asks) == asked && !mail_settles(sent, asked))
            json_array_append_new(
                sent, reply_to(job, asked,
                               &(Letter){round_member(job), asker, NULL, result, NULL, open, sent}, report));
    }
}

/* A lead that declares the project done accepts what it was given, and so does anyone where review is off. */
static void add_acceptances(Job *job, json_t *sent, const json_t *open, const json_t *report)
{
    const Task *task = job->ledger->task;
    gboolean is_declared = json_text(report, "declared") != NULL;
    if (!is_declared && !project_limit_is(project_of(task), "review", "none"))
        return;
    const char *reason = phrase_lookup(job->desk.language, is_declared ? "project.accepted_at_end"
                                                                       : "project.accepted_unreviewed");
    json_each (message, open)
        if (message_delivers(message) && !mail_settles(sent, message))
            json_array_append_new(sent, compose(task,
                                                &(Letter){round_member(job), json_text(message, "from"),
                                                          MAIL_ACCEPT, reason, .open = open},
                                                NULL));
}

static void add_notices(Job *job, json_t *sent)
{
    const Project *project = project_of(job->ledger->task);
    const char *name;
    json_t *before;
    json_object_foreach (job->step->written, name, before) {
        const json_t *version = json_object_get(project->versions, name);
        const char *replaced = json_text(version, "replaced");
        if (!replaced || !json_text_is(version, "step", job->step->id) || project_is_human(project, replaced))
            continue;
        g_autofree char *text = phrase(job->desk.language, "project.changed_yours", "member",
                                       project_name(project, round_member(job)), "path", name, NULL);
        json_array_append_new(sent, mail_new(RUNTIME, replaced, MAIL_STATUS, text));
    }
}

void round_reply(Job *job, json_t *draft, const json_t *report)
{
    LEDGER_LOCKED(job->ledger);
    json_t *sent = json_object_get(draft, "mail");
    g_autoptr(json_t) open = round_open(job);
    add_acceptances(job, sent, open, report);
    add_replies(job, sent, open, report);
    add_notices(job, sent);
    const char *name;
    json_t *ruling;
    json_object_foreach (json_object_get(draft, "rulings"), name, ruling)
        conflict_announce(job->ledger->task, round_member(job), name, ruling, sent);
}
