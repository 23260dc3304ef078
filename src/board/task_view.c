#include "board/task_view.h"

#include "base/phrases.h"
#include "board/org/steps.h"
#include "board/post.h"
#include "board/way.h"
#include "config/policy.h"

enum {
    MOST_CURRENT = 20
};

static const char *const state_names[] = {
    [STEP_PENDING] = "pending", [STEP_RUNNING] = "running", [STEP_WAITING] = "waiting",
    [STEP_DONE] = "done",       [STEP_FAILED] = "failed",   [STEP_SLEEPING] = "waiting",
};

static const char *task_status(const Task *task, gboolean active)
{
    if (task->closed)
        return json_text_or_empty(task->closed, "status");
    if (!task->opened)
        return STATUS_NEW;
    if (active)
        return STATUS_RUNNING;
    if (task->paused)
        return STATUS_PAUSED;
    if (task_find_state(task, STEP_WAITING) || task_find_state(task, STEP_SLEEPING))
        return STATUS_WAITING;
    gboolean has_work = task_find_state(task, STEP_PENDING) || task_find_state(task, STEP_RUNNING);
    return has_work || !task->way || task->way->is_plan ? STATUS_PAUSED : STATUS_IDLE;
}

static json_t *step_view(const Step *step)
{
    json_t *view = json_deep_copy(step->spec);
    json_set_text(view, "role", step_role(step));
    json_set_text(view, "state", state_names[step->state]);
    json_object_set_new(view, "attempts", json_integer(step->attempt));
    json_object_set_new(view, "report", json_deep_copy(step_report(step)));
    json_object_del(json_object_get(view, "report"), "data");
    json_object_del(view, "material");
    return view;
}

static gboolean is_last_work(const Task *task, const Step *step)
{
    for (guint i = 0; i < task->steps->len; i++) {
        const Step *other = task->steps->pdata[i];
        if (step_is(other, KIND_WORK) && !task_whole(task, other) &&
            json_has_text(json_object_get(other->spec, "after"), step->id))
            return FALSE;
    }
    return TRUE;
}

/* The workers' own words reach the user, with no retelling. */
static void add_results(json_t *view, const Task *task)
{
    g_autoptr(json_t) results = json_array();
    json_t *notes = json_array();
    for (guint i = 0; i < task->steps->len; i++) {
        const Step *step = task->steps->pdata[i];
        if (step->state != STEP_DONE || step_is(step, KIND_TOOL) || task_whole(task, step))
            continue;
        if (step_is(step, KIND_WORK) && is_last_work(task, step))
            json_append_text(results, json_text(step_report(step), "result"));
        if (!text_is_blank(json_text(step_report(step), "uncertainty")))
            json_append_text(notes, json_text(step_report(step), "uncertainty"));
    }
    g_autofree char *result = json_join(results, "\n\n");
    json_set_text(view, "result", result);
    json_object_set_new(view, "notes", notes);
}

/* Whether a yes lets code out of the sandbox or raises a budget. */
static gboolean lifts_a_bound(const Task *task, const json_t *question)
{
    const Step *step = task_step(task, json_text(question, "step"));
    return json_text_is(question, "kind", QUESTION_CODE) || json_text_is(question, "tool", HOST_TOOL) ||
           json_text_is(question, "kind", QUESTION_BUDGET) ||
           (step_is(step, KIND_CALL) && json_text_is(step->spec, "reason", CALL_BUDGET));
}

json_t *task_open_questions(const Task *task)
{
    json_t *open = json_array();
    const char *id;
    json_t *question;
    json_object_foreach (task->questions, id, question)
        if (task_question_is_open(task, question))
            json_array_append_new(
                open, json_pack("{ss ss ss? ss? ss? ss* sO* sO* so*}", "id", id, "task", task->name, "step",
                                json_text(question, "step"), "kind", json_text(question, "kind"), "text",
                                json_text(question, "text"), "tool", json_text(question, "tool"), "arguments",
                                json_object_get(question, "arguments"), "estimates",
                                json_object_get(question, "estimates"), "for_admins",
                                lifts_a_bound(task, question) ? json_true() : NULL));
    return open;
}

static json_t *published_files(const Task *task)
{
    json_t *files = json_array();
    const char *path;
    json_t *hash;
    json_object_foreach (task->published, path, hash)
        json_array_append_new(files, json_sprintf("outbox/%s", path));
    return files;
}

/* Takes over `steps`. */
static json_t *view_with(const Task *task, gboolean active, json_t *steps)
{
    json_t *view = json_pack("{ss ss}", "task", task->name, "status", task_status(task, active));
    json_set_text(view, "reason", json_text(task->closed ? task->closed : task->paused, "reason"));
    json_set_text(view, "reason", post_failure(task));
    json_set_text(view, "request", json_text(task->opened, "request"));
    add_results(view, task);
    json_object_set_new(view, "files", published_files(task));
    json_object_set_new(view, "steps", steps);
    json_object_set_new(view, "approvals", task_open_questions(task));
    json_object_set_new(view, "usage", json_deep_copy(task->usage));
    json_set_text(view, "way", json_text(task->opened, "way"));
    ways_each (way, task)
        if (way->view)
            way->view(task, view);
    return view;
}

json_t *task_view(const Task *task, gboolean active)
{
    json_t *steps = json_array();
    for (guint i = 0; i < task->steps->len; i++)
        json_array_append_new(steps, step_view(task->steps->pdata[i]));
    return view_with(task, active, steps);
}

json_t *task_summary(const Task *task, gboolean active)
{
    json_t *steps = json_array();
    for (guint i = 0; i < task->steps->len && json_array_size(steps) < MOST_CURRENT; i++) {
        const Step *step = task->steps->pdata[i];
        if (step->state != STEP_DONE && step->state != STEP_PENDING)
            json_array_append_new(steps, step_view(step));
    }
    return view_with(task, active, steps);
}

json_t *usage_by(const json_t *events, const char *key)
{
    json_t *totals = json_object();
    json_each (event, events) {
        if (!json_object_get(event, "usage"))
            continue;
        const char *value = json_text_or_empty(event, key);
        if (!json_object_get(totals, value))
            json_object_set_new(totals, value, json_object());
        usage_add(json_object_get(totals, value), event);
    }
    return totals;
}

void report_append_parts(GString *page, const json_t *report, Language language)
{
    static const char *const parts[] = {"result", "evidence", "files", "failed", "next", "uncertainty"};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        const json_t *part = json_object_get(report, parts[i]);
        g_autofree char *text =
            json_is_array(part) ? json_join(part, "\n") : g_strdup(json_string_value(part));
        g_autofree char *heading = g_strconcat("board.report_", parts[i], NULL);
        if (!text_is_blank(text))
            g_string_append_printf(page, "\n\n## %s\n\n%s", phrase_lookup(language, heading),
                                   g_strchomp(text));
    }
    g_string_append_c(page, '\n');
}

char *report_markdown(const Step *step, const json_t *report, Language language)
{
    GString *page = g_string_new(NULL);
    phrase_append(page, language, "board.report_title", "step", step->id, "role", step_role(step), "status",
                  json_text(report, "status"), NULL);
    report_append_parts(page, report, language);
    return g_string_free(page, FALSE);
}
