/* Sending and marking messages, each of which is named "TASK:NUMBER". The first two routes have CoordClaw's
 * fields, so that scripts written for it work. */
#include "config/team/outline.h"
#include "server/listing.h"
#include "server/steering.h"

/* Takes over `request`. */
static json_t *ask(const Exchange *exchange, const char *task, json_t *request, GError **error)
{
    json_set_text(request, "task", task);
    json_set_text(request, "account", steering_signature(exchange->account));
    return site_request(exchange->site, request, error);
}

static char *project_meant(const Exchange *exchange, GError **error)
{
    static const char sql[] =
        "SELECT task FROM projects WHERE may_see('" SCOPE_PROJECT "' || task) ORDER BY last DESC LIMIT 1";
    const char *given = json_text(exchange->body, "task");
    g_autoptr(json_t) rows = given ? json_array() : listing_rows(exchange, sql, NULL, error);
    const char *task = given ?: json_text(json_array_get(rows, 0), "task");
    if (rows && !task)
        return refuse(error, MHD_HTTP_NOT_FOUND,
                      _("There is no project yet. Start one with `cadre send --team NAME MESSAGE`."));
    return task && require_task(exchange, task, RIGHT_CHANGE, error) ? g_strdup(task) : NULL;
}

static json_t *receipt(const char *task, const json_t *sent)
{
    const json_t *message = json_object_get(sent, "message"), *view = json_object_get(sent, "view");
    json_int_t id = json_int(message, "id");
    g_autofree char *name = g_strdup_printf("%s:%" JSON_INTEGER_FORMAT, task, id);
    return json_pack("{sb sI ss ss sb s{sI ss ss ss ss ss ss ss ss sb}}", "success", TRUE, "message_id", id,
                     "msg_id", name, "task", task, "paused", json_flag(sent, "held"), "message", "id", id,
                     "msg_id", name, "from_name", json_text(view, "from"), "from_id",
                     json_text(message, "from"), "recipient", json_text(view, "to"), "recipient_id",
                     json_text(message, "to"), "kind", json_text(message, "kind"), "content",
                     json_text(message, "content"), "created_at", json_text(message, "time"), "is_unread",
                     !json_flag(message, "read"));
}

static json_t *send_message(Exchange *exchange, GError **error)
{
    const json_t *body = exchange->body;
    g_autofree char *task = project_meant(exchange, error);
    if (!task)
        return NULL;
    json_t *request = json_pack("{ss sb ss ss* ss* ss*}", "do", "send", "may_repeat", TRUE, "content",
                                json_text(body, "content"), "from", json_text(body, "sender"), "to",
                                json_text(body, "recipient"), "kind", json_text(body, "kind"));
    g_autoptr(json_t) sent = ask(exchange, task, request, error);
    return sent ? receipt(task, sent) : NULL;
}

/* {"marks", "message"} of a message that the account may mark. The schema has seen to the colon. */
static json_t *find_message(const Exchange *exchange, const char *name, GError **error)
{
    static const char sql[] = "SELECT marks, message FROM mail JOIN mail_texts USING (place) WHERE id = :id"
                              " AND project = (SELECT id FROM projects WHERE task = :task)";
    const char *colon = strrchr(name, ':');
    g_autofree char *task = g_strndup(name, (gsize)(colon - name));
    g_autoptr(json_t) values = json_pack("{ss ss}", "task", task, "id", colon + 1);
    g_autoptr(json_t) rows =
        require_task(exchange, task, RIGHT_CHANGE, error) ? listing_rows(exchange, sql, values, error) : NULL;
    if (rows && !json_array_size(rows))
        return refuse(error, MHD_HTTP_NOT_FOUND, _("%s has no message %ld."), task,
                      (long)g_ascii_strtoll(colon + 1, NULL, 10));
    return json_incref(json_array_get(rows, 0));
}

static gboolean flag(const Exchange *exchange, const char *task, json_t *ids, gboolean is_read,
                     GError **error)
{
    g_autoptr(json_t) answer =
        ask(exchange, task, json_pack("{ss sO sb}", "do", "flag", "ids", ids, "read", is_read), error);
    return answer != NULL;
}

static gboolean is_reader(const json_t *body, const json_t *message)
{
    return member_names_equal(json_text_or_empty(body, "reader_id"), json_text(message, "to_id")) ||
           member_names_equal(json_text_or_empty(body, "reader_name"), json_text(message, "to"));
}

static json_t *toggle_read(Exchange *exchange, GError **error)
{
    const json_t *body = exchange->body;
    g_autoptr(json_t) row = find_message(exchange, json_text(body, "msg_id"), error);
    if (!row)
        return NULL;
    const json_t *message = json_object_get(row, "message");
    if (!is_reader(body, message))
        return refuse(error, MHD_HTTP_BAD_REQUEST, _("Only its recipient reads a message, and that is %s."),
                      json_text(message, "to"));
    gboolean is_read = json_text_is(body, "action", "mark_read") ||
                       (!json_text_is(body, "action", "mark_unread") && !(json_int(row, "marks") & 1));
    g_autoptr(json_t) ids = json_pack("[O]", json_object_get(message, "id"));
    return flag(exchange, json_text(message, "task"), ids, is_read, error)
               ? json_pack("{sb ss sb}", "success", TRUE, "msg_id", json_text(message, "msg_id"), "is_unread",
                           !is_read)
               : NULL;
}

/* All are looked up first, so that a mistake marks none. */
static json_t *mark(Exchange *exchange, GError **error)
{
    g_autoptr(json_t) by_task = json_object();
    json_each (name, json_object_get(exchange->body, "msg_ids")) {
        g_autoptr(json_t) row = find_message(exchange, json_string_value(name), error);
        if (!row)
            return NULL;
        const json_t *message = json_object_get(row, "message");
        json_object_update_missing_new(by_task, json_pack("{s[]}", json_text(message, "task")));
        json_array_append(json_object_get(by_task, json_text(message, "task")),
                          json_object_get(message, "id"));
    }
    const char *task;
    json_t *ids;
    json_object_foreach (by_task, task, ids)
        if (!flag(exchange, task, ids, json_flag(exchange->body, "read"), error))
            return NULL;
    return json_object();
}

const Endpoint routes_mail[] = {
    {"POST", "/api/send-message", WORKERS, .serve = send_message},
    {"POST", "/api/toggle-read", WORKERS, .serve = toggle_read},
    {"POST", "/api/messages/mark", WORKERS, .serve = mark},
    {0},
};
