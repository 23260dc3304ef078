#include "documents/database.h"

#include "documents/tables.h"

#include <errno.h>

/* A database with no file is full only of a query's own work, which is that query's fault. */
gboolean database_had_room(sqlite3 *db, GError **error)
{
    const char *path = db ? sqlite3_db_filename(db, "main") : NULL;
    int code = sqlite3_errcode(db);
    errno = code == SQLITE_FULL ? ENOSPC : code == SQLITE_IOERR ? sqlite3_system_errno(db) : 0;
    return !path || !*path || (errno != ENOSPC && errno != EDQUOT) || fail_errno(error, path);
}

gboolean database_fail(sqlite3 *db, GError **error)
{
    if (!database_had_room(db, error))
        return FALSE;
    g_autofree char *message = g_utf8_make_valid(sqlite3_errmsg(db), -1);
    return fail(error, CADRE_ERROR_FAILED, "%s", message);
}

sqlite3 *database_open(const char *path, GError **error)
{
    g_autoptr(sqlite3) db = NULL;
    if (sqlite3_open_v2(path, &db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI, NULL)) {
        database_fail(db, error);
        return NULL;
    }
    return database_run(db, error, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
               ? g_steal_pointer(&db)
               : NULL;
}

gboolean database_run(sqlite3 *db, GError **error, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *sql = sqlite3_vmprintf(format, values);
    va_end(values);
    int status = sqlite3_exec(db, sql, NULL, NULL, NULL);
    sqlite3_free(sql);
    return status == SQLITE_OK || database_fail(db, error);
}

char *database_unique_name(GHashTable *taken, const char *name)
{
    char *unique = g_strdup(name);
    for (int i = 2; !g_hash_table_add(taken, g_ascii_strdown(unique, -1)); i++) {
        g_free(unique);
        unique = g_strdup_printf("%s_%d", name, i);
    }
    return unique;
}

char *sql_identifier(const char *name)
{
    GString *quoted = g_string_new(name);
    g_string_replace(quoted, "\"", "\"\"", 0);
    g_string_prepend_c(quoted, '"');
    return g_string_free(g_string_append_c(quoted, '"'), FALSE);
}
