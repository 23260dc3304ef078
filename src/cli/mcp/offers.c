#include "cli/mcp/offers.h"

#include "base/files.h"
#include "base/json5.h"
#include "base/mounts.h"
#include "base/phrases.h"
#include "base/schema.h"
#include "base/secrets.h"
#include "board/task_view.h"
#include "board/workspace.h"
#include "config/request.h"
#include "documents/document.h"
#include "journal/journal.h"

#define OBJECT(properties, required)                                                                         \
    "{type: 'object', additionalProperties: false, required: [" required "], properties: {" properties "}}"
#define TEXT(name) name ": {type: 'string', minLength: 1},"
#define WAIT "wait: {type: 'integer', minimum: 0, maximum: 3600},"

enum {
    USUAL_WAIT_SECONDS = 45, /* most clients give up on a call after 60 */
    LOOK_MICROSECONDS = 100000,
    PAGE_CHARACTERS = 40000,
    REQUEST_TOKENS = 40,
    MOST_LISTED = 50,
};

/* Its request counts from the moment that it is saved, before any run has recorded it. One that cannot be
 * read may well say that it is private. */
static gboolean is_private(const Task *task)
{
    g_autofree char *path = task_path(task, TASK_REQUEST);
    g_autofree char *text = document_text(&(Reading){0}, path, path, NULL);
    g_autoptr(json_t) request = text ? request_parse(text, path, NULL) : NULL;
    gboolean is_in_doubt = !request && !task->opened && g_file_test(path, G_FILE_TEST_EXISTS);
    return json_flag(task->opened, "private") || json_flag(request, "private") || is_in_doubt;
}

static Task *load_shared_task(const Caller *caller, const char *given, GError **error)
{
    g_autoptr(Task) task = cli_load_task(caller->cli, given, NULL, error);
    if (task && is_private(task)) {
        fail(error, CADRE_ERROR_INPUT, _("%s is private, so it is shown only at Cadre's own commands."),
             task->name);
        return NULL;
    }
    return g_steal_pointer(&task);
}

static gboolean is_busy(const Caller *caller, const char *name, GError **error)
{
    g_autofree char *journal =
        g_build_filename(caller->cli->config->workspace, "tasks", name, TASK_JOURNAL, NULL);
    return runs_is_active(caller->runs, name, error) || (!*error && journal_is_busy(journal));
}

static json_t *outcome(const Caller *caller, const char *name, const json_t *arguments, GError **error)
{
    gint64 seconds = json_object_get(arguments, "wait") ? json_int(arguments, "wait") : USUAL_WAIT_SECONDS;
    gint64 deadline = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;
    gboolean is_active;
    while ((is_active = is_busy(caller, name, error)) && g_get_monotonic_time() < deadline &&
           !g_cancellable_is_cancelled(caller->cancel))
        g_usleep(LOOK_MICROSECONDS);
    g_autoptr(Task) task = *error ? NULL : load_shared_task(caller, name, error);
    if (!task)
        return NULL;
    json_t *view = task_view(task, is_active);
    json_object_del(view, "steps");
    json_object_del(view, "request");
    json_set_text(view, "folder", task->folder);
    json_set_text(view, "status", is_active ? STATUS_RUNNING : NULL);
    g_autofree char *advice = g_strconcat("offers.next_", json_text(view, "status"), NULL);
    json_set_text(view, "next", phrase_lookup(LANGUAGE_EN, advice));
    return view;
}

/* As material, whatever is kept from the client would come back to it in the result. */
static gboolean may_attach(const Caller *caller, const char *path, GError **error)
{
    static const char *const own[] = {"tasks", "private", "memory", "logs", ".cadre"};
    g_autofree char *real = files_real_path(path);
    for (gsize i = 0; i < G_N_ELEMENTS(own); i++) {
        g_autofree char *named = g_build_filename(caller->cli->config->workspace, own[i], NULL);
        g_autofree char *folder = files_real_path(named);
        gboolean holds_it = files_within(folder, real);
        if (!holds_it && !files_within(real, folder))
            continue;
        if (holds_it || !g_str_equal(own[i], "tasks"))
            return fail(error, CADRE_ERROR_INPUT,
                        _("%s holds the workspace's own records, which an MCP client cannot attach."), path);
        g_auto(GStrv) parts = g_strsplit(real + strlen(folder) + 1, "/", 2);
        g_autoptr(Task) task = load_shared_task(caller, parts[0], error);
        return task != NULL;
    }
    return TRUE;
}

