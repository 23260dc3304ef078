#include "memory/index_private.h"

#include "base/files.h"
#include "base/hash.h"
#include "documents/database.h"

enum {
    BUSY_WAIT_MS = 10,
    QUIET_MICROSECONDS = 2 * G_USEC_PER_SEC,
};

/* Part of the file's name. Raise it with any change to the tables, the chunks or the grams. */
#define FORMAT "1"

static const char schema_sql[] =
    "PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -16000;"
    "CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, path TEXT UNIQUE, stamp TEXT, content TEXT,"
    " problem TEXT);"
    "CREATE INDEX IF NOT EXISTS unread ON files (path) WHERE problem IS NOT NULL;"
    "CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, file INTEGER, line INTEGER, hash INTEGER,"
    " title TEXT, text TEXT);"
    "CREATE INDEX IF NOT EXISTS by_file ON passages (file);"
    "CREATE INDEX IF NOT EXISTS by_hash ON passages (hash);"
    "CREATE TABLE IF NOT EXISTS vectors (hash INTEGER PRIMARY KEY, vector BLOB);"
    "CREATE TABLE IF NOT EXISTS embedder (identity TEXT, is_complete INTEGER);"
    "CREATE TABLE IF NOT EXISTS walked (id INTEGER PRIMARY KEY, time INTEGER);"
    "CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5(grams, content = '', columnsize = 0,"
    " tokenize = \"porter unicode61 remove_diacritics 2 categories 'L* N* M*'\")";

static gboolean index_fail(Index *index, GError **error)
{
    int code = sqlite3_errcode(index->db);
    /* The SQL never varies, so a plain error is the file's fault too. */
    index->is_damaged |= code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR;
    return not_cancelled(index->shelf.cancel, error) && database_had_room(index->db, error) &&
           fail(error, CADRE_ERROR_FAILED, _("The index of %s failed: %s. It is safe to delete %s."),
                index->shelf.name, sqlite3_errmsg(index->db), index->path);
}

sqlite3_stmt *index_statement(Index *index, const char *sql, GError **error)
{
    sqlite3_stmt *statement = g_hash_table_lookup(index->statements, sql);
    if (statement)
        return statement;
    if (sqlite3_prepare_v2(index->db, sql, -1, &statement, NULL) == SQLITE_OK)
        g_hash_table_insert(index->statements, (gpointer)sql, statement);
    else
        index_fail(index, error);
    return statement;
}

gboolean index_finish(Index *index, sqlite3_stmt *statement, GError **error)
{
    return sqlite3_reset(statement) == SQLITE_OK || index_fail(index, error);
}

static void bind_values(sqlite3_stmt *statement, const char *types, va_list values)
{
    for (int i = 1; *types; types++, i++) {
        if (*types == 'i') {
            sqlite3_bind_int64(statement, i, va_arg(values, gint64));
        } else if (*types == 's') {
            sqlite3_bind_text(statement, i, va_arg(values, const char *), -1, SQLITE_STATIC);
        } else {
            GBytes *bytes = va_arg(values, GBytes *);
            sqlite3_bind_blob64(statement, i, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                                SQLITE_STATIC);
        }
    }
}

static json_t *current_row(sqlite3_stmt *statement)
{
    json_t *row = json_array();
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        if (sqlite3_column_type(statement, i) == SQLITE_INTEGER)
            json_array_append_new(row, json_integer(sqlite3_column_int64(statement, i)));
        else
            json_append_text(row, (const char *)sqlite3_column_text(statement, i) ?: "");
    }
    return row;
}

static json_t *run_bound(Index *index, GError **error, const char *sql, const char *types, va_list values)
{
    sqlite3_stmt *statement = index_statement(index, sql, error);
    if (!statement)
        return NULL;
    bind_values(statement, types, values);
    g_autoptr(json_t) rows = json_array();
    while (sqlite3_step(statement) == SQLITE_ROW)
        json_array_append_new(rows, current_row(statement));
    return index_finish(index, statement, error) ? g_steal_pointer(&rows) : NULL;
}

json_t *index_rows(Index *index, GError **error, const char *sql, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    json_t *rows = run_bound(index, error, sql, types, values);
    va_end(values);
    return rows;
}

gboolean index_run(Index *index, GError **error, const char *sql, const char *types, ...)
{
    va_list values;
    va_start(values, types);
    g_autoptr(json_t) rows = run_bound(index, error, sql, types, values);
    va_end(values);
    return rows != NULL;
}

gint64 row_int(const json_t *row, gsize column)
{
    return json_integer_value(json_array_get(row, column));
}

const char *row_text(const json_t *row, gsize column)
{
    return json_string_value(json_array_get(row, column));
}

