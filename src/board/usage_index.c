#include "board/usage_index.h"

#include "base/files.h"
#include "board/spending.h"
#include "documents/database.h"

#define FIGURES "calls, prompt, cached, generated, ms, cost"
#define COLUMNS "day, task, role, model, " FIGURES
#define ADD_FIGURES                                                                                          \
    " ON CONFLICT DO UPDATE SET calls = calls + 1, prompt = prompt + ?5, cached = cached + ?6,"              \
    " generated = generated + ?7, ms = ms + ?8, cost = cost + ?9"
#define SUMS                                                                                                 \
    "ifnull(sum(calls), 0) AS calls, ifnull(sum(prompt), 0) AS prompt, ifnull(sum(cached), 0) AS cached,"    \
    " ifnull(sum(generated), 0) AS generated, ifnull(sum(ms), 0) AS ms, total(cost) AS cost"
#define IN_RANGE " WHERE day BETWEEN ?1 AND ?2"
#define RANKED                                                                                               \
    " ORDER BY CASE ?3 WHEN 'time' THEN sum(ms) WHEN 'cost' THEN sum(cost) ELSE sum(prompt + generated) "    \
    "END DESC, name"

/* Each table's key is the order in which its report reads it. `mark` is the last entry that was counted. */
static const char schema_sql[] =
    "PRAGMA synchronous = NORMAL; BEGIN;"
    "CREATE TABLE IF NOT EXISTS days (" COLUMNS ", PRIMARY KEY (day, role, model)) WITHOUT ROWID;"
    "CREATE TABLE IF NOT EXISTS tasks (" COLUMNS ", PRIMARY KEY (task, day)) WITHOUT ROWID;"
    "CREATE TABLE IF NOT EXISTS mark (offset, stamp)";

static const char *const additions[] = {
    "INSERT INTO days VALUES (?1, '', ?3, ?4, 1, ?5, ?6, ?7, ?8, ?9)" ADD_FIGURES,
    "INSERT INTO tasks VALUES (?1, ?2, '', '', 1, ?5, ?6, ?7, ?8, ?9)" ADD_FIGURES,
};

static const struct {
    const char *name, *sql;
} reports[] = {
    {"total", "SELECT " SUMS " FROM days" IN_RANGE},
    {"days",
     "SELECT day, iif(?4 = 'model', model, role) AS name, " SUMS " FROM days" IN_RANGE " GROUP BY 1, 2"},
    {"roles", "SELECT role AS name, " SUMS " FROM days" IN_RANGE " GROUP BY 1" RANKED},
    {"models", "SELECT model AS name, " SUMS " FROM days" IN_RANGE " GROUP BY 1" RANKED},
    {"tasks", "SELECT task AS name, " SUMS " FROM tasks" IN_RANGE " GROUP BY 1" RANKED " LIMIT 20"},
};

static GMutex lock;

/* Owns all its members. */
typedef struct {
    sqlite3 *db;
    sqlite3_stmt *additions[G_N_ELEMENTS(additions)];
    GTimeZone *zone;
    gint64 offset;
    char *stamp;        /* of the entry at `offset`; NULL before the first */
    gboolean is_joined; /* the journal has been found to go on from the mark */
} Tally;

static void tally_clear(Tally *tally)
{
    for (gsize i = 0; i < G_N_ELEMENTS(additions); i++)
        sqlite3_finalize(tally->additions[i]);
    sqlite3_close_v2(tally->db);
    g_time_zone_unref(tally->zone);
    g_free(tally->stamp);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tally, tally_clear)

static gboolean add(const Tally *tally, sqlite3_stmt *addition, const json_t *entry, const char *day,
                    GError **error)
{
    const json_t *usage = json_object_get(entry, "usage");
    const char *names[] = {day, json_text_or_empty(entry, "task"), json_text_or_empty(entry, "role"),
                           json_text_or_empty(entry, "model")};
    gint64 counts[] = {json_int(usage, "prompt"), json_int(usage, "cached"), json_int(usage, "generated"),
                       json_int(entry, "ms")};
    int place = 1;
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        sqlite3_bind_text(addition, place++, names[i], -1, SQLITE_STATIC);
    for (gsize i = 0; i < G_N_ELEMENTS(counts); i++)
        sqlite3_bind_int64(addition, place++, counts[i]);
    sqlite3_bind_double(addition, place, json_number_value(json_object_get(usage, "cost")));
    sqlite3_step(addition);
    return sqlite3_reset(addition) == SQLITE_OK || database_fail(tally->db, error);
}

