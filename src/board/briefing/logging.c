/* Summaries of finished work, which code makes from the reports. A plan's are made at delivery, so that work
 * which was sent back is never remembered as a finding. */
#include "board/briefing/private.h"

#include "tools/desk.h"

#define DELIVERED "delivered"

enum {
    TELLING_RESULT = 200, /* bytes; a shorter result says little more than that a file is ready */
    OPENING_TOKENS = 500,
};

char *briefing_task_key(const Ledger *ledger)
{
    return g_strdup_printf("%s.%.6s", ledger->task->name, journal_id(ledger->journal));
}

static gboolean log_as(const Job *job, const char *role, const char *step, const char *brief,
                       const json_t *report, GError **error)
{
    g_autofree char *key = briefing_task_key(job->ledger);
    Memory memory = desk_memory(&job->desk);
    memory.role = role;
    memory.task = key;
    return memory_log(&memory, job->ledger->task->name, step, brief, report, error);
}

gboolean briefing_log(const Job *job, const char *brief, const json_t *report, GError **error)
{
    return log_as(job, job->role->name, job->step->id, brief, report, error);
}

char *briefing_last_log(const Job *job)
{
    g_autofree char *key = briefing_task_key(job->ledger);
    Memory memory = desk_memory(&job->desk);
    memory.task = key;
    return memory_last_log(&memory);
}

static void append_text(json_t *summary, const char *member, const char *text)
{
    const char *so_far = json_text_or_empty(summary, member);
    g_autofree char *longer = g_strjoin("\n", so_far, text, NULL);
    if (text && !strstr(so_far, text))
        json_set_text(summary, member, longer);
}

static void add_opening(json_t *summary, const Job *job, const json_t *report)
{
    const char *file = json_string_value(json_array_get(json_object_get(report, "files"), 0));
    g_autofree char *text = file && desk_is_prose(file) ? desk_text(&job->desk, file, NULL) : NULL;
    g_autofree char *opening = text ? g_strstrip(text_clip(text, OPENING_TOKENS)) : NULL;
    append_text(summary, "result", opening);
}

static void add_step(json_t *summary, const Job *job, const Step *step)
{
    static const char *const members[] = {"result", "next", "uncertainty"};
    const json_t *report = step_report(step);
    for (gsize i = 0; i < G_N_ELEMENTS(members); i++)
        append_text(summary, members[i], json_text(report, members[i]));
    if (strlen(json_text_or_empty(report, "result")) < TELLING_RESULT)
        add_opening(summary, job, report);
    json_array_extend(json_object_get(summary, "files"), json_object_get(report, "files"));
}

/* An answer from memory is in memory already. */
static gboolean is_new_work(const Step *step)
{
    json_each (event, step->history)
        if (json_text_is(event, "type", "recalled") && json_text(event, "asks") &&
            !json_text_is(event, "asks", ASKS_KNOWLEDGE))
            return FALSE;
    return TRUE;
}

/* The last step comes first, since it holds the outcome and a summary is cut at its end. */
static gboolean log_role(const Job *job, const Role *role, GError **error)
{
    gboolean owns_all = role == job->role && !json_text(job->opened, "role");
    g_autoptr(json_t) summary = json_pack("{s[]}", "files");
    g_autoptr(GString) briefs = g_string_new(NULL);
    for (guint i = job->earlier->len; i > 0; i--) {
        const Step *step = job->earlier->pdata[i - 1];
        if (!is_new_work(step) || (!owns_all && g_strcmp0(step_role(step), role->name) != 0))
            continue;
        add_step(summary, job, step);
        g_string_prepend(g_string_prepend_c(briefs, '\n'), json_text_or_empty(step->spec, "brief"));
    }
    return log_as(job, role->name, DELIVERED, owns_all ? json_text(job->opened, "request") : briefs->str,
                  briefs->len ? summary : NULL, error);
}

gboolean briefing_log_task(const Job *job, GError **error)
{
    const GPtrArray *roles = job->desk.config->roles;
    for (guint i = 0; i < roles->len; i++)
        if (!log_role(job, roles->pdata[i], error))
            return FALSE;
    return TRUE;
}
