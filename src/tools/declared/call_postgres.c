/* One statement on a connection of its own. The server enforces the time limit, and that a read only reads.
 */
#include "tools/declared/transport.h"

#include "base/phrases.h"

#include <libpq-fe.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGconn, PQfinish)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

enum {
    GRACE_SECONDS = 2, /* for the server to say that it gave up, which settles the outcome */
    EXACT_DIGITS = 15,
};

/* The types' numbers are fixed in pg_type. */
enum {
    TYPE_BOOL = 16,
    TYPE_INT8 = 20,
    TYPE_INT2 = 21,
    TYPE_INT4 = 23,
    TYPE_JSON = 114,
    TYPE_FLOAT4 = 700,
    TYPE_FLOAT8 = 701,
    TYPE_NUMERIC = 1700,
    TYPE_JSONB = 3802,
};

static void ignore_notice(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *message)
{
}

static PGconn *open_connection(const Calling *calling, const char *url)
{
    int seconds = seconds_left(calling->call);
    g_autofree char *options =
        g_strdup_printf("-c statement_timeout=%ds -c default_transaction_read_only=%s", seconds,
                        calling->declared->tool.level == LEVEL_READ ? "on" : "off");
    const char *keys[] = {"dbname",          "connect_timeout",           "options",
                          "client_encoding", "fallback_application_name", NULL};
    const char *values[] = {url, NUMBER_TEXT(seconds), options, "UTF8", "cadre", NULL};
    PGconn *connection = PQconnectdbParams(keys, values, TRUE);
    PQsetNoticeProcessor(connection, ignore_notice, NULL);
    return connection;
}

/* A decimal with more digits than a double keeps stays text. */
static json_t *cell_of(const PGresult *result, int row, int column)
{
    const char *text = PQgetvalue(result, row, column);
    Oid type = PQftype(result, column);
    if (PQgetisnull(result, row, column) || type == TYPE_BOOL)
        return *text ? json_boolean(*text == 't') : json_null();
    gboolean is_json = type == TYPE_INT8 || type == TYPE_INT2 || type == TYPE_INT4 || type == TYPE_JSON ||
                       type == TYPE_FLOAT4 || type == TYPE_FLOAT8 || type == TYPE_JSONB;
    json_t *value = is_json || type == TYPE_NUMERIC ? json_loads(text, JSON_DECODE_ANY, NULL) : NULL;
    if (type == TYPE_NUMERIC && json_is_real(value) && strcspn(text, ".") + 2 > EXACT_DIGITS)
        g_clear_pointer(&value, json_decref);
    return value ?: json_string(text);
}

static json_t *reply_of(PGresult *result, GError **error)
{
    if (PQntuples(result) > MOST_REPLY_ROWS || PQresultMemorySize(result) > 2 * (gsize)MOST_REPLY_BYTES) {
        fail(error, CADRE_ERROR_FAILED, _("The answer is too large."));
        return NULL;
    }
    json_t *rows = json_array();
    for (int row = 0; row < PQntuples(result); row++) {
        json_t *fields = json_object();
        for (int column = 0; column < PQnfields(result); column++)
            json_object_set_new(fields, PQfname(result, column), cell_of(result, row, column));
        json_array_append_new(rows, fields);
    }
    gboolean selects = g_str_has_prefix(PQcmdStatus(result), "SELECT");
    return json_pack("{so sI}", "rows", rows, "changed",
                     (json_int_t)(selects ? 0 : g_ascii_strtoll(PQcmdTuples(result), NULL, 10)));
}

/* An error may follow the rows, when the commit fails, so the last result is the one that counts. */
static PGresult *await_result(PGconn *connection, const ToolCall *call)
{
    g_autoptr(PGresult) last = NULL;
    while (!g_cancellable_is_cancelled(call->desk->cancel) &&
           g_get_monotonic_time() < call->deadline + GRACE_SECONDS * G_TIME_SPAN_SECOND) {
        if (PQisBusy(connection)) {
            g_poll(&(GPollFD){PQsocket(connection), G_IO_IN, 0}, 1, 100);
            if (!PQconsumeInput(connection))
                break;
            continue;
        }
        PGresult *next = PQgetResult(connection);
        if (!next)
            return g_steal_pointer(&last);
        PQclear(last);
        last = next;
    }
    return NULL;
}

static gboolean send_statement(PGconn *connection, const char *sql, const json_t *values)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    json_each (value, values)
        g_ptr_array_add(texts, json_is_null(value) ? NULL : value_text(value));
    return PQstatus(connection) == CONNECTION_OK &&
           PQsendQueryParams(connection, sql, (int)texts->len, NULL, (const char *const *)texts->pdata, NULL,
                             NULL, 0);
}

json_t *call_postgres(Calling *calling, const char *url, const char *sql, const json_t *values,
                      GError **error)
{
    g_autoptr(PGconn) connection = open_connection(calling, url);
    calling->failure = PQstatus(connection) == CONNECTION_OK ? FAILURE_UNSURE : FAILURE_UNSENT;
    g_autoptr(PGresult) result =
        send_statement(connection, sql, values) ? await_result(connection, calling->call) : NULL;
    if (result && (PQresultStatus(result) == PGRES_TUPLES_OK || PQresultStatus(result) == PGRES_COMMAND_OK))
        return reply_of(result, error);
    /* An ERROR has undone the statement. Classes 40, 53 and 57 are conflicts, shortages and time limits. */
    if (g_strcmp0(PQresultErrorField(result, PG_DIAG_SEVERITY_NONLOCALIZED), "ERROR") == 0)
        calling->failure =
            g_regex_match_simple("^(40|53|57)", PQresultErrorField(result, PG_DIAG_SQLSTATE), 0, 0)
                ? FAILURE_UNSENT
                : FAILURE_REFUSED;
    g_autoptr(GString) said =
        g_string_new(PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY) ?: PQerrorMessage(connection));
    fail_with_reply(error, said->len ? "PostgreSQL:" : _("The database did not answer in time."), said);
    return NULL;
}