static json_t *ask(const Caller *caller, const json_t *arguments, GError **error)
{
    json_each (path, json_object_get(arguments, "files"))
        if (!may_attach(caller, json_string_value(path), error))
            return NULL;
    g_auto(GStrv) files = json_to_strv(json_object_get(arguments, "files"));
    g_autofree char *name = workspace_add_task(
        caller->cli->config->workspace, json_text(arguments, "request"), (const char *const *)files, error);
    if (!name)
        return NULL;
    runs_start(caller->runs, name, json_text(arguments, "role"));
    return outcome(caller, name, arguments, error);
}

static json_t *status(const Caller *caller, const json_t *arguments, GError **error)
{
    g_autoptr(Task) task = load_shared_task(caller, json_text(arguments, "task"), error);
    return task ? outcome(caller, task->name, arguments, error) : NULL;
}

/* `action` is a request to the board, or NULL for none. */
static json_t *steer(const Caller *caller, const json_t *arguments, const char *action, GError **error)
{
    g_autoptr(Task) task = load_shared_task(caller, json_text(arguments, "task"), error);
    if (!task)
        return NULL;
    if (action) {
        g_autoptr(Host) host = host_new(caller->cli->config);
        g_autoptr(json_t) answer = host_request(host,
                                                json_pack("{ss ss ss*}", "do", action, "task", task->name,
                                                          "text", json_text(arguments, "request")),
                                                NULL, error);
        if (!answer)
            return NULL;
    }
    if (g_strcmp0(action, "cancel"))
        runs_start(caller->runs, task->name, NULL);
    return outcome(caller, task->name, arguments, error);
}

static json_t *resume(const Caller *caller, const json_t *arguments, GError **error)
{
    return steer(caller, arguments, NULL, error);
}

static json_t *revise(const Caller *caller, const json_t *arguments, GError **error)
{
    return steer(caller, arguments, "revise", error);
}

static json_t *cancel(const Caller *caller, const json_t *arguments, GError **error)
{
    return steer(caller, arguments, "cancel", error);
}

static json_t *read_file(const Caller *caller, const json_t *arguments, GError **error)
{
    g_autoptr(Task) task = load_shared_task(caller, json_text(arguments, "task"), error);
    if (!task)
        return NULL;
    g_autofree char *outbox = task_path(task, "outbox");
    g_autoptr(Mounts) mounts = mounts_new();
    mounts_add(mounts, "outbox", outbox, FALSE);
    g_autofree char *name = mounts_name(mounts, json_text(arguments, "path"), ACCESS_READ, error);
    g_autofree char *path = name ? mounts_resolve(mounts, name, ACCESS_READ, error) : NULL;
    g_autofree char *cache = g_build_filename(caller->cli->config->workspace, ".cadre", "tables", NULL);
    g_autofree char *text =
        path ? document_text(&(Reading){caller->cli->config->reading, cache}, path, name, error) : NULL;
    if (!text)
        return NULL;
    glong length = g_utf8_strlen(text, -1);
    glong start = MIN(json_int(arguments, "offset"), length), end = MIN(start + PAGE_CHARACTERS, length);
    g_autofree char *page = g_utf8_substring(text, start, end);
    return json_pack("{ss so*}", "text", page, "next_offset", end < length ? json_integer(end) : NULL);
}

