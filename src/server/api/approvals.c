/* All that waits for a person, and their answers. */
#include "server/listing.h"
#include "server/steering.h"

#include "board/task_view.h"

#define WAITING_QUESTIONS " FROM questions JOIN tasks USING (task) WHERE may_see(scope)"

static json_t *list(Exchange *exchange, GError **error)
{
    g_autoptr(json_t) counted =
        listing_rows(exchange, "SELECT count(*) AS total" WAITING_QUESTIONS, NULL, error);
    g_autoptr(json_t) rows =
        counted ? listing_rows(exchange,
                               "SELECT question, scope, time, title, way, workflow" WAITING_QUESTIONS
                               " ORDER BY time, task LIMIT :limit OFFSET :offset",
                               exchange->query, error)
                : NULL;
    if (!rows)
        return NULL;
    json_each (row, rows) {
        steering_show_question(exchange, json_object_get(row, "question"), json_text(row, "scope"));
        json_object_update_new(row, json_incref(json_object_get(row, "question")));
        json_object_del(row, "question");
        json_object_del(row, "scope");
    }
    return json_pack("{sI sO}", "total", (json_int_t)json_int(json_array_get(counted, 0), "total"),
                     "approvals", rows);
}

static gboolean require_decider(const Exchange *exchange, const char *id, GError **error)
{
    g_autofree char *name = g_strndup(id, strrchr(id, '.') ? (gsize)(strrchr(id, '.') - id) : strlen(id));
    g_autoptr(Task) task = require_task(exchange, name, RIGHT_CHANGE, error)
                               ? task_load(exchange->site->workspace, name, NULL, error)
                               : NULL;
    if (!task)
        return FALSE;
    /* Ids can be foreseen, and the question might be asked between this check and the decision. */
    const json_t *question = json_object_get(task->questions, id);
    if (!question)
        return !!refuse(error, MHD_HTTP_NOT_FOUND, _("There is no %s, or this account may not see it."), id);
    g_autofree char *scope = task_scope(exchange->site->workspace, name);
    g_autoptr(json_t) open = task_open_questions(task);
    json_each (shown, open)
        question = json_text_is(shown, "id", id) ? shown : question;
    return steering_may_decide(exchange->account, question, scope) ||
           refuse(error, MHD_HTTP_FORBIDDEN, _("Only an admin may decide %s."), id);
}

/* A decision wakes a task of any other way by itself. */
static void go_on(Site *site, const json_t *decided)
{
    const char *name = json_text(decided, "task");
    g_autoptr(Task) task = task_load(site->workspace, name, NULL, NULL);
    if (json_flag(decided, "by_hand"))
        steering_start(
            site, name,
            json_pack("{ss ss ss}", "do", "tool", "task", name, "step", json_text(decided, "step")));
    else if (task && !json_text(task->opened, "way"))
        steering_start(site, name, NULL);
}

static json_t *decide(Exchange *exchange, GError **error)
{
    const char *id = json_text(exchange->path, "id");
    if (!require_decider(exchange, id, error))
        return NULL;
    json_t *request =
        json_pack("{ss ss ss}", "do", "decide", "question", id, "by", steering_signature(exchange->account));
    json_object_update_missing(request, exchange->body);
    g_autoptr(json_t) decided = site_request(exchange->site, request, error);
    if (!decided)
        return NULL;
    go_on(exchange->site, decided);
    return json_pack("{ss}", "task", json_text(decided, "task"));
}

const Endpoint routes_approvals[] = {
    {"GET", "/api/approvals", READERS, .serve = list},
    {"POST", "/api/approvals/{id}", WORKERS, .serve = decide},
    {0},
};
