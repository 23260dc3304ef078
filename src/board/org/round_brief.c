/* What a member is told when it wakes. The part that all members share comes first, then the member's own,
 * and what changes comes last, so that the model's cache serves the whole team. */
#include "board/org/round.h"

#include "agent/brief.h"
#include "base/phrases.h"
#include "board/blackboard.h"
#include "board/briefing.h"
#include "board/org/conflicts.h"
#include "board/org/rules.h"
#include "board/org/work.h"

/* Parts of the window, as divisors. */
enum {
    GOAL_SHARE = 16,
    GOAL_AS_MAIL_SHARE = 4,
    FACTS_SHARE = 24,
    LOG_SHARE = 24,
    NAMES_SHARE = 32,
    FILES_SHARE = 8,
    WORK_SHARE = 20,
    ITEM_TOKENS = 40,
};

static void add_section(GString *out, const Job *job, const char *name, const char *text, gsize tokens)
{
    if (text_is_blank(text))
        return;
    g_autofree char *clipped = text_clip(text, tokens);
    phrase_append(out, job->desk.language, name, "text", g_strchomp(clipped), NULL);
    g_string_append(out, "\n\n");
}

static char *roster(Job *job)
{
    LEDGER_LOCKED(job->ledger);
    const Project *project = project_of(job->ledger->task);
    const GPtrArray *members = project_team(project)->members;
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < members->len; i++) {
        const Member *member = members->pdata[i];
        g_autoptr(json_t) names = json_array();
        for (char **superior = member->superiors; *superior; superior++)
            json_append_text(names, project_name(project, *superior));
        g_autofree char *superiors = json_join(names, ", ");
        const char *line = member->human                           ? "project.roster_human"
                           : member == project_team(project)->lead ? "project.roster_lead"
                                                                   : "project.roster_member";
        phrase_append(text, job->desk.language, line, "name", member->name, "post", member->post, "superiors",
                      superiors, NULL);
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, FALSE);
}

char *round_system_prompt(Job *job, gboolean is_for_form)
{
    GString *prompt = g_string_new(NULL);
    g_autofree char *rules = rules_text(job, RULES_COMMON);
    g_autofree char *team = is_for_form ? NULL : roster(job);
    g_autofree char *own = rules_text(job, round_member(job));
    add_section(prompt, job, "project.rules", rules, G_MAXINT32);
    add_section(prompt, job, "project.team", team, G_MAXINT32);
    g_string_append(prompt, own);
    if (is_for_form)
        return g_string_free(prompt, FALSE);
    phrase_append(g_string_append(prompt, "\n\n"), job->desk.language, "project.own_drafts", "id",
                  round_member(job), NULL);
    if (round_is_leads(job))
        phrase_append(g_string_append_c(prompt, ' '), job->desk.language, "project.you_lead", NULL);
    if (rules_are_condensed(job))
        phrase_append(g_string_append_c(prompt, ' '), job->desk.language, "project.rules_in_full", NULL);
    return g_string_free(prompt, FALSE);
}

/* Only the goal has no limit on its length. */
static char *content_that_fits(const Job *job, const json_t *message)
{
    const char *content = json_text(message, "content");
    gsize room = round_share(job, GOAL_AS_MAIL_SHARE);
    if (!json_text_is(job->opened, "request", content) || text_tokens(content) <= room)
        return g_strdup(content);
    g_autofree char *start = text_clip(content, room);
    return phrase(job->desk.language, "project.goal_in_part", "text", start, NULL);
}

/* Every line of a message is quoted, so none can pass for the heading of another. */
static char *mail_text(Job *job, const json_t *mail)
{
    const Project *project = project_of(job->ledger->task);
    GString *text = g_string_new(NULL);
    json_each (message, mail) {
        g_autofree char *files = json_join(json_object_get(message, "files"), ", ");
        g_autofree char *content = content_that_fits(job, message);
        g_autoptr(GString) quoted = g_string_new(content);
        g_string_replace(quoted, "\r", "", 0);
        g_string_replace(quoted, "\n", "\n> ", 0);
        phrase_append(text, job->desk.language, "project.message", "id", NUMBER_TEXT(json_int(message, "id")),
                      "kind", json_text(message, "kind"), "from",
                      project_name(project, json_text(message, "from")), NULL);
        g_string_append_printf(text, "%s%s\n> %s\n", *files ? " " : "", files, quoted->str);
    }
    return g_string_free(text, FALSE);
}

