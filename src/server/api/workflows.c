/* /api/workflows. A template can name programs to run, so only an admin edits one. Others are granted the
 * workflow's name, which a {template} need not be. */
#include "board/flow/sheet.h"
#include "board/flow/triggers.h"
#include "server/listing.h"
#include "server/steering.h"

static const char stages_sql[] =
    "SELECT stage AS name, is_open, count(*) AS count, workflow FROM instances WHERE workflow = :workflow"
    " GROUP BY is_open, stage";

static const char instances_sql[] = "SELECT task, label, state, step, updated FROM instances WHERE workflow "
                                    "= :workflow AND is_open = :is_open"
                                    " AND stage = :name ORDER BY updated DESC LIMIT 20";

static gboolean may_see(const Exchange *exchange, const TemplateFile *file)
{
    return account_may_named(exchange->account, RIGHT_SEE, SCOPE_WORKFLOW, file->workflow);
}

static TemplateFile *find(const Exchange *exchange, const char *id, GError **error)
{
    g_autoptr(TemplateFile) file = collection_find(exchange->config, id);
    return file && may_see(exchange, file)
               ? g_steal_pointer(&file)
               : refuse(error, MHD_HTTP_NOT_FOUND, _("There is no workflow %s."), id);
}

static TemplateFile *named(const Exchange *exchange, GError **error)
{
    return find(exchange, json_text(exchange->path, "template"), error);
}

static json_t *view_of(const Exchange *exchange, const TemplateFile *file)
{
    g_autofree char *text = exchange->account->kind == ADMIN ? g_strdup(file->text) : template_outline(file);
    return json_pack("{ss ss ss ss}", "id", file->id, "workflow", file->workflow, "text", text, "revision",
                     file->revision);
}

static void announce(const Exchange *exchange, const TemplateFile *file)
{
    g_autofree char *scope = g_strconcat(SCOPE_WORKFLOW, file->workflow, NULL);
    site_publish(exchange->site, scope, json_pack("{ss}", "type", "workflows"));
}

static json_t *list(Exchange *exchange, G_GNUC_UNUSED GError **error)
{
    g_autoptr(GPtrArray) files = collection_list(exchange->config);
    json_t *summaries = json_array();
    for (guint i = 0; i < files->len; i++)
        if (may_see(exchange, files->pdata[i]))
            json_array_append_new(summaries, template_summary(exchange->config, files->pdata[i]));
    return json_pack("{so}", "workflows", summaries);
}

static json_t *get(Exchange *exchange, GError **error)
{
    g_autoptr(TemplateFile) file = named(exchange, error);
    return file ? view_of(exchange, file) : NULL;
}

static json_t *write_text(const Exchange *exchange, const char *id, const char *path, GError **error)
{
    const json_t *body = exchange->body;
    g_autoptr(TemplateFile) file = template_write(exchange->config, path, json_text(body, "text"),
                                                  json_text_or_empty(body, "revision"), error)
                                       ? find(exchange, id, error)
                                       : NULL;
    if (!file)
        return NULL;
    announce(exchange, file);
    return view_of(exchange, file);
}

static json_t *create(Exchange *exchange, GError **error)
{
    const char *name = json_text(exchange->body, "name");
    g_autofree char *path = collection_new_path(exchange->config, name, error);
    exchange->status = MHD_HTTP_CREATED;
    return path ? write_text(exchange, name, path, error) : NULL;
}

static json_t *save(Exchange *exchange, GError **error)
{
    g_autoptr(TemplateFile) file = named(exchange, error);
    return file ? write_text(exchange, file->id, file->path, error) : NULL;
}

static json_t *check(Exchange *exchange, GError **error)
{
    g_autoptr(TemplateFile) file = named(exchange, error);
    return file ? template_review(exchange->config, file->path, json_text(exchange->body, "text")) : NULL;
}

static json_t *stages(Exchange *exchange, GError **error)
{
    g_autoptr(TemplateFile) file = named(exchange, error);
    g_autoptr(json_t) values = file ? json_pack("{ss}", "workflow", file->workflow) : NULL;
    g_autoptr(json_t) found = file ? listing_rows(exchange, stages_sql, values, error) : NULL;
    json_each (stage, found) {
        if (json_object_set_new(stage, "instances", listing_rows(exchange, instances_sql, stage, error)))
            return NULL;
        json_object_set_new(stage, "is_open", json_boolean(json_int(stage, "is_open")));
        json_object_del(stage, "workflow");
    }
    return found ? json_pack("{sO}", "stages", found) : NULL;
}

static json_t *input_of(const json_t *body, GError **error)
{
    const char *text = json_text(body, "input");
    g_autoptr(GBytes) bytes = text ? g_bytes_new(text, strlen(text)) : NULL;
    return text ? json_from_body(bytes, error) : json_incref(json_object_get(body, "input")) ?: json_object();
}

/* The checker's message may quote declarations, which only an admin sees. */
static gboolean is_runnable(const Exchange *exchange, const TemplateFile *file, GError **error)
{
    g_autoptr(json_t) summary = template_summary(exchange->config, file);
    return exchange->account->kind == ADMIN || json_flag(summary, "is_sound") ||
           fail(error, CADRE_ERROR_INPUT, _("%s has mistakes, which an admin must put right."),
                file->workflow);
}

static json_t *start(Exchange *exchange, GError **error)
{
    g_autoptr(TemplateFile) file = named(exchange, error);
    if (!file || !require_workflow(exchange, file->workflow, RIGHT_CHANGE, error) ||
        !is_runnable(exchange, file, error))
        return NULL;
    g_autoptr(json_t) input = input_of(exchange->body, error);
    json_t *files = input ? upload_paths(exchange, json_object_get(exchange->body, "uploads"), error) : NULL;
    if (!files)
        return NULL;
    json_t *request =
        json_pack("{ss s[O] so sb ss}", "do", "workflow", "inputs", input, "files", files, "fresh",
                  json_flag(exchange->body, "fresh"), "by", steering_signature(exchange->account));
    json_set_text(request, "path", file->path);
    g_autoptr(json_t) answer = site_request(exchange->site, request, error);
    return json_incref(json_array_get(json_object_get(answer, "instances"), 0));
}

static json_t *get_mapping(Exchange *exchange, GError **error)
{
    g_autoptr(TemplateFile) file = named(exchange, error);
    return file ? field_sheet_read(exchange->config, file, error) : NULL;
}

static json_t *put_mapping(Exchange *exchange, GError **error)
{
    g_autoptr(TemplateFile) file = named(exchange, error);
    if (!file || !field_sheet_write(exchange->config, file, exchange->body, error))
        return NULL;
    announce(exchange, file);
    return field_sheet_read(exchange->config, file, error);
}

const Endpoint routes_workflows[] = {
    {"GET", "/api/workflows", READERS, .serve = list},
    {"POST", "/api/workflows", ADMIN, .serve = create},
    {"GET", "/api/workflows/{template}", READERS, .serve = get},
    {"PUT", "/api/workflows/{template}", ADMIN, .serve = save},
    {"POST", "/api/workflows/{template}/check", ADMIN, .serve = check},
    {"GET", "/api/workflows/{template}/instances", READERS, .serve = stages},
    {"POST", "/api/workflows/{template}/instances", WORKERS, .serve = start},
    {"GET", "/api/workflows/{template}/mapping", READERS, .serve = get_mapping},
    {"PUT", "/api/workflows/{template}/mapping", ADMIN, .serve = put_mapping},
    {0},
};
