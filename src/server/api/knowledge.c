/* /api/knowledge */
#include "memory/knowledge.h"
#include "base/files.h"
#include "server/route.h"

static json_t *list(Exchange *exchange, G_GNUC_UNUSED GError **error)
{
    return knowledge_list(exchange->config);
}

static json_t *search(Exchange *exchange, GError **error)
{
    json_t *request = json_pack("{ss}", "do", "search");
    json_object_update(request, exchange->query);
    return site_request(exchange->site, request, error);
}

static char *existing_path(const Exchange *exchange, GError **error)
{
    const char *name = json_text(exchange->path, "path");
    g_autofree char *path = knowledge_path(exchange->config, name, NULL);
    return path && g_file_test(path, G_FILE_TEST_IS_REGULAR)
               ? g_steal_pointer(&path)
               : refuse(error, MHD_HTTP_NOT_FOUND, _("There is no file or folder %s."), name);
}

static json_t *download(Exchange *exchange, GError **error)
{
    g_autofree char *path = existing_path(exchange, error);
    g_autofree char *folder = path ? g_path_get_dirname(path) : NULL;
    return path ? answer_file(exchange, folder, strrchr(path, '/') + 1, TRUE, error) : NULL;
}

static json_t *text(Exchange *exchange, GError **error)
{
    g_autofree char *path = existing_path(exchange, error);
    return path ? knowledge_excerpt(exchange->config, json_text(exchange->path, "path"),
                                    json_int(exchange->query, "line"), error)
                : NULL;
}

static json_t *changed(const Exchange *exchange)
{
    site_publish(exchange->site, SCOPE_TEAM, json_pack("{ss}", "type", "knowledge"));
    return json_pack("{ss}", "name", json_text(exchange->path, "path"));
}

static json_t *put(Exchange *exchange, GError **error)
{
    const char *name = json_text(exchange->path, "path");
    g_autofree char *present = existing_path(exchange, NULL);
    if (present && !json_flag(exchange->query, "replace"))
        return refuse(error, MHD_HTTP_CONFLICT, _("There is already a document named %s."), name);
    return knowledge_put(exchange->config, name, exchange->upload, error) ? changed(exchange) : NULL;
}

static json_t *discard(Exchange *exchange, GError **error)
{
    g_autofree char *path = existing_path(exchange, error);
    return path && files_remove(path, error) ? changed(exchange) : NULL;
}

const Endpoint routes_knowledge[] = {
    {"GET", "/api/knowledge", ADMIN | VIEWER, .serve = list},
    {"GET", "/api/knowledge/search", ADMIN | VIEWER, .serve = search},
    {"GET", "/api/knowledge/text/{path...}", ADMIN | VIEWER, .serve = text},
    {"GET", "/api/knowledge/files/{path...}", ADMIN | VIEWER, .serve = download},
    {"PUT", "/api/knowledge/files/{path...}", ADMIN, .serve = put, .upload_mb = 256},
    {"DELETE", "/api/knowledge/files/{path...}", ADMIN, .serve = discard},
    {0},
};
