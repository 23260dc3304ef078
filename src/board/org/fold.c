/* How each event changes a project. Progress is a version of a file, a fact or an acceptance that the project
 * has not seen before; whatever measures circling counts from the last. */
#include "board/org/mail.h"

#include "base/hash.h"
#include "journal/store.h"
#include "tools/grounding.h"
#include "tools/report.h"

static void keep(json_t **slot, json_t *value)
{
    g_autoptr(json_t) old = *slot;
    *slot = json_incref(value);
}

static gint64 count(json_t *counts, const char *key)
{
    json_object_set_new(counts, key, json_integer(json_int(counts, key) + 1));
    return json_int(counts, key);
}

static void start_afresh(Project *project)
{
    json_object_clear(project->said);
    json_object_clear(project->reminders);
}

/* Takes over `what`. */
static void note_progress(Project *project, const json_t *event, json_t *what)
{
    g_autoptr(json_t) owned = what;
    g_autofree char *key = json_to_text(owned);
    if (count(project->seen, key) > 1)
        return;
    start_afresh(project);
    if (json_text(event, "step"))
        count(project->seen, json_text(event, "step"));
}

static void doubt(Project *project)
{
    keep(&project->declared, NULL);
    keep(&project->checked, NULL);
    project->is_delivered = FALSE;
}

static void excuse(Project *project)
{
    start_afresh(project);
    json_object_clear(project->rejected);
    project->excused = (gint64)json_array_size(project->messages);
}

static void reopen(Task *task)
{
    Project *project = project_of(task);
    keep(&task->closed, NULL);
    keep(&project->stopped, NULL);
    doubt(project);
    excuse(project);
}

static void take_version(Project *project, const json_t *change, const char *author, const char *step)
{
    const char *path = json_text_or_empty(change, "path");
    const json_t *old = json_object_get(project->versions, path);
    const char *replaced = !json_text_is(old, "author", author) ? json_text(old, "author")
                           : json_text_is(old, "step", step)    ? json_text(old, "replaced")
                                                                : NULL;
    gboolean is_given = old ? json_flag(old, "given") : !step;
    json_object_set_new(project->versions, path,
                        json_pack("{ss ss* sI ss* sb}", "author", author, "step", step, "at",
                                  (json_int_t)json_array_size(project->messages), "replaced", replaced,
                                  "given", is_given));
}

static void on_files(Task *task, Step *step, json_t *event)
{
    Project *project = project_of(task);
    gboolean is_round = step_is(step, KIND_ROUND);
    json_each (change, json_object_get(event, "files")) {
        take_version(project, change, is_round ? step_role(step) : project_person(project), step->id);
        note_progress(project, event,
                      json_pack("[s? s?]", json_text(change, "path"), json_text(change, "new")));
        if (is_round)
            doubt(project);
    }
}

/* The team works on from the user's version, and may replace it. Only an edit that crossed one of the team's
 * stays the user's own, with the team's version beside it. */
static void on_edited(Task *task, json_t *event)
{
    Project *project = project_of(task);
    json_each (change, json_object_get(event, "changes")) {
        const char *path = json_text_or_empty(change, "path");
        const char *hash = json_text(change, "new");
        if (!hash && json_text(task->opened, "folder") &&
            json_text_is(task->head, path, json_text(change, "old")))
            manifest_set(task->head, path, NULL);
        if (g_strcmp0(json_text(task->head, path), hash) == 0) {
            manifest_set(task->edited, path, NULL);
            take_version(project, change, project_person(project), NULL);
        }
    }
}

/* A version that was written after the delivery is not the one that was judged. */
static void judge_files(Project *project, const json_t *delivery, gboolean accepts, const json_t *event)
{
    json_each (file, json_object_get(delivery, "files")) {
        json_t *version = json_object_get(project->versions, json_string_value(file) + strlen(OUTBOX));
        if (!version || json_int(version, "at") >= json_int(delivery, "id"))
            continue;
        json_object_del(version, accepts ? "rejected_by" : "accepted_by");
        json_set_text(version, accepts ? "accepted_by" : "rejected_by", json_text(delivery, "to"));
        if (accepts)
            note_progress(project, event, json_pack("[O O]", file, version));
    }
}

