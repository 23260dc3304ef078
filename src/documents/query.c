#include "documents/query.h"

#include "documents/cell.h"
#include "documents/source.h"

#include <math.h>

enum {
    MOST_HEAP_MIB = 1024, /* for all of SQLite in this process */
    MOST_RESULT_MIB = 256,
    STEPS_BETWEEN_CHECKS = 10000,
};

void query_set_up(sqlite3 *db)
{
    sqlite3_hard_heap_limit64((gint64)MOST_HEAP_MIB * MEBIBYTE);
    sqlite3_limit(db, SQLITE_LIMIT_LENGTH, MOST_HELD_MIB * MEBIBYTE);
    /* Otherwise "misspelt" is a string, and its sum is zero. */
    sqlite3_db_config(db, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, NULL);
    sqlite3_db_config(db, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, NULL);
    /* The first use of each writes the schema, which the authorizer would refuse. */
    database_run(db, NULL, "SELECT * FROM json_each('[]'), json_tree('[]')");
    /* GROUP BY sorts in runs of the cache's size, and is fastest with runs that the processor's cache holds.
     * Each thread merges 16 runs at a time, so more threads than cores spare a second round of merging. */
    database_run(db, NULL, "PRAGMA cache_size = -1024; PRAGMA threads = 8");
    functions_register(db);
}

/* One query while it runs. */
typedef struct {
    const Tables *tables;
    ResultFunc take;
    gpointer data;
    gsize most, size; /* of the rows kept */
    json_t *rows, *unreadable;
} Run;

/* Amounts in mixed units are all kept as text. */
static void note_column(Run *run, const Table *table, const Column *column)
{
    gboolean mixed = column->type == COLUMN_TEXT && json_array_size(column->units);
    const char *example = mixed ? json_object_iter_key(json_object_iter(column->values))
                                : json_text(json_array_get(column->bad_cells, 0), "text");
    json_int_t count = mixed ? table->rows - column->blanks : column->unparsed;
    if (example)
        json_object_set_new(run->unreadable, column->name,
                            json_pack("{sI ss}", "count", count, "example", example));
}

static void note_read(Run *run, const char *table_name, const char *column_name)
{
    const GPtrArray *list = tables_list(run->tables);
    for (guint i = 0; i < list->len; i++) {
        const Table *table = list->pdata[i];
        for (guint j = 0; g_str_equal(table->name, table_name) && j < table->columns->len; j++)
            if (g_str_equal(((const Column *)table->columns->pdata[j])->name, column_name))
                note_column(run, table, table->columns->pdata[j]);
    }
}

static int authorize(void *run, int action, const char *first, const char *second,
                     G_GNUC_UNUSED const char *database, G_GNUC_UNUSED const char *view)
{
    if (action == SQLITE_READ)
        note_read(run, first, second);
    if (action == SQLITE_FUNCTION)
        return g_str_equal(second, "load_extension") || g_str_equal(second, "fts3_tokenizer") ? SQLITE_DENY
                                                                                              : SQLITE_OK;
    return action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_RECURSIVE ? SQLITE_OK
                                                                                          : SQLITE_DENY;
}

static int is_overdue(void *data)
{
    const Query *query = data;
    return g_cancellable_is_cancelled(query->cancel) ||
           (query->deadline && g_get_monotonic_time() > query->deadline);
}

static gboolean fail_query(sqlite3 *db, const Query *query, GError **error)
{
    if (sqlite3_errcode(db) == SQLITE_INTERRUPT)
        return not_cancelled(query->cancel, error) &&
               fail(error, CADRE_ERROR_TIMEOUT, "The query ran out of time.");
    if (sqlite3_errcode(db) == SQLITE_AUTH)
        return fail(error, CADRE_ERROR_FAILED, "Only a SELECT statement can run here.");
    return database_fail(db, error);
}

static gboolean prepare(sqlite3 *db, const Query *query, sqlite3_stmt **statement, GError **error)
{
    const char *rest;
    if (sqlite3_prepare_v2(db, query->sql, -1, statement, &rest))
        return fail_query(db, query, error);
    g_autoptr(sqlite3_stmt) second = NULL;
    if (!*statement || sqlite3_prepare_v2(db, rest, -1, &second, NULL) || second ||
        !sqlite3_stmt_readonly(*statement) || !sqlite3_column_count(*statement))
        return fail(error, CADRE_ERROR_FAILED, "Give exactly one SELECT statement.");
    json_each (value, query->parameters) {
        int place = (int)value_index + 1;
        if (json_is_string(value))
            sqlite3_bind_text(*statement, place, json_string_value(value), -1, SQLITE_STATIC);
        else if (json_is_real(value))
            sqlite3_bind_double(*statement, place, json_real_value(value));
        else if (json_is_integer(value) || json_is_boolean(value))
            sqlite3_bind_int64(*statement, place, json_integer_value(value) + json_is_true(value));
    }
    return TRUE;
}

