/* The catalog's file, and the way of a query through it. */
#include "board/catalog/private.h"

#include "base/files.h"
#include "board/observers.h"

#include <glib/gstdio.h>

#define CATALOG_FILE ".cadre/tasks.db"

const CatalogPart *const catalog_parts[] = {
    &catalog_entries, &catalog_mail, &catalog_threads, &catalog_finished, &catalog_stages, NULL,
};

static void stir(json_t *notice, gpointer data)
{
    Catalog *catalog = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->stirring);
    if (json_int(notice, "seq") || json_text_is(notice, "type", "settled"))
        json_object_set_new(catalog->stirred, json_text_or_empty(notice, "task"), json_true());
}

static void finalize(gpointer statement)
{
    sqlite3_finalize(statement);
}

Catalog *catalog_new(Board *board)
{
    Catalog *catalog = g_new(Catalog, 1);
    *catalog = (Catalog){board, board_config(board)->workspace, .stirred = json_object(),
                         .statements = g_hash_table_new_full(NULL, NULL, NULL, finalize)};
    g_mutex_init(&catalog->lock);
    g_mutex_init(&catalog->stirring);
    board_observe(board, stir, catalog);
    return catalog;
}

/* Work that was not committed is undone, and the next query compares every task with what was. */
static void close_file(Catalog *catalog)
{
    g_hash_table_remove_all(catalog->statements);
    g_clear_pointer(&catalog->db, sqlite3_close_v2);
    catalog->has_looked = FALSE;
    catalog->listed = 0;
    static const char *const endings[] = {"", "-wal", "-shm"};
    for (gsize i = 0; catalog->is_damaged && i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *path = g_strconcat(catalog->workspace, "/" CATALOG_FILE, endings[i], NULL);
        g_unlink(path);
    }
    catalog->is_damaged = FALSE;
}

void catalog_free(Catalog *catalog)
{
    board_unobserve(catalog->board, catalog);
    close_file(catalog);
    g_hash_table_unref(catalog->statements);
    json_decref(catalog->stirred);
    g_mutex_clear(&catalog->lock);
    g_mutex_clear(&catalog->stirring);
    g_free(catalog);
}

static gboolean run_script(Catalog *catalog, const char *sql, GError **error)
{
    return sqlite3_exec(catalog->db, sql, NULL, NULL, NULL) == SQLITE_OK || catalog_fail(catalog, error);
}

static gboolean make_tables(Catalog *catalog, GError **error)
{
    g_autoptr(GString) schema =
        g_string_new("BEGIN; /* " CADRE_VERSION
                     " */ CREATE TABLE stamps (task TEXT PRIMARY KEY, stamp TEXT, opened TEXT);");
    for (const CatalogPart *const *part = catalog_parts; *part; part++)
        g_string_append_printf(schema, "%s;", (*part)->schema);
    int version = (int)(g_str_hash(schema->str) >> 1) | 1;
    g_string_append_printf(schema, "PRAGMA user_version = %d; COMMIT", version);
    g_autoptr(json_t) rows = catalog_rows(catalog, "PRAGMA user_version", NULL, error);
    gint64 found = json_int(json_array_get(rows, 0), "user_version");
    if (!rows || found == version)
        return rows != NULL;
    catalog->is_damaged = found != 0;
    return found ? catalog_fail(catalog, error) : run_script(catalog, schema->str, error);
}

static gboolean open_file(Catalog *catalog, GError **error)
{
    g_autofree char *path = g_build_filename(catalog->workspace, CATALOG_FILE, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    if (!files_make_folder(folder, 0700, error))
        return FALSE;
    if (sqlite3_open(path, &catalog->db) != SQLITE_OK)
        return catalog_fail(catalog, error);
    catalog_add_functions(catalog);
    return run_script(catalog,
                      "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;"
                      "PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY",
                      error) &&
           make_tables(catalog, error);
}

static json_t *try_query(Catalog *catalog, const char *sql, const json_t *values, GError **error)
{
    gboolean is_fresh = (catalog->db || open_file(catalog, error)) && run_script(catalog, "BEGIN", error) &&
                        catalog_refresh(catalog, error) && run_script(catalog, "COMMIT", error);
    json_t *rows = is_fresh ? catalog_rows(catalog, sql, json_incref((json_t *)values), error) : NULL;
    if (!rows)
        close_file(catalog);
    return rows;
}

json_t *catalog_query(Catalog *catalog, const Sight *sight, const char *sql, const json_t *values,
                      GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&catalog->lock);
    catalog->sight = sight;
    return try_query(catalog, sql, values, NULL) ?: try_query(catalog, sql, values, error);
}
