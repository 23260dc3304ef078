/* A row for each task, the words that find it, and its open questions. */
#include "board/catalog/private.h"

#include "board/inspect/detail.h"
#include "board/scope.h"
#include "board/task_view.h"

#include <glib/gstdio.h>

enum {
    TITLE_TOKENS = 80,
    SEARCHED_TOKENS = 1000, /* of the request, and of the result */
};

/* Times are Unix seconds. "current" is [{"id", "role"?, "state"}] for the steps that run, wait or failed. */
static const char schema[] =
    "CREATE TABLE tasks (id INTEGER PRIMARY KEY, task TEXT UNIQUE, scope TEXT, way TEXT, status TEXT,"
    " opened INTEGER, updated REAL, workflow TEXT, role TEXT, account TEXT, label TEXT, parent TEXT,"
    " steps INTEGER, steps_done INTEGER, files INTEGER, tokens INTEGER, questions INTEGER, current JSON_TEXT,"
    " title TEXT, reason TEXT);"
    "CREATE INDEX tasks_by_status ON tasks (status, updated, way, scope);"
    "CREATE INDEX tasks_by_way ON tasks (way, workflow, updated);"
    "CREATE VIRTUAL TABLE task_words USING fts5(grams, columnsize = 0, " CATALOG_TOKENIZER ");"
    "CREATE TABLE questions (task TEXT, time INTEGER, question JSON_TEXT);"
    "CREATE INDEX questions_by_task ON questions (task)";

static const char enter_sql[] =
    "REPLACE INTO tasks VALUES ((SELECT id FROM tasks WHERE task = :task), :task, :scope, :way, :status,"
    " :opened, :updated, :workflow, :role, :account, :label, :parent, :steps, :steps_done, :files, :tokens,"
    " :questions, :current, :title, :reason)";

static double time_of(const char *folder, const char *relative)
{
    g_autofree char *path = g_build_filename(folder, relative, NULL);
    GStatBuf status;
    return g_stat(path, &status) ? 0 : (double)status.st_mtim.tv_sec + (double)status.st_mtim.tv_nsec / 1e9;
}

/* A copy of the workspace has new times on its files, so an ended task goes by its journal. */
static double last_change(const Task *task)
{
    g_autoptr(GDateTime) ended = g_date_time_new_from_iso8601(json_text_or_empty(task->closed, "time"), NULL);
    if (ended)
        return (double)g_date_time_to_unix(ended) + g_date_time_get_microsecond(ended) / 1e6;
    return time_of(task->folder, TASK_JOURNAL) ?: time_of(task->folder, ".");
}

static void add_steps(json_t *row, const Task *task, const json_t *view)
{
    json_t *current = json_array();
    json_each (step, json_object_get(view, "steps"))
        json_array_append_new(current, json_pack("{ss ss* ss}", "id", json_text(step, "id"), "role",
                                                 json_text(step, "role"), "state", json_text(step, "state")));
    int done = 0;
    for (guint i = 0; i < task->steps->len; i++)
        done += ((const Step *)task->steps->pdata[i])->state == STEP_DONE;
    json_object_update_new(
        row, json_pack("{si si so}", "steps", (int)task->steps->len, "steps_done", done, "current", current));
}

static json_t *row_of(const Catalog *catalog, const Task *task, const json_t *view)
{
    g_autofree char *scope = task_scope(catalog->workspace, task->name);
    g_autofree char *title = text_clip(json_text_or_empty(view, "request"), TITLE_TOKENS);
    json_t *row = json_pack("{ss ss ss ss sI sf si sI si ss ss*}", "task", task->name, "scope", scope, "way",
                            json_text(view, "way") ?: "plan", "status", json_text(view, "status"), "opened",
                            (json_int_t)event_time(task->opened), "updated", last_change(task), "files",
                            (int)json_object_size(task->published), "tokens",
                            (json_int_t)json_int(task->usage, "prompt") + json_int(task->usage, "generated"),
                            "questions", (int)json_array_size(json_object_get(view, "approvals")), "title",
                            title, "reason", json_text(view, "reason"));
    static const char *const copied[] = {"workflow", "role", "account", "label", "parent"};
    for (gsize i = 0; i < G_N_ELEMENTS(copied); i++)
        json_set_text(row, copied[i], json_text(task->opened, copied[i]));
    add_steps(row, task, view);
    return row;
}

static gboolean enter_words(Catalog *catalog, const json_t *view, GError **error)
{
    g_autofree char *request = text_clip(json_text_or_empty(view, "request"), SEARCHED_TOKENS);
    g_autofree char *result = text_clip(json_text_or_empty(view, "result"), SEARCHED_TOKENS);
    g_autofree char *files = json_join(json_object_get(view, "files"), " ");
    g_autofree char *text = g_strjoin(" ", json_text(view, "task"), request, result, files, NULL);
    return catalog_run(
        catalog,
        "REPLACE INTO task_words (rowid, grams) SELECT id, grams(:text) FROM tasks WHERE task = :task",
        json_pack("{ss ss}", "task", json_text(view, "task"), "text", text), error);
}

static gboolean forget_questions(Catalog *catalog, const char *name, GError **error)
{
    return catalog_run(catalog, "DELETE FROM questions WHERE task = :task", json_pack("{ss}", "task", name),
                       error);
}

static gboolean enter_questions(Catalog *catalog, const Task *task, const json_t *view, GError **error)
{
    if (!forget_questions(catalog, task->name, error))
        return FALSE;
    json_each (question, json_object_get(view, "approvals")) {
        gint64 time = event_time(json_object_get(task->questions, json_text(question, "id")));
        if (!catalog_run(
                catalog, "INSERT INTO questions VALUES (:task, :time, :question)",
                json_pack("{ss sI sO}", "task", task->name, "time", (json_int_t)time, "question", question),
                error))
            return FALSE;
    }
    return TRUE;
}

static gboolean update(Catalog *catalog, const Task *task, GError **error)
{
    g_autoptr(json_t) view = task_summary_now(task);
    return catalog_run(catalog, enter_sql, row_of(catalog, task, view), error) &&
           enter_words(catalog, view, error) && enter_questions(catalog, task, view, error);
}

gboolean catalog_enter_damaged(Catalog *catalog, const char *name, const char *why, GError **error)
{
    g_autoptr(Task) task = task_new(catalog->workspace, name);
    g_autoptr(json_t) view = task_summary_now(task);
    json_set_text(view, "status", STATUS_PAUSED);
    json_set_text(view, "reason", why);
    return catalog_run(catalog, enter_sql, row_of(catalog, task, view), error) &&
           enter_words(catalog, view, error);
}

static gboolean forget(Catalog *catalog, const char *name, GError **error)
{
    return catalog_run(catalog,
                       "DELETE FROM task_words WHERE rowid = (SELECT id FROM tasks WHERE task = :task)",
                       json_pack("{ss}", "task", name), error) &&
           catalog_run(catalog, "DELETE FROM tasks WHERE task = :task", json_pack("{ss}", "task", name),
                       error) &&
           forget_questions(catalog, name, error);
}

const CatalogPart catalog_entries = {schema, update, forget};