/* 100.1 - 100 is 0.0999999999999943, which even fifteen digits show. */
static double without_noise(double computed)
{
    double rounded = round(computed * 1e6) / 1e6;
    char text[NUMBER_TEXT_SIZE];
    return g_ascii_strtod(
        number_format(fabs(computed - rounded) < 1e-9 * MIN(1, fabs(rounded)) ? rounded : computed, text),
        NULL);
}

static void append_cell(json_t *row, sqlite3_stmt *statement, int column)
{
    int type = sqlite3_column_type(statement, column);
    double number = type == SQLITE_FLOAT ? sqlite3_column_double(statement, column) : NAN;
    if (type == SQLITE_NULL)
        json_array_append_new(row, json_null());
    else if (type == SQLITE_INTEGER)
        json_array_append_new(row, json_integer(sqlite3_column_int64(statement, column)));
    else if (fabs(number) < 1e308)
        json_array_append_new(
            row, json_real(sqlite3_column_decltype(statement, column) ? number : without_noise(number)));
    else
        json_append_text(row, (const char *)sqlite3_column_text(statement, column) ?: "");
}

static gboolean keep_row(Run *run, json_t *cells, GError **error)
{
    json_array_append(run->rows, cells);
    json_each (cell, cells)
        run->size += 2 * sizeof *cell + json_string_length(cell);
    return run->size <= (gsize)MOST_RESULT_MIB * MEBIBYTE ||
           fail(error, CADRE_ERROR_FAILED, "The result is over %d MiB. Save it to a file.", MOST_RESULT_MIB);
}

static gboolean take_row(Run *run, sqlite3_stmt *statement, GError **error)
{
    gboolean kept = json_array_size(run->rows) < run->most;
    if (!kept && !run->take)
        return TRUE;
    g_autoptr(json_t) row = json_array();
    for (int i = 0; i < sqlite3_column_count(statement); i++)
        append_cell(row, statement, i);
    return (!kept || keep_row(run, row, error)) && (!run->take || run->take(row, run->data, error));
}

static json_t *execute(sqlite3 *db, const Query *query, Run *run, GError **error)
{
    g_autoptr(sqlite3_stmt) statement = NULL;
    if (!not_cancelled(query->cancel, error) || !prepare(db, query, &statement, error))
        return NULL;
    g_autoptr(json_t) names = json_array();
    for (int i = 0; i < sqlite3_column_count(statement); i++)
        json_append_text(names, sqlite3_column_name(statement, i));
    if (run->take && !run->take(names, run->data, error))
        return NULL;
    json_int_t total = 0;
    int status;
    for (; (status = sqlite3_step(statement)) == SQLITE_ROW; total++)
        if (!take_row(run, statement, error))
            return NULL;
    if (status != SQLITE_DONE && !fail_query(db, query, error))
        return NULL;
    return json_pack("{sO sO sI sO*}", "columns", names, "rows", run->rows, "total", total, "unreadable",
                     json_object_size(run->unreadable) ? run->unreadable : NULL);
}

json_t *query_run(Tables *tables, const Query *query, gsize most, ResultFunc take, gpointer data,
                  GError **error)
{
    sqlite3 *db = tables_database(tables, error);
    if (!db)
        return NULL;
    g_autoptr(json_t) rows = json_array();
    g_autoptr(json_t) unreadable = json_object();
    Run run = {tables, take, data, most, .rows = rows, .unreadable = unreadable};
    sqlite3_set_authorizer(db, authorize, &run);
    sqlite3_progress_handler(db, STEPS_BETWEEN_CHECKS, is_overdue, (void *)query);
    json_t *result = execute(db, query, &run, error);
    sqlite3_progress_handler(db, 0, NULL, NULL);
    sqlite3_set_authorizer(db, NULL, NULL);
    return result;
}

char *result_cell_text(const json_t *cell)
{
    char number[NUMBER_TEXT_SIZE];
    if (json_is_real(cell))
        return g_strdup(number_format(json_real_value(cell), number));
    return json_is_string(cell) || json_is_null(cell) ? g_strdup(json_string_value(cell) ?: "")
                                                      : json_to_text(cell);
}

gsize text_columns(const char *text)
{
    gsize columns = 0;
    for (const char *at = text; *at; at = g_utf8_next_char(at))
        columns += 1 + g_unichar_iswide(g_utf8_get_char(at));
    return columns;
}
