/* The runs that board/digest.h lists, with what came of each. */
#include "board/catalog/private.h"

#include "board/task_view.h"

enum {
    RESULT_TOKENS = 120
};

static const char schema[] = "CREATE TABLE digest (task TEXT PRIMARY KEY, scope TEXT, finished INTEGER, "
                             "request TEXT, recovered INTEGER,"
                             " result TEXT, files JSON_TEXT);"
                             "CREATE INDEX digest_by_time ON digest (finished, scope)";

static const char enter_sql[] =
    "REPLACE INTO digest SELECT task, scope, :finished, title, :recovered, :result,"
    " :files FROM tasks WHERE task = :task";

static gboolean forget(Catalog *catalog, const char *name, GError **error)
{
    return catalog_run(catalog, "DELETE FROM digest WHERE task = :task", json_pack("{ss}", "task", name),
                       error);
}

static gboolean update(Catalog *catalog, const Task *task, GError **error)
{
    if (!json_flag(task->closed, "background") || !json_text_is(task->closed, "status", STATUS_DONE))
        return forget(catalog, task->name, error);
    g_autoptr(json_t) view = task_summary(task, FALSE);
    g_autofree char *result = text_clip(json_text_or_empty(view, "result"), RESULT_TOKENS);
    return catalog_run(catalog, enter_sql,
                       json_pack("{ss sI si ss sO}", "task", task->name, "finished",
                                 (json_int_t)event_time(task->closed), "recovered",
                                 json_flag(view, "recovered"), "result", result, "files",
                                 json_object_get(view, "files")),
                       error);
}

const CatalogPart catalog_finished = {schema, update, forget};
