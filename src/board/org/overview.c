#include "board/org/overview.h"

#include "board/blackboard.h"
#include "board/board_private.h"
#include "board/briefing.h"
#include "board/org/mail.h"
#include "board/org/steps.h"
#include "board/task_view.h"
#include "memory/memory.h"

enum {
    PAGE_LOGS = 30
};

static gboolean is_at_work(const Task *task, const char *id)
{
    for (guint i = task->steps->len; i > 0; i--) {
        const Step *step = task->steps->pdata[i - 1];
        if (step->busy && g_strcmp0(step_role(step), id) == 0)
            return TRUE;
    }
    return FALSE;
}

static json_t *member_view(const Task *task, const char *id)
{
    const Project *project = project_of(task);
    g_autoptr(json_t) unread = mail_unread(project, id);
    return json_pack("{ss ss sb sI sb}", "id", id, "name", project_name(project, id), "human",
                     project_is_human(project, id), "unread", (json_int_t)json_array_size(unread), "working",
                     is_at_work(task, id));
}

static json_t *members_of(const Task *task)
{
    const Project *project = project_of(task);
    json_t *members = json_pack("[o]", member_view(task, project_person(project)));
    const char *id;
    json_t *name;
    json_object_foreach (json_object_get(project->organised, "names"), id, name)
        if (!g_str_equal(id, project_person(project)))
            json_array_append_new(members, member_view(task, id));
    return members;
}

static json_t *conflict_view(const Project *project, const json_t *fact)
{
    json_t *claims = json_array();
    const char *author;
    json_t *value;
    json_object_foreach (json_object_get(fact, "claims"), author, value)
        json_array_append_new(claims, json_pack("{ss so}", "member", project_name(project, author), "value",
                                                json_deep_copy(value)));
    return json_pack("{ss so}", "name", json_text(fact, "name"), "claims", claims);
}

static json_t *fact_view(const Project *project, const json_t *fact)
{
    const char *judge = json_text(fact, "ruled_by");
    return json_pack("{ss so? ss* ss*}", "name", json_text(fact, "name"), "value",
                     json_deep_copy(json_object_get(fact, "value")), "ruled_by",
                     judge ? project_name(project, judge) : NULL, "reason", json_text(fact, "reason"));
}

json_t *project_overview(Board *board, const char *name, GError **error)
{
    g_autoptr(Ledger) ledger = project_ledger(board, name, error);
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    const Task *task = ledger->task;
    const Project *project = project_of(task);
    g_autoptr(json_t) view = task_summary(task, ledger->running);
    json_t *overview = json_pack(
        "{ss ss sO sb ss ss sI sI so sO s[] s[]}", "task", task->name, "goal",
        json_text_or_empty(task->opened, "request"), "status", json_object_get(view, "status"), "paused",
        project->is_held, "lead", project_lead(project), "person", project_person(project), "rounds",
        (json_int_t)project->rounds, "messages", (json_int_t)json_array_size(project->messages), "members",
        members_of(task), "approvals", json_object_get(view, "approvals"), "conflicts", "facts");
    json_set_text(overview, "reason", json_text(view, "reason"));
    const char *key;
    json_t *fact;
    json_object_foreach (blackboard_of(task), key, fact) {
        gboolean is_open = fact_is_disputed(fact);
        json_array_append_new(json_object_get(overview, is_open ? "conflicts" : "facts"),
                              (is_open ? conflict_view : fact_view)(project, fact));
    }
    return overview;
}

/* NULL where the step left no log, or the user has removed it. */
static json_t *log_of(const Ledger *ledger, const Step *step)
{
    g_autofree char *key = briefing_task_key(ledger);
    Memory memory = {ledger->board->config, step_role(step), json_flag(ledger->task->opened, "private"),
                     .task = key};
    g_autofree char *text = memory_read_log(&memory, step->id);
    return text ? json_pack("{sI ss ss ss ss}", "place", (json_int_t)step->order + 1, "step", step->id,
                            "member", project_name(project_of(ledger->task), step_role(step)), "time",
                            json_text_or_empty(step->ended, "time"), "text", text)
                : NULL;
}

json_t *project_work_logs(Board *board, const char *name, const char *member, gint64 before, GError **error)
{
    g_autoptr(Ledger) ledger = project_ledger(board, name, error);
    if (!ledger)
        return NULL;
    LEDGER_LOCKED(ledger);
    const GPtrArray *steps = ledger->task->steps;
    json_t *logs = json_array();
    for (guint i = steps->len; i > 0 && json_array_size(logs) <= PAGE_LOGS; i--) {
        const Step *step = steps->pdata[i - 1];
        if (step_is(step, KIND_ROUND) && step_has_ended(step) && (!before || step->order + 1 < before) &&
            (!member || g_strcmp0(step_role(step), member) == 0))
            json_array_append_new(logs, log_of(ledger, step));
    }
    return json_pack("{so sb}", "logs", logs, "more", json_array_remove(logs, PAGE_LOGS) == 0);
}
