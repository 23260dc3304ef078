/* send, fact, rule and declare_done. None takes a sender: that is always the member whose round it is. */
#include "board/org/round.h"

#include "board/blackboard.h"
#include "board/org/compose.h"
#include "board/org/conflicts.h"
#include "board/org/rules.h"
#include "board/org/work.h"
#include "tools/builtin.h"
#include "tools/registry.h"
#include "tools/report.h"

enum {
    MOST_MESSAGES = 24, /* in one round */
    MOST_FACTS = 500,   /* in a project */
};

static Job *job_of(const ToolCall *call)
{
    return (Job *)call->port;
}

/* Takes over `text`. */
static gboolean refuse(GError **error, char *text)
{
    g_autofree char *owned = text;
    return fail(error, CADRE_ERROR_FAILED, "%s", owned);
}

static gboolean reports_to(const Project *project, const char *id, const char *superior)
{
    const Member *member = team_member(project_team(project), id, NULL);
    return member && g_strv_contains((const char *const *)member->superiors, superior);
}

static gboolean may_contact(const Project *project, const char *from, const char *to)
{
    gboolean may = !project_limit_is(project, "contacts", "lines") || reports_to(project, from, to) ||
                   reports_to(project, to, from) ||
                   (g_str_equal(from, project_lead(project)) && project_is_human(project, to));
    json_each (message, may ? NULL : project->messages)
        may |= json_text_is(message, "from", to) && json_text_is(message, "to", from);
    return may;
}

static const char *recipient(const ToolCall *call, GError **error)
{
    const Project *project = project_of(job_of(call)->ledger->task);
    const char *name = json_text(call->arguments, "to");
    const char *to = project_find(project, name, NULL);
    const char *from = round_member(job_of(call));
    if (to && !g_str_equal(to, from) && may_contact(project, from, to))
        return to;
    g_autoptr(json_t) names = json_array();
    const char *id;
    json_t *display;
    json_object_foreach (json_object_get(project->organised, "names"), id, display)
        if (!g_str_equal(id, from) && may_contact(project, from, id))
            json_array_append(names, display);
    g_autofree char *list = json_join(names, ", ");
    refuse(error, phrase(call->desk->language, "project.bad_recipient", "name", name, "names", list, NULL));
    return NULL;
}

static gboolean keeps_to_limits(const ToolCall *call, const json_t *message, const json_t *sent,
                                GError **error)
{
    const char *content = json_text(message, "content");
    gint64 copies = 0;
    json_each (other, sent) {
        gboolean is_copy = json_text_is(other, "content", content);
        if (is_copy && json_text_is(other, "to", json_text(message, "to")))
            return fail(error, CADRE_ERROR_FAILED, "You have sent that already.");
        copies += is_copy && message_wakes(other) && message_wakes(message);
    }
    if (text_is_blank(content))
        return fail(error, CADRE_ERROR_FAILED, "content is empty. A verdict needs its reasons.");
    if (text_tokens(content) > LONGEST_MESSAGE)
        return fail(error, CADRE_ERROR_FAILED,
                    "The message is too long. Put the details in a file, and name it.");
    if (json_array_size(sent) >= MOST_MESSAGES)
        return fail(error, CADRE_ERROR_FAILED, "A round may send %d messages. Finish now.", MOST_MESSAGES);
    return copies < project_limit(project_of(job_of(call)->ledger->task), "copies") ||
           refuse(error, phrase(call->desk->language, "project.broadcast", NULL));
}

static json_t *named_files(const ToolCall *call, GError **error)
{
    g_autoptr(json_t) files = json_array();
    json_each (path, json_object_get(call->arguments, "files")) {
        g_autofree char *name = mounts_name(call->desk->mounts, json_string_value(path), ACCESS_READ, error);
        if (!name)
            return NULL;
        if (g_str_has_prefix(name, OUTBOX))
            json_append_text(files, name);
    }
    return g_steal_pointer(&files);
}

static gboolean passes_checks(Job *job, const json_t *message, GError **error)
{
    char *problem = message_delivers(message) ? work_check(job, json_object_get(message, "files")) : NULL;
    return !problem || refuse(error, problem);
}

static ToolStatus send_message(ToolCall *call, GError **error)
{
    Job *job = job_of(call);
    LEDGER_LOCKED(job->ledger);
    g_autoptr(json_t) draft = round_draft(job);
    g_autoptr(json_t) open = round_open(job);
    const json_t *sent = json_object_get(draft, "mail");
    const char *to = recipient(call, error);
    g_autoptr(json_t) files = to ? named_files(call, error) : NULL;
    Letter letter = {round_member(job),
                     to,
                     json_text(call->arguments, "kind"),
                     json_text(call->arguments, "content"),
                     files,
                     open,
                     sent};
    g_autoptr(json_t) message = files ? compose(job->ledger->task, &letter, error) : NULL;
    if (!message || !keeps_to_limits(call, message, sent, error) || !passes_checks(job, message, error))
        return TOOL_FAILED;
    phrase_append(call->text, call->desk->language, "project.sent", "kind", json_text(message, "kind"), "to",
                  project_name(project_of(job->ledger->task), to), NULL);
    return round_add(call, json_pack("{s[O]}", "mail", message));
}