/* The latest come first, since the end may be cut. */
static char *facts_text(const Task *task)
{
    GString *text = g_string_new(NULL);
    const char *key;
    json_t *fact;
    json_object_foreach (blackboard_of(task), key, fact) {
        g_autofree char *value = value_text(json_object_get(fact, "value"));
        const char *name = fact_is_disputed(fact)        ? "project.fact_disputed"
                           : json_text(fact, "ruled_by") ? "project.fact_ruled"
                                                         : "project.fact";
        g_autofree char *line =
            phrase(project_language(task), name, "name", json_text(fact, "name"), "value", value, NULL);
        g_string_prepend(g_string_prepend_c(text, '\n'), g_strdelimit(line, "\n", ' '));
    }
    return g_string_free(text, FALSE);
}

static void add_item(GString *list, const Job *job, const char *name, const json_t *message,
                     const char *party)
{
    g_autofree char *start = text_clip(json_text(message, "content"), ITEM_TOKENS);
    g_autofree char *files = json_join(json_object_get(message, "files"), ", ");
    phrase_append(list, job->desk.language, name, "member",
                  project_name(project_of(job->ledger->task), json_text(message, party)), "content",
                  g_strdelimit(start, "\n", ' '), "files", files, NULL);
    g_string_append_c(list, '\n');
}

char *round_work_list(Job *job, const json_t *open, const json_t *sent)
{
    LEDGER_LOCKED(job->ledger);
    const Task *task = job->ledger->task;
    GString *list = g_string_new(NULL);
    g_autoptr(json_t) conflicts = sent ? NULL : conflicts_open(task);
    json_each (fact, conflicts) {
        g_autofree char *text = conflict_text(task, fact);
        if (g_str_equal(conflict_judge(project_of(task), fact), round_member(job)))
            add_section(list, job, "project.do_rule", text, G_MAXINT32);
    }
    json_each (message, open)
        if (!mail_settles(sent, message))
            add_item(list, job, message_delivers(message) ? "project.do_judge" : "project.do_answer", message,
                     "from");
    json_each (message, project_of(task)->messages)
        if (json_flag(message, "open") && message_asks(message) &&
            json_text_is(message, "from", round_member(job)))
            add_item(list, job, "project.do_wait", message, "to");
    return g_string_free(list, FALSE);
}

static void add_existing(json_t *paths, const Job *job, const json_t *messages)
{
    json_each (message, messages)
        json_each (file, json_object_get(message, "files"))
            if (json_object_get(job->step->view, json_string_value(file) + strlen(OUTBOX)) &&
                !json_has_text(paths, json_string_value(file)))
                json_array_append(paths, file);
}

/* The files that the mail is about are shown, which saves the calls that would read them. With none, the
 * user's material is. The rest are only named. */
static void add_files(GString *out, Job *job, const json_t *mail, json_t *shown)
{
    g_autoptr(json_t) paths = json_array();
    g_autoptr(json_t) open = round_open(job);
    add_existing(paths, job, mail);
    add_existing(paths, job, open);
    if (json_array_size(paths) == 0) {
        g_autoptr(json_t) material = work_material(job);
        json_array_extend(paths, material);
    }
    g_autofree char *names = json_join(job->inputs, ", ");
    add_section(out, job, "project.files", names, round_share(job, NAMES_SHARE));
    if (json_array_size(paths) && brief_describe_files(out, &job->desk, paths, round_share(job, FILES_SHARE)))
        json_array_extend(shown, paths);
}

static gboolean holds_goal(const Job *job, const json_t *mail)
{
    json_each (message, mail)
        if (json_text_is(message, "content", json_text(job->opened, "request")))
            return TRUE;
    return FALSE;
}

json_t *round_messages(Job *job, const json_t *mail, json_t *shown)
{
    g_autofree char *system = round_system_prompt(job, FALSE);
    g_autofree char *log = briefing_last_log(job);
    g_autoptr(GString) text = g_string_new(NULL);
    const char *goal = json_text(job->opened, "request");
    gsize room = round_share(job, GOAL_SHARE);
    if (!holds_goal(job, mail))
        add_section(text, job, text_tokens(goal) > room ? "project.goal_in_part" : "project.goal", goal,
                    room);
    add_files(text, job, mail, shown);
    LEDGER_LOCKED(job->ledger);
    g_autofree char *facts = facts_text(job->ledger->task);
    g_autofree char *letters = mail_text(job, mail);
    g_autoptr(json_t) open = round_open(job);
    g_autofree char *work = round_work_list(job, open, NULL);
    add_section(text, job, "project.facts", facts, round_share(job, FACTS_SHARE));
    add_section(text, job, "project.last_log", log, round_share(job, LOG_SHARE));
    add_section(text, job, "project.mail", letters, G_MAXINT32);
    add_section(text, job, "project.work", work, round_share(job, WORK_SHARE));
    return json_pack("[{ss ss} {ss ss}]", "role", "system", "content", system, "role", "user", "content",
                     g_strchomp(text->str));
}
