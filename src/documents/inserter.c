#include "documents/inserter.h"

enum {
    BATCHES = 4,
    VALUES_PER_STATEMENT = 512,
    STATEMENTS_PER_BATCH = 32,
    TEXT_PER_BATCH = 4 * MEBIBYTE,
};

typedef struct {
    Value *values; /* with offsets into `text` */
    guint rows;
    GString *text;
    gboolean last;
} Batch;

struct Inserter {
    sqlite3 *db;
    char *table;
    guint width, rows_per_statement;
    Batch batches[BATCHES], *filling;
    GAsyncQueue *full, *empty;
    GThread *thread;
    GError *error;
};

static sqlite3_stmt *prepare(const Inserter *inserter, guint rows)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    g_string_printf(sql, "INSERT OR FAIL INTO %s VALUES ", inserter->table);
    for (guint i = 0; i < rows * inserter->width; i++)
        g_string_append(sql, !i ? "(?" : i % inserter->width ? ",?" : "),(?");
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(inserter->db, g_string_append_c(sql, ')')->str, -1, &statement, NULL);
    return statement;
}

static gboolean insert(sqlite3_stmt *statement, const Value *values, const char *text)
{
    for (int i = 1, count = sqlite3_bind_parameter_count(statement); i <= count; i++, values++) {
        if (values->type == SQLITE_TEXT)
            sqlite3_bind_text(statement, i, text + values->offset, (int)values->size, SQLITE_STATIC);
        else if (values->type == SQLITE_INTEGER)
            sqlite3_bind_int64(statement, i, (gint64)values->number);
        else if (values->type == SQLITE_FLOAT)
            sqlite3_bind_double(statement, i, values->number);
        else
            sqlite3_bind_null(statement, i);
    }
    return statement && sqlite3_step(statement) == SQLITE_DONE && sqlite3_reset(statement) == SQLITE_OK;
}

static gpointer insert_batches(gpointer data)
{
    Inserter *inserter = data;
    g_autoptr(sqlite3_stmt) one = prepare(inserter, 1);
    g_autoptr(sqlite3_stmt) many = prepare(inserter, inserter->rows_per_statement);
    for (gboolean last = FALSE; !last;) {
        Batch *batch = g_async_queue_pop(inserter->full);
        for (gsize row = 0, rows; row < batch->rows && !inserter->error; row += rows) {
            rows = batch->rows - row >= inserter->rows_per_statement ? inserter->rows_per_statement : 1;
            if (!insert(rows > 1 ? many : one, batch->values + row * inserter->width, batch->text->str))
                database_fail(inserter->db, &inserter->error);
        }
        last = batch->last;
        batch->rows = 0;
        g_string_truncate(batch->text, 0);
        g_async_queue_push(inserter->empty, batch);
    }
    return NULL;
}

Inserter *inserter_start(sqlite3 *db, const char *table, guint width)
{
    Inserter *inserter = g_new(Inserter, 1);
    *inserter = (Inserter){db,
                           sql_identifier(table),
                           width,
                           MAX(1, VALUES_PER_STATEMENT / width),
                           .full = g_async_queue_new(),
                           .empty = g_async_queue_new()};
    for (Batch *batch = inserter->batches; batch < inserter->batches + BATCHES; batch++) {
        batch->values = g_new(Value, (gsize)width * inserter->rows_per_statement * STATEMENTS_PER_BATCH);
        batch->text = g_string_new(NULL);
        g_async_queue_push(inserter->empty, batch);
    }
    inserter->filling = g_async_queue_pop(inserter->empty);
    inserter->thread = g_thread_new("inserter", insert_batches, inserter);
    return inserter;
}

void inserter_add(Inserter *inserter, const Value *values)
{
    Batch *batch = inserter->filling;
    Value *copies = batch->values + (gsize)batch->rows++ * inserter->width;
    for (guint i = 0; i < inserter->width; i++) {
        copies[i] = values[i];
        if (values[i].type == SQLITE_TEXT) {
            copies[i].offset = batch->text->len;
            g_string_append_len(batch->text, values[i].text, values[i].size);
        }
    }
    if (batch->rows == inserter->rows_per_statement * STATEMENTS_PER_BATCH ||
        batch->text->len > TEXT_PER_BATCH) {
        g_async_queue_push(inserter->full, batch);
        inserter->filling = g_async_queue_pop(inserter->empty);
    }
}

gboolean inserter_finish(Inserter *inserter, GError **error)
{
    inserter->filling->last = TRUE;
    g_async_queue_push(inserter->full, inserter->filling);
    g_thread_join(inserter->thread);
    for (Batch *batch = inserter->batches; batch < inserter->batches + BATCHES; batch++) {
        g_free(batch->values);
        g_string_free(batch->text, TRUE);
    }
    g_async_queue_unref(inserter->full);
    g_async_queue_unref(inserter->empty);
    gboolean inserted = !inserter->error;
    if (!inserted)
        g_propagate_error(error, inserter->error);
    g_free(inserter->table);
    g_free(inserter);
    return inserted;
}
