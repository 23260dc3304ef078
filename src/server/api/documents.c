/* A task's files: as they are, as text or tables, and the sources of what they say. */
#include "server/steering.h"

#include "board/inspect/preview.h"
#include "board/inspect/tracing.h"

/* Takes over `loaded`, and returns it unless the account may not see `path` in it. */
static Task *if_shown(const Exchange *exchange, Task *loaded, const char *path, GError **error)
{
    g_autoptr(Task) task = loaded;
    if (task && g_str_has_prefix(path, "inbox/") && steering_hides_inbox(exchange->account, task))
        return refuse(error, MHD_HTTP_FORBIDDEN,
                      _("%s masks personal data, so only an admin may see its material."), task->name);
    return g_steal_pointer(&task);
}

static Task *task_showing(const Exchange *exchange, const char *path, GError **error)
{
    const char *name = json_text(exchange->path, "task");
    return if_shown(exchange, task_for_document(exchange->site->workspace, name, path, error), path, error);
}

static json_t *send_file(Exchange *exchange, GError **error)
{
    const char *path = json_text(exchange->path, "path");
    g_autoptr(Task) task = task_showing(exchange, path, error);
    g_autofree char *real = task ? task_document(task, path, error) : NULL;
    gboolean is_download = json_flag(exchange->query, "download");
    if (!real || !task_stored_mount(task, path))
        return real ? answer_file(exchange, task->folder, path, is_download, error) : NULL;
    /* A stored version never changes, and its own name says nothing of its type. */
    g_autoptr(GMappedFile) file = g_mapped_file_new(real, FALSE, error);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;
    return bytes ? answer_bytes(exchange, bytes, path, is_download) : NULL;
}

static json_t *show_text(Exchange *exchange, GError **error)
{
    const char *path = json_text(exchange->path, "path");
    g_autoptr(Task) task = task_showing(exchange, path, error);
    return task ? preview_text(exchange->config, task, path, json_int(exchange->query, "line"), error) : NULL;
}

static json_t *show_tables(Exchange *exchange, GError **error)
{
    const char *path = json_text(exchange->path, "path");
    g_autoptr(Task) task = task_showing(exchange, path, error);
    return task ? preview_tables(exchange->config, task, path, error) : NULL;
}

static json_t *show_sources(Exchange *exchange, GError **error)
{
    g_autoptr(json_t) events = NULL;
    g_autoptr(Task) task = if_shown(exchange, exchange_task(exchange, &events, error), "inbox/", error);
    const char *claim = json_text(exchange->query, "claim");
    return task ? json_pack("{so}", "sources",
                            trace_claim(exchange->config, task, events, claim,
                                        json_text_or_empty(exchange->query, "context")))
                : NULL;
}

const Endpoint routes_documents[] = {
    {"GET", "/api/tasks/{task}/files/{path...}", SIGNED_IN, .serve = send_file},
    {"GET", "/api/tasks/{task}/text/{path...}", SIGNED_IN, .serve = show_text},
    {"GET", "/api/tasks/{task}/tables/{path...}", SIGNED_IN, .serve = show_tables},
    {"GET", "/api/tasks/{task}/sources", READERS, .serve = show_sources},
    {0},
};