/* A member can only have answered what it has read. A person's answer shows that they have. */
static void settle(Project *project, const json_t *answer, const json_t *event)
{
    g_autoptr(json_t) open = mail_open(project, json_text(answer, "from"));
    json_each (message, open) {
        if (!message_settles(answer, message) ||
            !(json_flag(message, "read") || json_text_is(answer, "by", PERSON)))
            continue;
        mail_set(project, message, "open", FALSE);
        mail_set(project, message, "read", TRUE);
        if (message_delivers(message))
            judge_files(project, message, message_is(answer, MAIL_ACCEPT), event);
    }
}

static void count_rejections(Project *project, json_t *message)
{
    const char *from = json_text(message, "from");
    g_autofree char *pair = g_strjoin(" ", from, json_text(message, "to"), NULL);
    g_autofree char *by_code = g_strjoin(" ", RUNTIME, from, NULL);
    if (message_is(message, MAIL_REJECT))
        json_object_set_new(message, "rejections", json_integer(count(project->rejected, pair)));
    if (message_is(message, MAIL_ACCEPT) || message_delivers(message))
        json_object_del(project->rejected, message_delivers(message) ? by_code : pair);
}

static void count_repeats(Project *project, json_t *message)
{
    g_autofree char *essence = grounding_essence(json_text_or_empty(message, "content"));
    g_autofree char *hash = hash_text(essence);
    g_autofree char *key = g_strjoin(" ", json_text(message, "from"), json_text(message, "to"), hash, NULL);
    if (message_is(message, MAIL_REMINDER))
        count(project->reminders, json_text(message, "to"));
    else if (message_wakes(message))
        json_object_set_new(message, "repeats", json_integer(count(project->said, key)));
}

/* The chain goes on from the longest that woke the round. */
static void count_hops(const Project *project, json_t *message, const json_t *event)
{
    const json_t *cause = NULL;
    json_each (id, json_object_get(event, "read")) {
        const json_t *read = project_message(project, json_integer_value(id));
        if (message_wakes(read) && json_int(read, "hops") >= json_int(cause, "hops"))
            cause = read;
    }
    gboolean is_fresh = json_object_get(project->seen, json_text_or_empty(event, "step")) ||
                        json_int(cause, "id") <= project->excused;
    json_object_set(message, "cause", json_object_get(cause, "id"));
    json_object_set_new(message, "hops", json_integer(1 + (is_fresh ? 0 : json_int(cause, "hops"))));
}

static void add_message(Task *task, const json_t *sent, const json_t *event)
{
    Project *project = project_of(task);
    json_t *message = json_pack("{sI sO* ss sO*}", "id", (json_int_t)json_array_size(project->messages) + 1,
                                "time", json_object_get(event, "time"), "by",
                                json_text_or_empty(event, json_text(event, "by") ? "by" : "role"), "step",
                                json_object_get(event, "step"));
    json_object_update(message, (json_t *)sent);
    gboolean is_runtime = json_text_is(sent, "from", RUNTIME);
    if (is_runtime)
        json_set_text(message, "by", RUNTIME);
    mail_set(project, message, "read", FALSE);
    mail_set(project, message, "open", !is_runtime && (message_asks(sent) || message_delivers(sent)));
    gboolean wakes_member = message_wakes(sent) && !project_is_human(project, json_text(sent, "to"));
    if (wakes_member && json_text_is(message, "by", PERSON))
        reopen(task);
    else if (wakes_member && json_text_is(sent, "to", project_lead(project)))
        doubt(project);
    settle(project, message, event);
    count_rejections(project, message);
    count_repeats(project, message);
    count_hops(project, message, event);
    json_array_append_new(project->messages, message);
}

static void add_mail(Task *task, const json_t *event)
{
    json_each (message, json_object_get(event, "mail"))
        add_message(task, message, event);
    if (json_text(event, "sent_as"))
        json_object_set_new(project_of(task)->sent, json_text(event, "sent_as"),
                            json_integer((json_int_t)json_array_size(project_of(task)->messages)));
}