static gboolean count(json_t *entry, gint64 offset, gpointer data, GError **error)
{
    Tally *tally = data;
    g_autofree char *stamp =
        g_strjoin(" ", json_text_or_empty(entry, "time"), g_time_zone_get_identifier(tally->zone), NULL);
    if (!tally->is_joined)
        return tally->is_joined = g_strcmp0(stamp, tally->stamp) == 0;
    g_autofree char *day = json_object_get(entry, "usage") ? spending_day(entry) : NULL;
    for (gsize i = 0; day && i < G_N_ELEMENTS(additions); i++)
        if (!add(tally, tally->additions[i], entry, day, error))
            return FALSE;
    g_free(tally->stamp);
    tally->stamp = g_steal_pointer(&stamp);
    tally->offset = offset;
    return TRUE;
}

static json_t *row_of(sqlite3_stmt *statement)
{
    json_t *row = json_object();
    for (int i = 0; i < sqlite3_column_count(statement); i++) {
        int type = sqlite3_column_type(statement, i);
        json_object_set_new(row, sqlite3_column_name(statement, i),
                            type == SQLITE_INTEGER ? json_integer(sqlite3_column_int64(statement, i))
                            : type == SQLITE_FLOAT
                                ? json_real(sqlite3_column_double(statement, i))
                                : json_string((const char *)sqlite3_column_text(statement, i)));
    }
    return row;
}

/* `values` has a text for each parameter, and may be NULL where there is none. */
static json_t *select_rows(sqlite3 *db, const char *sql, const char *const *values, GError **error)
{
    g_autoptr(sqlite3_stmt) statement = NULL;
    int status = sqlite3_prepare_v2(db, sql, -1, &statement, NULL);
    for (int i = 0; values && i < sqlite3_bind_parameter_count(statement); i++)
        sqlite3_bind_text(statement, i + 1, values[i], -1, SQLITE_STATIC);
    g_autoptr(json_t) rows = json_array();
    while (statement && (status = sqlite3_step(statement)) == SQLITE_ROW)
        json_array_append_new(rows, row_of(statement));
    return status == SQLITE_DONE || database_fail(db, error) ? g_steal_pointer(&rows) : NULL;
}

static gboolean open_tally(Tally *tally, const char *path, GError **error)
{
    if (sqlite3_open(path, &tally->db))
        return database_fail(tally->db, error);
    g_autoptr(json_t) marks = database_run(tally->db, error, "%s", schema_sql)
                                  ? select_rows(tally->db, "SELECT * FROM mark", NULL, error)
                                  : NULL;
    tally->offset = json_int(json_array_get(marks, 0), "offset");
    tally->stamp = g_strdup(json_text(json_array_get(marks, 0), "stamp"));
    tally->is_joined = !tally->stamp;
    for (gsize i = 0; marks && i < G_N_ELEMENTS(additions); i++)
        if (sqlite3_prepare_v2(tally->db, additions[i], -1, &tally->additions[i], NULL))
            return database_fail(tally->db, error);
    return marks != NULL;
}

/* Sets no error where the journal is another than the one that was counted. */
static gboolean catch_up(Tally *tally, const char *workspace, GError **error)
{
    g_autofree char *journal = spending_path(workspace);
    gint64 offset = tally->offset;
    if (!journal_visit(journal, offset, count, tally, error) || !tally->is_joined)
        return FALSE;
    return (tally->offset == offset ||
            database_run(tally->db, error, "DELETE FROM mark; INSERT INTO mark VALUES (%lld, %Q)",
                         (long long)tally->offset, tally->stamp)) &&
           database_run(tally->db, error, "COMMIT");
}

static char *days_ago(int days)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autoptr(GDateTime) then = g_date_time_add_days(now, -days);
    return g_date_time_format(then, "%F");
}

static json_t *report_from(const char *path, const char *workspace, const UsageQuery *query, GError **error)
{
    g_auto(Tally) tally = {.zone = g_time_zone_new_local()};
    if (!open_tally(&tally, path, error) || !catch_up(&tally, workspace, error))
        return NULL;
    g_autofree char *from = days_ago(query->days - 1);
    g_autofree char *to = days_ago(0);
    const char *values[] = {from, to, query->measure, query->split};
    g_autoptr(json_t) report = json_pack("{ss ss}", "from", from, "to", to);
    for (gsize i = 0; i < G_N_ELEMENTS(reports); i++)
        if (json_object_set_new(report, reports[i].name,
                                select_rows(tally.db, reports[i].sql, values, error)))
            return NULL;
    json_object_set(report, "total", json_array_get(json_object_get(report, "total"), 0));
    return g_steal_pointer(&report);
}

json_t *usage_report(const char *workspace, const UsageQuery *query, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    g_autofree char *folder = g_build_filename(workspace, ".cadre", NULL);
    g_autofree char *path = g_build_filename(folder, "usage.db", NULL);
    if (!files_make_folder(folder, 0777, error))
        return NULL;
    json_t *report = report_from(path, workspace, query, NULL);
    return report || !files_remove(path, error) ? report : report_from(path, workspace, query, error);
}
