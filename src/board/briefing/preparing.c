/* Chooses what a step is told. A step with material of its own is shown no other work unless it asks, since
 * last month's figures look just like this month's. */
#include "board/briefing/private.h"

#include "base/phrases.h"
#include "memory/search.h"
#include "tools/mail/seen.h"

enum {
    LONGEST_QUESTION = 300, /* tokens; more is an order, whatever marks it has */
    MOST_TOKENS = 3000,
    MOST_PASSAGES = 5,
    MOST_PASSAGES_IF_SMALL = 2,
};

/* What code can tell of a brief. */
typedef struct {
    const char *text;
    gboolean has_material;
    gboolean is_question;
    gboolean looks_back;
    gboolean is_keepsake;
} Brief;

/* A plan's briefs are written by a model that has seen the files, so there the request must say it too. */
static gboolean user_asks_to_remember(const Job *job, const char *brief)
{
    g_autofree char *changes = json_join(json_object_get(job->opened, "changes"), "\n");
    g_autofree char *request = g_strjoin("\n", json_text_or_empty(job->opened, "request"), changes, NULL);
    gboolean is_planned = step_is(job->step, KIND_WORK) && job->ledger->task->way->is_plan;
    return phrase_matches("memory.worth_keeping", brief) &&
           (!is_planned || phrase_matches("memory.worth_keeping", request));
}

static Brief read_brief(const Job *job, const char *text)
{
    gboolean has_material = json_array_size(job->inputs) || json_array_size(job->reports) ||
                            json_text(job->step->spec, "part_of");
    gboolean stands_alone = !has_material && text_tokens(text) <= LONGEST_QUESTION;
    gboolean is_keepsake = stands_alone && role_has_tool(job->role, remember_tool.name) &&
                           phrase_matches("memory.keepsake", text) && user_asks_to_remember(job, text);
    return (Brief){text, has_material,
                   stands_alone && !is_keepsake && phrase_matches("memory.question", text),
                   phrase_matches("memory.looks_back", text), is_keepsake};
}

static gboolean is_worth_showing(const json_t *hit, const json_t *topic, const Brief *brief)
{
    g_autofree char *text = g_strjoin(" ", strchr(json_text(hit, "path"), '/'), json_text(hit, "title"),
                                      json_text(hit, "text"), NULL);
    if (!brief->is_question || brief->looks_back)
        return topic_bears(topic, text, BEARS_CLOSELY);
    return (json_flag(hit, "is_near") && json_object_size(topic)) || topic_bears(topic, text, BEARS_LOOSELY);
}

/* A strong model with files to work on, or a plan to make, can search for itself. */
static gboolean wants_passages(const Job *job, const Brief *brief)
{
    if (!search_has_folders(job->mounts) || brief->is_keepsake || json_text(job->step->spec, "part_of"))
        return FALSE;
    if (step_is(job->step, KIND_PLAN))
        return job->traits.small && brief->is_question;
    return job->traits.small || !brief->has_material;
}

static gboolean add_passages(json_t *event, Job *job, const Brief *brief, GError **error)
{
    g_autoptr(json_t) found = briefing_search(&job->port, brief->text, MOST_PASSAGES, error);
    g_autoptr(json_t) topic = topic_of(brief->text);
    g_autoptr(json_t) hits = json_array();
    json_each (hit, json_object_get(found, "hits"))
        if ((!job->traits.small || json_array_size(hits) < MOST_PASSAGES_IF_SMALL) &&
            is_worth_showing(hit, topic, brief))
            json_array_append(hits, hit);
    if (json_array_size(hits)) {
        gsize share = job->traits.small || brief->has_material ? 16 : 6;
        g_autofree char *text = hits_text(hits, brief->text, MIN(job->traits.window / share, MOST_TOKENS));
        json_object_update_new(event, json_pack("{ss sO}", "passages", text, "hits", hits));
    }
    return found != NULL;
}

