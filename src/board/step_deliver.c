/* The owner lists what will change in the outbox, waits where the task is set to, and hands the files over.
 */
#include "board/job.h"

#include "base/phrases.h"
#include "board/briefing.h"
#include "board/outbox.h"
#include "tools/report.h"

static const char *change_phrase(const json_t *change)
{
    if (!json_text(change, "old"))
        return "board.change_new";
    return json_text(change, "new") ? "board.change_replaced" : "board.change_removed";
}

static char *list_changes(const Job *job)
{
    Language language = job->desk.language;
    g_autoptr(json_t) changes = outbox_pending(job->ledger);
    GString *list = g_string_new(
        phrase_lookup(language, json_array_size(changes) ? "board.changes" : "board.no_changes"));
    json_each (change, changes)
        phrase_append(g_string_append(list, "\n  "), language, change_phrase(change), "path",
                      json_text(change, "path"), NULL);
    return g_string_free(list, FALSE);
}

static gboolean confirm(Job *job, const char *changes, json_t **decision, GError **error)
{
    g_autofree char *question =
        phrase(job->desk.language, "board.ask_delivery", "changes", changes, "folder", job->folder, NULL);
    g_autoptr(json_t) corrected = json_pack("{ss ss}", "type", "corrected", "role", "user");
    return job->port.ask(&job->port, QUESTION_DELIVERY, QUESTION_DELIVERY, question, decision, error) &&
           (!*decision || job->port.commit(&job->port, corrected, error));
}

/* A note says what to change, so it revises the task. */
static gboolean reject(Job *job, const char *note, GError **error)
{
    g_autoptr(json_t) report =
        report_new(REPORT_FAILED, phrase_lookup(job->desk.language, "board.delivery_rejected"));
    return (text_is_blank(note) ||
            ledger_record(job->ledger, json_pack("{ss ss}", "type", "revised", "text", note), error)) &&
           job_end(job, report, error);
}

gboolean step_deliver(Job *job, GError **error)
{
    if (!outbox_take_in(job->ledger, error))
        return FALSE;
    g_autofree char *changes = list_changes(job);
    if (json_flag(job->opened, "confirm")) {
        g_autoptr(json_t) decision = NULL;
        if (!confirm(job, changes, &decision, error))
            return FALSE;
        if (!json_text_is(decision, "verdict", VERDICT_APPROVED))
            return !decision || reject(job, json_text(decision, "note"), error);
    }
    g_autoptr(json_t) report = report_new(REPORT_DONE, changes);
    return outbox_publish(job->ledger, NULL, error) && briefing_log_task(job, error) &&
           job_end(job, report, error);
}
