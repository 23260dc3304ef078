#include "board/org/round.h"

#include "base/files.h"
#include "base/phrases.h"
#include "board/briefing.h"
#include "board/checks.h"
#include "board/org/rules.h"
#include "board/org/steps.h"
#include "board/org/work.h"
#include "board/toolbox.h"
#include "tools/desk.h"
#include "tools/report.h"

enum {
    MAIL_SHARE = 6,
    HEADING_TOKENS = 20, /* of a message */
    RESULT_TOKENS = 300,
};

const char *round_member(const Job *job)
{
    return step_role(job->step);
}

gboolean round_is_leads(Job *job)
{
    LEDGER_LOCKED(job->ledger);
    return g_str_equal(round_member(job), project_lead(project_of(job->ledger->task)));
}

gsize round_share(const Job *job, gsize divisor)
{
    return MIN(job->traits.window, LARGEST_WINDOW) / divisor;
}

static const json_t *briefed_ids(Job *job)
{
    return json_object_get(job_event(job, "briefed"), "read");
}

json_t *round_mail(Job *job)
{
    LEDGER_LOCKED(job->ledger);
    json_t *mail = json_array();
    json_each (id, briefed_ids(job))
        json_array_append_new(
            mail, json_deep_copy(project_message(project_of(job->ledger->task), json_integer_value(id))));
    return mail;
}

json_t *round_open(Job *job)
{
    LEDGER_LOCKED(job->ledger);
    g_autoptr(json_t) open = mail_open(project_of(job->ledger->task), round_member(job));
    json_t *known = json_array();
    json_each (message, open) {
        gboolean is_known = json_flag(message, "read");
        json_each (id, briefed_ids(job))
            is_known |= json_equal(id, json_object_get(message, "id"));
        if (is_known)
            json_array_append_new(known, json_deep_copy(message));
    }
    return known;
}

static void merge(json_t *draft, const json_t *part)
{
    json_each (message, json_object_get(part, "mail"))
        json_array_append_new(json_object_get(draft, "mail"), json_deep_copy(message));
    json_object_update(json_object_get(draft, "facts"), json_object_get(part, "facts"));
    json_object_update(json_object_get(draft, "rulings"), json_object_get(part, "rulings"));
}

static json_t *empty_draft(void)
{
    return json_pack("{ss s[] s{} s{}}", "type", "posted", "mail", "facts", "rulings");
}

json_t *round_draft(Job *job)
{
    json_t *draft = empty_draft();
    g_autoptr(json_t) events = job->port.events(&job->port);
    json_each (event, events)
        if (json_text_is(event, "status", RESULT_DONE) &&
            round_tool_is_ours(json_text_or_empty(event, "tool")))
            merge(draft, json_object_get(event, "data"));
    return draft;
}

ToolStatus round_add(ToolCall *call, json_t *part)
{
    json_object_set_new(part, "needs_no_look", json_true());
    call->data = part;
    return TOOL_DONE;
}

/* What wakes comes first, oldest first, and a small model gets one such message at a time. Notes fill the
 * room that is left. What does not fit stays unread. */
static json_t *choose_mail(Job *job)
{
    LEDGER_LOCKED(job->ledger);
    g_autoptr(json_t) unread = mail_unread(project_of(job->ledger->task), round_member(job));
    json_t *ids = json_array();
    gsize size = 0;
    for (int wakes = TRUE; wakes >= FALSE && (wakes || json_array_size(ids)); wakes--) {
        json_each (message, unread) {
            if (message_wakes(message) != wakes)
                continue;
            gsize more = HEADING_TOKENS + text_tokens(json_text(message, "content"));
            if (json_array_size(ids) &&
                ((wakes && job->traits.small) || size + more > round_share(job, MAIL_SHARE)))
                break;
            size += more;
            json_array_append(ids, json_object_get(message, "id"));
        }
    }
    return ids;
}

static gboolean read_inbox(Job *job, GError **error)
{
    if (job_event(job, "briefed"))
        return TRUE;
    g_autoptr(json_t) event = json_pack("{ss so}", "type", "briefed", "read", choose_mail(job));
    return job->port.record(&job->port, event, error);
}

static gboolean run_open_loop(Job *job, const json_t *mail, json_t **report, GError **error)
{
    g_autoptr(json_t) shown = json_pack("{ss s[]}", "type", "shown", "paths");
    rules_mount(job);
    if (!briefing_prepare(job, json_text(job->step->spec, "brief"), error))
        return FALSE;
    g_autoptr(json_t) messages = round_messages(job, mail, json_object_get(shown, "paths"));
    if (!job_event(job, "shown") && !job->port.record(&job->port, shown, error))
        return FALSE;
    g_autoptr(GPtrArray) tools = toolbox_for(job, FALSE);
    round_add_tools(job, tools);
    return job_open_loop(job, messages, tools, report, error);
}