/* Only the one who ruled, or someone above, may go against a ruling. */
static gboolean respects_ruling(const ToolCall *call, const json_t *fact, GError **error)
{
    const Project *project = project_of(job_of(call)->ledger->task);
    const char *judge = json_text(fact, "ruled_by");
    const json_t *ruled = judge ? json_object_get(json_object_get(fact, "claims"), judge) : NULL;
    if (!ruled || values_agree(ruled, json_object_get(call->arguments, "value")) ||
        is_at_or_above(project, round_member(job_of(call)), judge))
        return TRUE;
    g_autofree char *value = value_text(ruled);
    return refuse(error, phrase(call->desk->language, "project.ruled_already", "member",
                                project_name(project, judge), "value", value, NULL));
}

static ToolStatus record_fact(ToolCall *call, GError **error)
{
    LEDGER_LOCKED(job_of(call)->ledger);
    const json_t *facts = blackboard_of(job_of(call)->ledger->task);
    const char *name = json_text(call->arguments, "name");
    const json_t *fact = blackboard_find(facts, name);
    if (!fact && json_object_size(facts) >= MOST_FACTS) {
        fail(error, CADRE_ERROR_FAILED, "A project holds %d facts at most. Put this in a file.", MOST_FACTS);
        return TOOL_FAILED;
    }
    if (!respects_ruling(call, fact, error))
        return TOOL_FAILED;
    g_string_append(call->text, phrase_lookup(call->desk->language, "project.recorded"));
    return round_add(call, json_pack("{s{sO}}", "facts", name, json_object_get(call->arguments, "value")));
}

static ToolStatus rule(ToolCall *call, GError **error)
{
    Job *job = job_of(call);
    LEDGER_LOCKED(job->ledger);
    const Project *project = project_of(job->ledger->task);
    const json_t *fact =
        blackboard_find(blackboard_of(job->ledger->task), json_text(call->arguments, "name"));
    const char *judge = fact ? conflict_judge(project, fact) : NULL;
    if (!judge || !is_at_or_above(project, round_member(job), judge)) {
        refuse(error, phrase(call->desk->language, judge ? "project.not_the_judge" : "project.no_such_fact",
                             "member", judge ? project_name(project, judge) : "", NULL));
        return TOOL_FAILED;
    }
    g_string_append(call->text, phrase_lookup(call->desk->language, "project.ruled"));
    return round_add(call, json_pack("{s{s{sO sO}}}", "rulings", json_text(fact, "name"), "value",
                                     json_object_get(call->arguments, "value"), "reason",
                                     json_object_get(call->arguments, "reason")));
}

static ToolStatus declare_done(ToolCall *call, GError **error)
{
    const char *summary = json_text(call->arguments, "summary");
    char *problem = work_problems(job_of(call));
    if (problem) {
        refuse(error, problem);
        return TOOL_FAILED;
    }
    call->report = report_new(REPORT_DONE, summary);
    json_set_text(call->report, "declared", summary);
    return TOOL_DONE;
}

#define SHORT_TEXT(name, most) "\"" name "\":{\"type\":\"string\",\"minLength\":1,\"maxLength\":" #most "}"
#define FACT_ARGUMENTS                                                                                       \
    SHORT_TEXT("name", 80) ",\"value\":{\"type\":[\"string\",\"number\",\"boolean\"],\"maxLength\":300}"
#define MAIL_ARGUMENTS                                                                                       \
    "\"kind\":{\"type\":\"string\",\"enum\":" MAIL_KINDS                                                     \
    "},\"files\":{\"type\":\"array\",\"items\":{\"type\":\"string\"}}"

static const Tool send_tool = {
    .name = "send",
    .schema =
        ARGUMENTS(TEXT_ARGUMENT("to") "," TEXT_ARGUMENT("content") "," MAIL_ARGUMENTS, "\"to\",\"content\""),
    .run = send_message,
};
static const Tool fact_tool = {
    .name = "fact", .schema = ARGUMENTS(FACT_ARGUMENTS, "\"name\",\"value\""), .run = record_fact};
static const Tool rule_tool = {
    .name = "rule",
    .schema = ARGUMENTS(FACT_ARGUMENTS "," SHORT_TEXT("reason", 600), "\"name\",\"value\",\"reason\""),
    .run = rule,
};
static const Tool declare_tool = {.name = "declare_done",
                                  .schema = ARGUMENTS(SHORT_TEXT("summary", 1500), "\"summary\""),
                                  .run = declare_done};

gboolean round_tool_is_ours(const char *name)
{
    return g_strv_contains((const char *[]){"send", "fact", "rule", "assign", "decide", NULL}, name);
}

static gboolean has_subordinates(Job *job)
{
    LEDGER_LOCKED(job->ledger);
    const Project *project = project_of(job->ledger->task);
    const GPtrArray *members = project_team(project)->members;
    for (guint i = 0; i < members->len; i++)
        if (reports_to(project, ((const Member *)members->pdata[i])->id, round_member(job)))
            return TRUE;
    return FALSE;
}

void round_add_tools(Job *job, GPtrArray *tools)
{
    /* Work goes to a member by mail, and nothing else may speak under these names. */
    for (guint i = tools->len; i > 0; i--) {
        const char *name = ((const Tool *)tools->pdata[i - 1])->name;
        if (round_tool_is_ours(name) || g_str_equal(name, "delegate"))
            g_ptr_array_remove_index(tools, i - 1);
    }
    if (rules_are_condensed(job) && !g_ptr_array_find(tools, tool_find("search"), NULL))
        g_ptr_array_add(tools, (gpointer)tool_find("search"));
    g_ptr_array_add(tools, (gpointer)&send_tool);
    g_ptr_array_add(tools, (gpointer)&fact_tool);
    if (has_subordinates(job))
        g_ptr_array_add(tools, (gpointer)&rule_tool);
    if (round_is_leads(job))
        g_ptr_array_add(tools, (gpointer)&declare_tool);
}
