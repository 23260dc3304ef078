/* The board: listing, making and steering tasks. */
#include "server/listing.h"
#include "server/steering.h"

#include "board/inspect/detail.h"
#include "board/inspect/plan_file.h"
#include "board/inspect/preview.h"
#include "board/workspace.h"
#include "config/request.h"

/* Conversations are listed only when they are asked for. */
#define MATCHING                                                                                             \
    " FROM tasks WHERE iif(:way IS NULL, way <> 'conversation', way = :way) AND may_see(scope)"              \
    " AND (:q IS NULL OR id IN (SELECT rowid FROM task_words WHERE task_words MATCH sought(:q)))"

static const char count_sql[] = "SELECT status, count(*) AS count" MATCHING " GROUP BY status";
static const char list_sql[] =
    "SELECT task, way, status, title, reason, workflow, role, parent, updated, steps, steps_done, files, "
    "tokens,"
    " questions, current FROM tasks WHERE id IN (SELECT id" MATCHING " AND status = :status"
    " ORDER BY updated DESC LIMIT :limit OFFSET :offset) ORDER BY updated DESC";

static json_t *list(Exchange *exchange, GError **error)
{
    g_autoptr(json_t) values = json_copy(exchange->query);
    g_autoptr(json_t) counted = listing_rows(exchange, count_sql, values, error);
    g_autoptr(json_t) answer = json_pack("{s{} s[]}", "counts", "tasks");
    const char *wanted = json_text(exchange->query, "status");
    json_each (group, counted) {
        json_object_set(json_object_get(answer, "counts"), json_text(group, "status"),
                        json_object_get(group, "count"));
        if (wanted && !json_text_is(group, "status", wanted))
            continue;
        json_set_text(values, "status", json_text(group, "status"));
        g_autoptr(json_t) rows = listing_rows(exchange, list_sql, values, error);
        if (json_array_extend(json_object_get(answer, "tasks"), rows) != 0)
            return NULL;
    }
    return counted ? g_steal_pointer(&answer) : NULL;
}

static json_t *create(Exchange *exchange, GError **error)
{
    const json_t *body = exchange->body;
    if (json_text(body, "role") && !config_role(exchange->config, json_text(body, "role"), error))
        return NULL;
    g_autofree char *request = request_compose(json_text(body, "request"), json_flag(body, "private"),
                                               json_flag(body, "confirm"), error);
    g_autoptr(json_t) uploads =
        request ? upload_paths(exchange, json_object_get(body, "uploads"), error) : NULL;
    g_auto(GStrv) paths = uploads ? json_to_strv(uploads) : NULL;
    g_autofree char *name =
        paths ? workspace_add_task(exchange->site->workspace, request, (const char *const *)paths, error)
              : NULL;
    if (!name)
        return NULL;
    steering_start(exchange->site, name,
                   json_pack("{sb sb ss*}", "plan", json_flag(body, "plan"), "thorough",
                             json_flag(body, "thorough"), "role", json_text(body, "role")));
    exchange->status = MHD_HTTP_CREATED;
    return json_pack("{ss}", "task", name);
}

static json_t *show(Exchange *exchange, GError **error)
{
    g_autoptr(json_t) events = NULL;
    g_autoptr(Task) task = exchange_task(exchange, &events, error);
    if (!task)
        return NULL;
    g_autofree char *scope = task_scope(exchange->site->workspace, task->name);
    json_t *view = task_detail(task, events);
    steering_explain(exchange->site, view);
    json_each (question, json_object_get(view, "approvals"))
        steering_show_question(exchange, question, scope);
    json_object_update_new(view, json_pack("{sb sb so}", "may_change",
                                           account_may(exchange->account, RIGHT_CHANGE, scope),
                                           "has_open_plan", plan_file_is_open(task), "claims",
                                           claims_in(json_text_or_empty(view, "result"))));
    return view;
}

static json_t *show_step(Exchange *exchange, GError **error)
{
    const char *id = json_text(exchange->query, "id");
    g_autoptr(json_t) events = NULL;
    g_autoptr(Task) task = exchange_task(exchange, &events, error);
    if (task && !task_step(task, id))
        return refuse(error, MHD_HTTP_NOT_FOUND, _("%s has no step “%s”."), task->name, id);
    return task ? step_detail(task, events, id, error) : NULL;
}

static json_t *run(Exchange *exchange, G_GNUC_UNUSED GError **error)
{
    const char *task = json_text(exchange->path, "task");
    steering_start(exchange->site, task, json_pack("{sb}", "plan", json_flag(exchange->body, "plan")));
    return json_pack("{ss}", "task", task);
}

static gboolean steer(const Exchange *exchange, const char *action, GError **error)
{
    json_t *request = json_pack("{ss ss}", "do", action, "task", json_text(exchange->path, "task"));
    json_object_update_missing(request, exchange->body);
    g_autoptr(json_t) view = site_request(exchange->site, request, error);
    return view != NULL;
}

static json_t *cancel(Exchange *exchange, GError **error)
{
    return steer(exchange, "cancel", error) ? json_copy(exchange->path) : NULL;
}

static json_t *retry(Exchange *exchange, GError **error)
{
    return steer(exchange, "retry", error) ? run(exchange, error) : NULL;
}

static json_t *revise(Exchange *exchange, GError **error)
{
    return steer(exchange, "revise", error) ? run(exchange, error) : NULL;
}

static json_t *show_plan(Exchange *exchange, GError **error)
{
    g_autoptr(Task) task = exchange_task(exchange, NULL, error);
    g_autofree char *text = task ? plan_file_read(task, error) : NULL;
    if (!text)
        return NULL;
    json_t *roles = json_array();
    for (guint i = 0; i < exchange->config->roles->len; i++)
        json_append_text(roles, ((Role *)exchange->config->roles->pdata[i])->name);
    return json_pack("{ss so}", "text", text, "roles", roles);
}

static json_t *edit_plan(Exchange *exchange, GError **error)
{
    g_autoptr(Task) task = exchange_task(exchange, NULL, error);
    return task && plan_file_write(exchange->config, task, json_text(exchange->body, "text"), error)
               ? show_plan(exchange, error)
               : NULL;
}

const Endpoint routes_tasks[] = {
    {"GET", "/api/tasks", READERS, .serve = list},
    {"POST", "/api/tasks", ADMIN, .serve = create},
    {"GET", "/api/tasks/{task}", READERS, .serve = show},
    {"GET", "/api/tasks/{task}/step", READERS, .serve = show_step},
    {"POST", "/api/tasks/{task}/run", WORKERS, .serve = run},
    {"POST", "/api/tasks/{task}/cancel", WORKERS, .serve = cancel},
    {"POST", "/api/tasks/{task}/retry", WORKERS, .serve = retry},
    {"POST", "/api/tasks/{task}/revise", ADMIN, .serve = revise},
    {"GET", "/api/tasks/{task}/plan", READERS, .serve = show_plan},
    {"PUT", "/api/tasks/{task}/plan", ADMIN, .serve = edit_plan},
    {0},
};
