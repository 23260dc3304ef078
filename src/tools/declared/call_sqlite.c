/* A statement is all or nothing in SQLite, so no failure here leaves its outcome unknown. */
#include "tools/declared/transport.h"

#include "documents/database.h"

enum {
    STEPS_BETWEEN_CHECKS = 10000
};

static int is_overdue(void *data)
{
    const ToolCall *call = data;
    return g_cancellable_is_cancelled(call->desk->cancel) || g_get_monotonic_time() > call->deadline;
}

static void bind(sqlite3_stmt *statement, int place, const json_t *value)
{
    if (json_is_integer(value) || json_is_boolean(value))
        sqlite3_bind_int64(statement, place, json_integer_value(value) + json_is_true(value));
    else if (json_is_real(value))
        sqlite3_bind_double(statement, place, json_real_value(value));
    else if (!json_is_null(value))
        sqlite3_bind_text(statement, place, value_text(value), -1, g_free);
}

static json_t *row_of(sqlite3_stmt *statement, gsize *size)
{
    json_t *row = json_object();
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        const char *name = sqlite3_column_name(statement, i);
        int type = sqlite3_column_type(statement, i);
        json_object_set_new(row, name,
                            type == SQLITE_INTEGER ? json_integer(sqlite3_column_int64(statement, i))
                            : type == SQLITE_FLOAT ? json_real(sqlite3_column_double(statement, i))
                                                   : json_null());
        if (type == SQLITE_TEXT || type == SQLITE_BLOB)
            json_set_text(row, name, (const char *)sqlite3_column_text(statement, i));
        *size += json_string_length(json_object_get(row, name));
    }
    return row;
}

static json_t *execute(sqlite3 *db, const char *sql, const json_t *values, GError **error)
{
    g_autoptr(sqlite3_stmt) statement = NULL;
    g_autoptr(sqlite3_stmt) second = NULL;
    const char *rest;
    if (sqlite3_prepare_v2(db, sql, -1, &statement, &rest) && !database_fail(db, error))
        return NULL;
    if (!statement || sqlite3_prepare_v2(db, rest, -1, &second, NULL) || second) {
        fail(error, CADRE_ERROR_INPUT, _("A tool's query must be exactly one statement."));
        return NULL;
    }
    json_each (value, values)
        bind(statement, (int)value_index + 1, value);
    g_autoptr(json_t) rows = json_array();
    int status;
    for (gsize size = 0; (status = sqlite3_step(statement)) == SQLITE_ROW;) {
        json_array_append_new(rows, row_of(statement, &size));
        if (size > MOST_REPLY_BYTES || json_array_size(rows) > MOST_REPLY_ROWS) {
            fail(error, CADRE_ERROR_FAILED, _("The answer is too large."));
            return NULL;
        }
    }
    if (status != SQLITE_DONE && !database_fail(db, error))
        return NULL;
    return json_pack("{sO si}", "rows", rows, "changed", sqlite3_changes(db));
}

json_t *call_sqlite(Calling *calling, const char *path, const char *sql, const json_t *values, GError **error)
{
    gboolean only_reads = calling->declared->tool.level == LEVEL_READ;
    g_autoptr(sqlite3) db = NULL;
    if (sqlite3_open_v2(path, &db, only_reads ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE, NULL)) {
        fail(error, CADRE_ERROR_INPUT, "%s: %s", path, sqlite3_errmsg(db));
        return NULL;
    }
    sqlite3_db_config(db, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_busy_timeout(db, seconds_left(calling->call) * 1000);
    sqlite3_progress_handler(db, STEPS_BETWEEN_CHECKS, is_overdue, (void *)calling->call);
    /* Closing without the commit undoes a write whose reply was too large. */
    g_autoptr(json_t) reply = database_run(db, error, only_reads ? "BEGIN" : "BEGIN IMMEDIATE")
                                  ? execute(db, sql, values, error)
                                  : NULL;
    if (reply && database_run(db, error, "COMMIT"))
        return g_steal_pointer(&reply);
    if (sqlite3_errcode(db) == SQLITE_BUSY || sqlite3_errcode(db) == SQLITE_INTERRUPT)
        calling->failure = FAILURE_UNSENT;
    return NULL;
}
