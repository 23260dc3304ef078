#include "board/inspect/preview.h"

#include "base/error.h"
#include "base/mounts.h"
#include "documents/tables.h"
#include "journal/store.h"
#include "tools/grounding.h"

enum {
    MOST_BYTES = 200000,
    MOST_ROWS = 500,
    MOST_TABLES = 20,
    LINES_BEFORE = 50,
};

/* Only a plan is opened more than once. */
Task *task_for_document(const char *workspace, const char *name, const char *path, GError **error)
{
    g_autoptr(Task) task = task_new(workspace, name);
    g_autoptr(json_t) opened = task_first_opened(task->folder);
    if (!json_text(opened, "way") || json_text(opened, "folder") || g_str_has_prefix(path, MOUNT_DRAFT "/"))
        return task_load(workspace, name, NULL, error);
    task_apply(task, opened);
    return g_steal_pointer(&task);
}

static char *stored_path(const Task *task, const char *hash)
{
    g_autofree char *store = task_path(task, TASK_STORE);
    return hash ? store_path(store, hash) : NULL;
}

static char *mounted_path(const Task *task, const char *path)
{
    g_autoptr(Mounts) mounts = mounts_new();
    g_autofree char *inbox = task_path(task, "inbox");
    g_autofree char *outbox = task_path(task, "outbox");
    mounts_add(mounts, "inbox", inbox, FALSE);
    mounts_add(mounts, "outbox", outbox, FALSE);
    /* Mounts take other spellings too, by which a caller's check of the path could be passed. */
    gboolean is_plain = g_regex_match_simple("^(in|out)box/(?!(.*/)?\\.\\.(/|$))", path, G_REGEX_DOTALL, 0);
    return is_plain ? mounts_resolve(mounts, path, ACCESS_READ, NULL) : NULL;
}

/* A project that works in a folder of the user's shows the versions that it knows of, and never opens that.
 */
const json_t *task_stored_mount(const Task *task, const char *path)
{
    if (g_str_has_prefix(path, MOUNT_DRAFT "/"))
        return task->head;
    return g_str_has_prefix(path, "outbox/") && json_text(task->opened, "folder") ? task->published : NULL;
}

char *task_document(const Task *task, const char *path, GError **error)
{
    const json_t *manifest = task_stored_mount(task, path);
    g_autofree char *real =
        manifest ? stored_path(task, json_text(manifest, strchr(path, '/') + 1)) : mounted_path(task, path);
    if (real && g_file_test(real, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&real);
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _("There is no file %s."), path);
    return NULL;
}

static char *cache_folder(const Config *config)
{
    return g_build_filename(config->workspace, ".cadre", "tables", NULL);
}

static json_t *reading_settings(const Config *config, const Task *task)
{
    json_t *settings = json_deep_copy(config->reading);
    json_object_update(settings, json_object_get(task->opened, "reading"));
    return settings;
}

static char *text_at(const Config *config, const Task *task, const char *real, const char *name,
                     GError **error)
{
    g_autofree char *cache = cache_folder(config);
    g_autoptr(json_t) settings = reading_settings(config, task);
    return document_text(&(Reading){settings, cache}, real, name, error);
}

char *task_document_text(const Config *config, const Task *task, const char *path, GError **error)
{
    g_autofree char *real = task_document(task, path, error);
    return real ? text_at(config, task, real, path, error) : NULL;
}

char *task_version_text(const Config *config, const Task *task, const json_t *change)
{
    g_autofree char *real = stored_path(task, json_text(change, "new"));
    return real ? text_at(config, task, real, json_text_or_empty(change, "path"), NULL) : NULL;
}

static json_t *first_rows(Tables *tables, const Table *table, GError **error)
{
    g_autofree char *name = sql_identifier(table->name);
    g_autofree char *sql = g_strdup_printf("SELECT * FROM %s LIMIT %d", name, MOST_ROWS);
    json_t *rows = tables_query(tables, &(Query){.sql = sql}, MOST_ROWS, error);
    if (!rows)
        return NULL;
    json_object_del(rows, "unreadable");
    json_object_update_new(rows, json_pack("{ss sI}", "name", table->name, "total", (json_int_t)table->rows));
    return rows;
}

json_t *preview_tables(const Config *config, const Task *task, const char *path, GError **error)
{
    g_autofree char *real = task_document(task, path, error);
    g_autofree char *cache = cache_folder(config);
    g_autoptr(json_t) settings = reading_settings(config, task);
    Reading reading = {settings, cache};
    g_autoptr(Tables) tables = tables_new(&reading);
    if (!real || (tables_can_read(path) && !tables_add(tables, real, path, error)))
        return NULL;
    g_autoptr(json_t) shown = json_array();
    const GPtrArray *list = tables_list(tables);
    for (guint i = 0; i < MIN(list->len, MOST_TABLES); i++)
        if (json_array_append_new(shown, first_rows(tables, list->pdata[i], error)) != 0)
            return NULL;
    return json_pack("{sO}", "tables", shown);
}

json_t *claims_in(const char *text)
{
    g_autoptr(Claims) claims = claims_find(text);
    return claims_left(claims);
}

/* Lowers *line to the last one, where the text has fewer. */
static const char *line_start(const char *text, gint64 *line)
{
    gint64 reached = 1;
    for (const char *end; reached < *line && (end = strchr(text, '\n')); reached++)
        text = end + 1;
    *line = reached;
    return text;
}

json_t *preview_text(const Config *config, const Task *task, const char *path, gint64 line, GError **error)
{
    g_autofree char *text = task_document_text(config, task, path, error);
    if (!text)
        return NULL;
    gint64 first = line_start(text, &line) - text > MOST_BYTES / 2 ? line - LINES_BEFORE : 1;
    const char *start = line_start(text, &first);
    gboolean is_cut = strlen(start) > MOST_BYTES;
    const char *end = is_cut ? g_utf8_find_prev_char(start, start + MOST_BYTES) : start + strlen(start);
    g_autofree char *part = g_strndup(start, (gsize)(end - start));
    gboolean is_prose = !tables_can_read(path) && !g_str_has_prefix(path, "inbox/");
    return json_pack("{ss sI sb so}", "text", part, "first_line", (json_int_t)first, "is_cut",
                     is_cut || first > 1, "claims", claims_in(is_prose ? part : ""));
}
