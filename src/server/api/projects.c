/* Projects, apart from their messages. */
#include "board/org/founding.h"
#include "board/org/overview.h"
#include "server/listing.h"
#include "server/steering.h"

static json_t *list(Exchange *exchange, GError **error)
{
    static const char sql[] =
        "SELECT task, title, paused, unread, conflicts, updated FROM projects"
        " WHERE may_see('" SCOPE_PROJECT "' || task) AND (:search IS NULL OR task IN (SELECT task FROM tasks"
        "  WHERE id IN (SELECT rowid FROM task_words WHERE task_words MATCH sought(:search))))"
        " ORDER BY last DESC LIMIT :limit + 1 OFFSET :offset";
    return listing_page(exchange, "projects", sql, "paused", error);
}

static json_t *found(Exchange *exchange, GError **error)
{
    const json_t *body = exchange->body;
    g_autoptr(json_t) paths = upload_paths(exchange, json_object_get(body, "uploads"), error);
    if (!paths)
        return NULL;
    g_auto(GStrv) files = json_to_strv(paths);
    Founding founding = {json_text(body, "goal"), json_text(body, "team"), json_flag(body, "private"),
                         .files = (const char *const *)files};
    g_autofree char *task = project_found(exchange->config, &founding, error);
    g_autoptr(json_t) opened =
        task ? site_request(exchange->site, json_pack("{ss ss}", "do", "found", "task", task), error) : NULL;
    exchange->status = MHD_HTTP_CREATED;
    return g_steal_pointer(&opened);
}

static json_t *show(Exchange *exchange, GError **error)
{
    const char *task = json_text(exchange->path, "task");
    g_autofree char *scope = g_strconcat(SCOPE_PROJECT, task, NULL);
    json_t *overview = project_overview(exchange->site->board, task, error);
    json_each (question, json_object_get(overview, "approvals"))
        steering_show_question(exchange, question, scope);
    return overview;
}

static json_t *logs(Exchange *exchange, GError **error)
{
    return project_work_logs(exchange->site->board, json_text(exchange->path, "task"),
                             json_text(exchange->query, "member"), json_int(exchange->query, "before"),
                             error);
}

/* Takes over `request`. */
static json_t *ask(Exchange *exchange, const char *what, json_t *request, GError **error)
{
    json_object_update_new(request,
                           json_pack("{ss ss ss}", "do", what, "task", json_text(exchange->path, "task"),
                                     "account", steering_signature(exchange->account)));
    return site_request(exchange->site, request, error);
}

static json_t *hold(Exchange *exchange, GError **error)
{
    return ask(exchange, "hold", json_pack("{sb}", "held", json_flag(exchange->body, "paused")), error);
}

static json_t *rule(Exchange *exchange, GError **error)
{
    return ask(exchange, "rule", json_copy(exchange->body), error);
}

const Endpoint routes_projects[] = {
    {"GET", "/api/projects", READERS, .serve = list},
    {"POST", "/api/projects", ADMIN, .serve = found},
    {"GET", "/api/projects/{task}", READERS, .serve = show},
    {"GET", "/api/projects/{task}/logs", READERS, .serve = logs},
    {"PUT", "/api/projects/{task}/paused", WORKERS, .serve = hold},
    {"POST", "/api/projects/{task}/rulings", WORKERS, .serve = rule},
    {0},
};