static json_t *list_tasks(const Caller *caller, G_GNUC_UNUSED const json_t *arguments,
                          G_GNUC_UNUSED GError **error)
{
    g_auto(GStrv) names = workspace_tasks(caller->cli->config->workspace);
    json_t *tasks = json_array();
    for (guint i = g_strv_length(names); i > 0 && json_array_size(tasks) < MOST_LISTED; i--) {
        g_autoptr(Task) task = load_shared_task(caller, names[i - 1], NULL);
        if (!task)
            continue;
        g_autofree char *journal = task_path(task, TASK_JOURNAL);
        g_autoptr(json_t) view = task_view(task, journal_is_busy(journal));
        g_autofree char *request = text_clip(json_text_or_empty(view, "request"), REQUEST_TOKENS);
        json_array_append_new(tasks, json_pack("{ss ss ss}", "task", task->name, "status",
                                               json_text(view, "status"), "request", request));
    }
    return json_pack("{so}", "tasks", tasks);
}

/* The phrase "offers.NAME" describes each. */
static const struct {
    const char *name;
    const char *schema; /* JSON5 */
    json_t *(*call)(const Caller *caller, const json_t *arguments, GError **error);
    gboolean only_reads;
} offers[] = {
    {"ask",
     OBJECT(TEXT("request") "files: {type: 'array', items: {type: 'string'}}, role: {type: 'string'}," WAIT,
            "'request'"),
     ask, FALSE},
    {"status", OBJECT(TEXT("task") WAIT, "'task'"), status, TRUE},
    {"read_file", OBJECT(TEXT("task") TEXT("path") "offset: {type: 'integer', minimum: 0}", "'task', 'path'"),
     read_file, TRUE},
    {"revise", OBJECT(TEXT("task") TEXT("request") WAIT, "'task', 'request'"), revise, FALSE},
    {"resume", OBJECT(TEXT("task") WAIT, "'task'"), resume, FALSE},
    {"cancel", OBJECT(TEXT("task"), "'task'"), cancel, FALSE},
    {"list_tasks", OBJECT("", ""), list_tasks, TRUE},
};

static json_t *schema_of(const char *text, const Config *config)
{
    json_t *schema = json5_parse(text, NULL, NULL);
    json_t *names = json_array();
    for (guint i = 0; i < config->roles->len; i++)
        json_append_text(names, ((const Role *)config->roles->pdata[i])->name);
    json_object_set_new(json_object_get(json_object_get(schema, "properties"), "role"), "enum", names);
    return schema;
}

json_t *offers_list(const Config *config)
{
    json_t *tools = json_array();
    for (gsize i = 0; i < G_N_ELEMENTS(offers); i++) {
        g_autofree char *name = g_strconcat("offers.", offers[i].name, NULL);
        json_array_append_new(tools, json_pack("{ss ss so s{sb}}", "name", offers[i].name, "description",
                                               phrase_lookup(LANGUAGE_EN, name), "inputSchema",
                                               schema_of(offers[i].schema, config), "annotations",
                                               "readOnlyHint", offers[i].only_reads));
    }
    return tools;
}

static json_t *tool_result(const json_t *value, const GError *failure)
{
    g_autofree char *text = value ? json_to_text(value) : g_utf8_make_valid(failure->message, -1);
    g_autoptr(json_t) result = json_pack("{s[{ss ss}] sO* sb}", "content", "type", "text", "text", text,
                                         "structuredContent", value, "isError", value == NULL);
    return secrets_mask(result);
}

json_t *offers_call(const Caller *caller, const char *name, const json_t *arguments)
{
    for (gsize i = 0; i < G_N_ELEMENTS(offers); i++) {
        if (g_strcmp0(offers[i].name, name))
            continue;
        g_autoptr(json_t) schema = schema_of(offers[i].schema, caller->cli->config);
        g_autoptr(json_t) given = arguments ? schema_normalise(schema, arguments) : json_object();
        g_autoptr(GError) failure = NULL;
        g_autoptr(json_t) value =
            schema_validate(schema, given, NULL, &failure) ? offers[i].call(caller, given, &failure) : NULL;
        return tool_result(value, failure);
    }
    return NULL;
}