static json_t *hit_of(const Index *index, const json_t *row)
{
    return json_pack("{sI ss++ sI ss ss}", "id", (json_int_t)row_int(row, 0), "path", index->shelf.name, "/",
                     row_text(row, 1), "first_line", (json_int_t)row_int(row, 2), "title", row_text(row, 3),
                     "text", row_text(row, 4));
}

json_t *index_hits(Index *index, const char *sql, const GArray *best, GError **error)
{
    g_autoptr(json_t) hits = json_array();
    for (guint i = 0; i < best->len; i++) {
        const Ranked *ranked = &g_array_index(best, Ranked, i);
        g_autoptr(json_t) rows = index_rows(index, error, sql, "i", ranked->key);
        if (!rows)
            return NULL;
        json_each (row, rows) {
            json_t *hit = hit_of(index, row);
            json_object_set_new(hit, "score", json_real(ranked->score));
            json_array_append_new(hits, hit);
        }
    }
    return g_steal_pointer(&hits);
}

void index_tell(Index *index, const char *format, gsize done, gsize total)
{
    if (!index->shelf.progress || g_get_monotonic_time() < index->told + QUIET_MICROSECONDS)
        return;
    index->told = g_get_monotonic_time();
    g_autofree char *sentence = g_strdup_printf(format, index->shelf.name, done, total);
    index->shelf.progress(sentence, index->shelf.progress_data);
}

/* Whoever has the lock is indexing the very files that this search needs. */
static int wait_for_writer(void *cancel, G_GNUC_UNUSED int tries)
{
    sqlite3_sleep(BUSY_WAIT_MS);
    return !g_cancellable_is_cancelled(cancel);
}

/* Named by the folder's place in the workspace, so that the index survives a move. */
static char *path_for(const Shelf *shelf)
{
    const char *workspace = shelf->config->workspace;
    g_autofree char *hash =
        hash_text(shelf->folder + (g_str_has_prefix(shelf->folder, workspace) ? strlen(workspace) : 0));
    return g_strdup_printf("%s/.cadre/search/%.16s." FORMAT ".sqlite", workspace, hash);
}

static gboolean set_up(Index *index, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(index->path);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (!files_make_folder(folder, 0700, error))
        return FALSE;
    if (sqlite3_open_v2(index->path, &index->db, flags, NULL) ||
        sqlite3_busy_handler(index->db, wait_for_writer, index->shelf.cancel) ||
        sqlite3_exec(index->db, schema_sql, NULL, NULL, NULL) || index_define_ranking(index->db))
        return index_fail(index, error);
    return TRUE;
}

static void finalize(gpointer statement)
{
    sqlite3_finalize(statement);
}

static Index *index_new(const Shelf *shelf)
{
    Index index = {*shelf, path_for(shelf), .statements = g_hash_table_new_full(NULL, NULL, NULL, finalize),
                   .told = g_get_monotonic_time()};
    return g_memdup2(&index, sizeof index);
}

Index *index_open(const Shelf *shelf, GError **error)
{
    g_autoptr(Index) index = index_new(shelf);
    return not_cancelled(shelf->cancel, error) && set_up(index, error) &&
                   (!index_needs_refresh(index) || index_refresh(index, error))
               ? g_steal_pointer(&index)
               : NULL;
}

/* An index that is yet to be made will find the file by itself. */
void index_report(const Shelf *shelf, const char *path)
{
    g_autoptr(Index) index = index_new(shelf);
    if (g_file_test(index->path, G_FILE_TEST_EXISTS) && set_up(index, NULL))
        index_refresh_file(index, path, NULL);
}

void index_close(Index *index)
{
    g_hash_table_unref(index->statements);
    sqlite3_close(index->db);
    if (index->is_damaged)
        unlink(index->path);
    g_free(index->path);
    g_free(index);
}

json_t *index_listed(Index *index, const char *pattern, const char *before, gsize most, GError **error)
{
    g_autoptr(json_t) rows = index_rows(index, error,
                                        "SELECT " HIT_COLUMNS " FROM " HIT_TABLES
                                        " WHERE path LIKE ? AND text < ? ORDER BY text DESC LIMIT ?",
                                        "ssi", pattern, before, (gint64)most);
    json_t *hits = rows ? json_array() : NULL;
    json_each (row, rows)
        json_array_append_new(hits, hit_of(index, row));
    return hits;
}

json_t *index_unread(Index *index, GError **error)
{
    g_autoptr(json_t) rows =
        index_rows(index, error, "SELECT problem FROM files WHERE problem IS NOT NULL ORDER BY path", "");
    json_t *problems = rows ? json_array() : NULL;
    json_each (row, rows)
        json_array_extend(problems, row);
    return problems;
}