/* The documents are the source, and an old answer from them may be out of date. */
static gboolean add_memory(json_t *event, const Job *job, const Brief *brief, GError **error)
{
    /* A plan may give a step to a private role, and others then read its work. */
    if (json_flag(job->role->settings, "private") && !job->desk.is_private)
        return TRUE;
    g_autofree char *key = briefing_task_key(job->ledger);
    Memory memory = desk_memory(&job->desk);
    memory.task = key;
    if (memory.is_private && !memory_make_private(&memory, error))
        return FALSE;
    gboolean is_unsourced = !brief->has_material && !brief->is_keepsake && !json_text(event, "passages");
    Recall recall = {
        brief->text, brief->is_question || brief->looks_back ? BEARS_LOOSELY : BEARS_CLOSELY,
        .wants_work = brief->looks_back || is_unsourced,
        .wants_past = brief->looks_back && !brief->has_material,
        .tokens = MIN(job->traits.window / (brief->is_question && !job->traits.small ? 8 : 16), MOST_TOKENS)};
    json_t *recalled = memory_recall(&memory, &recall, error);
    return recalled && json_object_update_new(event, recalled) == 0;
}

static const char *what_is_asked(const json_t *event, const Brief *brief)
{
    if (!brief->is_question)
        return brief->is_keepsake ? ASKS_KEEPING : NULL;
    if (brief->looks_back && (json_text(event, "work") || !json_text(event, "passages")))
        return ASKS_PAST;
    return json_text(event, "passages") ? ASKS_KNOWLEDGE : json_text(event, "facts") ? ASKS_FACT : NULL;
}

/* See agent/following.h. With several files, a script may have to run on each. */
static json_t *tools_after_scripts(const Job *job)
{
    if (!job->traits.small || json_array_size(job->inputs) > 1)
        return NULL;
    gboolean writes = json_array_size(json_object_get(job->step->spec, "outputs")) > 0;
    return json_pack("[s s*]", "finish", writes ? "write" : NULL);
}

/* What was read there reaches this step through reports, files or a conversation's past. */
static gboolean task_has_seen_mail(const Job *job)
{
    LEDGER_LOCKED(job->ledger);
    const GPtrArray *steps = job->ledger->task->steps;
    for (guint i = json_object_get(job->desk.config->settings, "mail") ? steps->len : 0; i > 0; i--)
        if (mail_was_seen(((const Step *)steps->pdata[i - 1])->history))
            return TRUE;
    return FALSE;
}

static gboolean has_begun(const Job *job)
{
    LEDGER_LOCKED(job->ledger);
    json_each (event, job->step->events)
        if (json_text_is(event, "type", "recalled") || json_text_is(event, "type", "prompt"))
            return TRUE;
    return FALSE;
}

gboolean briefing_prepare(Job *job, const char *text, GError **error)
{
    if (has_begun(job))
        return TRUE;
    Brief brief = read_brief(job, text);
    g_autoptr(json_t) event = json_pack("{ss}", "type", "recalled");
    if ((wants_passages(job, &brief) && !add_passages(event, job, &brief, error)) ||
        !add_memory(event, job, &brief, error))
        return FALSE;
    g_autofree char *skills = briefing_skills(job, text);
    json_set_text(event, "skills", skills);
    json_object_set_new(event, "after_scripts", skills ? tools_after_scripts(job) : NULL);
    json_set_text(event, "asks", what_is_asked(event, &brief));
    if (user_asks_to_remember(job, text))
        json_object_set_new(event, "may_remember", json_true());
    if (task_has_seen_mail(job))
        json_object_set_new(event, AFTER_MAIL, json_true());
    return json_object_size(event) == 1 || job->port.record(&job->port, event, error);
}

const json_t *briefing_of(const Job *job)
{
    LEDGER_LOCKED(job->ledger);
    json_each (event, job->step->events)
        if (json_text_is(event, "type", "recalled"))
            return event;
    return NULL;
}

gboolean briefing_asks(const Job *job, const char *what)
{
    return json_text_is(briefing_of(job), "asks", what);
}