/* With material in the inbox, a document's figures and quotations must come from somewhere, as in a plan. */
static gboolean mark_inventions(Job *job, json_t *report, GError **error)
{
    g_autoptr(json_t) material = work_material(job);
    g_autoptr(json_t) found =
        json_array_size(material) && !job_event(job, "marked") ? check_grounding(job, report) : NULL;
    g_autoptr(json_t) documents = json_object();
    const char *path;
    json_t *claims;
    json_object_foreach (found, path, claims)
        if (desk_is_prose(path) && !work_is_program(path))
            json_object_set(documents, path, claims);
    g_autoptr(json_t) marked = json_pack("{ss}", "type", "marked");
    g_autoptr(json_t) aside = json_copy(report);
    return json_object_size(documents) == 0 ||
           (mark_unfounded(job, aside, documents, error) && job->port.commit(&job->port, marked, error));
}

static char *list_messages(Job *job, const json_t *messages, const char *party)
{
    LEDGER_LOCKED(job->ledger);
    g_autoptr(json_t) lines = json_array();
    json_each (message, messages) {
        g_autofree char *start = text_clip(json_text(message, "content"), (gsize)2 * HEADING_TOKENS);
        g_autofree char *name = g_strconcat("project.log_", party, NULL);
        g_autofree char *line =
            phrase(job->desk.language, name, "member",
                   project_name(project_of(job->ledger->task), json_text(message, party)), "kind",
                   json_text(message, "kind"), "content", g_strdelimit(start, "\n", ' '), NULL);
        json_append_text(lines, line);
    }
    return json_join(lines, "\n");
}

static void complete_report(Job *job, json_t *report, const json_t *draft)
{
    json_t *files = json_array();
    const char *name;
    json_t *before;
    json_object_foreach (job->step->written, name, before)
        json_array_append_new(files, json_sprintf(OUTBOX "%s", name));
    json_object_set_new(report, "files", files);
    g_autoptr(json_t) open = round_open(job);
    g_autofree char *left = round_work_list(job, open, json_object_get(draft, "mail"));
    g_autofree char *next = g_strjoin("\n", left, json_text(report, "next"), NULL);
    json_set_text(report, "next", g_strstrip(next));
    json_object_del(report, "data");
}

/* Code fills the log in from what really happened. */
static gboolean write_log(Job *job, const json_t *mail, const json_t *draft, json_t *report, GError **error)
{
    g_autofree char *received = list_messages(job, mail, "from");
    g_autofree char *sent = list_messages(job, json_object_get(draft, "mail"), "to");
    g_autofree char *done = g_strjoin("\n", json_text(draft, "result"), sent, NULL);
    g_autoptr(json_t) log = json_copy(report);
    json_set_text(log, "result", done);
    return briefing_log(job, received, log, error);
}

static gboolean post(Job *job, const json_t *mail, const json_t *led, json_t *report, GError **error)
{
    if (!mark_inventions(job, report, error))
        return FALSE;
    g_autoptr(json_t) draft = round_draft(job);
    merge(draft, led);
    LEDGER_LOCKED(job->ledger);
    round_reply(job, draft, report);
    complete_report(job, report, draft);
    gboolean is_done = json_text_is(report, "status", REPORT_DONE);
    g_autofree char *result =
        text_clip(json_text_or_empty(report, is_done ? "result" : "failed"), RESULT_TOKENS);
    json_set_text(draft, "result", result);
    json_set_text(draft, "declared", json_text(report, "declared"));
    json_object_set(draft, "read", (json_t *)briefed_ids(job));
    json_object_set(draft, "round", report);
    return write_log(job, mail, draft, report, error) && job->port.record(&job->port, draft, error);
}

static gboolean work(Job *job, const json_t *mail, GError **error)
{
    g_autoptr(json_t) led = empty_draft();
    g_autoptr(json_t) report = NULL;
    gboolean is_led = FALSE;
    if ((job->traits.small && !round_lead_through(job, led, &is_led, &report, error)) ||
        (!is_led && !run_open_loop(job, mail, &report, error)))
        return FALSE;
    return !report || post(job, mail, led, report, error);
}

/* Every version is in the store, and a long project would otherwise keep a copy of its files for each round.
 */
static gboolean finish(Job *job, const json_t *report, GError **error)
{
    return project_publish(job->ledger, error) && files_remove(job->folder, error) &&
           job_end(job, report, error);
}

static gboolean has_left(Job *job)
{
    LEDGER_LOCKED(job->ledger);
    return !project_is_agent(project_of(job->ledger->task), round_member(job));
}

gboolean step_round(Job *job, GError **error)
{
    /* `cadre retry` is for what stopped the project. The team has long moved on from a round that failed. */
    if (job->step->attempt > 1)
        return finish(job, step_report(job->step), error);
    if (!job_meet_model(job, error) || !read_inbox(job, error))
        return FALSE;
    g_autoptr(json_t) mail = round_mail(job);
    if (json_array_size(mail) == 0 || has_left(job)) {
        g_autoptr(json_t) report = report_new(REPORT_DONE, "");
        return finish(job, report, error);
    }
    if (!job_event(job, "posted") && !work(job, mail, error))
        return FALSE;
    const json_t *posted = job_event(job, "posted");
    return !posted || finish(job, json_object_get(posted, "round"), error);
}
