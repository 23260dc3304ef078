/* Conversations. Their replies stream as "words" in GET /api/events. */
#include "board/chat/threads.h"
#include "config/roles.h"
#include "server/listing.h"
#include "server/steering.h"

const char *thread_holder(const Exchange *exchange)
{
    return exchange->account->kind == ADMIN ? NULL : exchange->account->name;
}

json_t *permitted_roles(const Exchange *exchange)
{
    g_autoptr(json_t) all = chat_roles(exchange->config);
    json_t *roles = json_array();
    json_each (role, all)
        if (account_may_named(exchange->account, RIGHT_CHANGE, SCOPE_ROLE, json_text(role, "name")))
            json_array_append(roles, role);
    return roles;
}

static json_t *list_roles(Exchange *exchange, G_GNUC_UNUSED GError **error)
{
    return json_pack("{so}", "roles", permitted_roles(exchange));
}

static json_t *list(Exchange *exchange, GError **error)
{
    static const char sql[] =
        "SELECT threads.task AS thread, role, threads.title, private, threads.updated"
        " FROM threads CROSS JOIN tasks USING (task) WHERE archived = :archived AND account IS :account"
        " AND (:search IS NULL OR +threads.id IN"
        "  (SELECT rowid >> 24 FROM thread_words WHERE thread_words MATCH sought(:search)))"
        " AND may_see(scope) ORDER BY threads.updated DESC LIMIT :limit + 1 OFFSET :offset";
    json_set_text(exchange->query, "account", thread_holder(exchange));
    return listing_page(exchange, "threads", sql, "private", error);
}

static json_t *show(Exchange *exchange, GError **error)
{
    const char *name = json_text(exchange->path, "task");
    json_t *view = thread_view(exchange->site->board, name, json_int(exchange->query, "before"), error);
    json_each (question, json_object_get(view, "approvals"))
        steering_show_question(exchange, question, SCOPE_THREAD);
    return view;
}

/* Asks `what` of the thread in the path, with the members of the body. */
static json_t *ask(Exchange *exchange, const char *what, GError **error)
{
    json_t *request = json_pack("{ss ss}", "do", what, "task", json_text(exchange->path, "task"));
    json_object_update_missing(request, exchange->body);
    return site_request(exchange->site, request, error);
}

static json_t *attachments(const Exchange *exchange, const char *role, GError **error)
{
    const json_t *uploads = json_object_get(exchange->body, "uploads");
    g_autoptr(json_t) roles = permitted_roles(exchange);
    json_each (each, json_array_size(uploads) ? roles : NULL)
        if (role_names_equal(json_text(each, "name"), role) && !json_flag(each, "takes_files"))
            return refuse(error, MHD_HTTP_BAD_REQUEST,
                          _("The %s keeps to its own folder, and takes no files."), role);
    return upload_paths(exchange, uploads, error);
}

static json_t *say_in(Exchange *exchange, const char *thread, json_t *files, GError **error)
{
    json_t *request = json_pack("{ss ss sO sO}", "do", "say", "task", thread, "files", files, "text",
                                json_object_get(exchange->body, "text"));
    json_t *answer = site_request(exchange->site, request, error);
    json_set_text(answer, "thread", thread);
    exchange->status = MHD_HTTP_CREATED;
    return answer;
}

static json_t *begin(Exchange *exchange, GError **error)
{
    g_autoptr(json_t) roles = permitted_roles(exchange);
    const char *role = json_text(exchange->body, "role") ?: json_text(json_array_get(roles, 0), "name");
    if (!role)
        return refuse(error, MHD_HTTP_FORBIDDEN, _("This account may not do that."));
    g_autoptr(json_t) files =
        require_role(exchange, role, RIGHT_CHANGE, error) ? attachments(exchange, role, error) : NULL;
    if (!files)
        return NULL;
    json_t *request = json_pack("{ss ss sb sb ss*}", "do", "converse", "role", role, "new", TRUE, "private",
                                json_flag(exchange->body, "private"), "account", thread_holder(exchange));
    g_autoptr(json_t) opened = site_request(exchange->site, request, error);
    return opened ? say_in(exchange, json_text(opened, "task"), files, error) : NULL;
}

static json_t *say(Exchange *exchange, GError **error)
{
    g_autoptr(json_t) opened = ask(exchange, "converse", error);
    g_autoptr(json_t) files =
        opened ? attachments(exchange, json_text_or_empty(opened, "role"), error) : NULL;
    return files ? say_in(exchange, json_text(opened, "task"), files, error) : NULL;
}

static json_t *file(Exchange *exchange, GError **error)
{
    return ask(exchange, "file", error);
}

static json_t *stop(Exchange *exchange, GError **error)
{
    return ask(exchange, "stop", error);
}

static json_t *seen(Exchange *exchange, GError **error)
{
    return ask(exchange, "seen", error);
}

const Endpoint routes_threads[] = {
    {"GET", "/api/chat/roles", TALKERS, .serve = list_roles},
    {"GET", "/api/threads", TALKERS, .serve = list},
    {"POST", "/api/threads", TALKERS, .serve = begin},
    {"GET", "/api/threads/{task}", TALKERS, .serve = show},
    {"PATCH", "/api/threads/{task}", TALKERS, .serve = file},
    {"POST", "/api/threads/{task}/messages", TALKERS, .serve = say},
    {"POST", "/api/threads/{task}/stop", TALKERS, .serve = stop},
    {"POST", "/api/threads/{task}/seen", TALKERS, .serve = seen},
    {0},
};