static void on_organised(Task *task, json_t *event)
{
    g_autoptr(json_t) opened = json_copy(task->opened);
    json_object_update(opened, json_object_get(event, "opened"));
    keep(&task->opened, opened);
    keep(&project_of(task)->organised, event);
    add_mail(task, event);
}

static void flag(Project *project, const json_t *ids, const char *name, gboolean value)
{
    json_each (id, ids)
        mail_set(project, project_message(project, json_integer_value(id)), name, value);
}

static void on_flagged(Task *task, json_t *event)
{
    Project *project = project_of(task);
    flag(project, json_object_get(event, "ids"), "read", json_flag(event, "read"));
    json_each (id, json_flag(event, "read") ? NULL : json_object_get(event, "ids")) {
        const json_t *message = project_message(project, json_integer_value(id));
        if (message_wakes(message) && !project_is_human(project, json_text(message, "to")))
            reopen(task);
    }
}

static void on_posted(Task *task, json_t *event)
{
    Project *project = project_of(task);
    flag(project, json_object_get(event, "read"), "read", TRUE);
    flag(project, json_object_get(event, "returned"), "open", FALSE);
    for (const char *const *part = (const char *[]){"facts", "rulings", NULL}; *part; part++)
        if (json_object_size(json_object_get(event, *part)))
            note_progress(project, event, json_pack("[s O]", *part, json_object_get(event, *part)));
    if (json_flag(event, "excused"))
        excuse(project);
    if (json_flag(event, "granted"))
        project->rounds_before = project->rounds;
    /* Mail that reached the lead during its round may change its mind. */
    g_autoptr(json_t) unread =
        json_text(event, "declared") ? mail_unread(project, project_lead(project)) : NULL;
    if (unread && !mail_first(unread, NULL, message_wakes))
        keep(&project->declared, json_object_get(event, "declared"));
    json_object_set(project->results, json_text_or_empty(event, "role"), json_object_get(event, "result"));
    add_mail(task, event);
}

/* A note on the rejection of the final delivery is a message to the lead. */
static void on_revised(Task *task, json_t *event)
{
    const Project *project = project_of(task);
    g_autoptr(json_t) message =
        mail_new(project_person(project), project_lead(project), MAIL_REQUEST, json_text(event, "text"));
    json_set_text(message, "by", PERSON);
    task->is_stale = FALSE;
    add_message(task, message, event);
}

static void on_held(Task *task, json_t *event)
{
    project_of(task)->is_held = json_flag(event, "held");
}

static void on_added(Task *task, json_t *event)
{
    json_each (spec, json_object_get(event, "steps"))
        project_of(task)->rounds += json_text_is(spec, "kind", KIND_ROUND);
}

static void on_retried(Task *task, G_GNUC_UNUSED json_t *event)
{
    keep(&project_of(task)->stopped, NULL);
}

static void on_ended(Task *task, Step *step, G_GNUC_UNUSED json_t *event)
{
    Project *project = project_of(task);
    json_t *report = (json_t *)step_report(step);
    gboolean is_done = json_text_is(report, "status", REPORT_DONE);
    gboolean is_delivery = step_is(step, KIND_DELIVER) && project->checked;
    if (step_is(step, KIND_CHECK) && is_done && project->declared)
        keep(&project->checked, report);
    project->is_delivered |= is_delivery && is_done;
    if (!is_done && (is_delivery || step_is(step, KIND_CALL)))
        keep(&project->stopped, json_object_get(report, "failed"));
}

const Fold project_folds[] = {
    {"*", .on_step = on_files},
    {"edited", .on_task = on_edited},
    {"organised", .on_task = on_organised},
    {"posted", .on_task = on_posted},
    {"flagged", .on_task = on_flagged},
    {"revised", .on_task = on_revised},
    {"held", .on_task = on_held},
    {"added", .on_task = on_added},
    {"retried", .on_task = on_retried},
    {"ended", .on_step = on_ended},
    {0},
};
