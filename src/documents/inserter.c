#include "documents/inserter.h"

#include "base/disk.h"
#include "documents/tally.h"

enum {
    BATCHES = 8,
    VALUES_PER_STATEMENT = 512,
    STATEMENTS_PER_BATCH = 16,
    TEXT_PER_BATCH = 4 * MEBIBYTE,
};

typedef struct {
    Parsed *cells;
    guint rows;
    char *text; /* the cells' texts, end to end */
    gsize size, room;
    gboolean last;
} Batch;

struct Inserter {
    sqlite3 *db;
    char *table;
    guint width, rows_per_statement;
    GPtrArray *columns;
    GArray *row_hashes;
    Value *values; /* for one statement */
    Batch batches[BATCHES], *filling;
    GAsyncQueue *full, *empty;
    GThread *thread;
    GError *error;
    gboolean is_disk_full;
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

static void bind_value(sqlite3_stmt *statement, int place, const Value *value)
{
    if (value->type == SQLITE_TEXT)
        sqlite3_bind_text(statement, place, value->text, (int)value->size, SQLITE_STATIC);
    else if (value->type == SQLITE_INTEGER)
        sqlite3_bind_int64(statement, place, (gint64)value->number);
    else if (value->type == SQLITE_FLOAT)
        sqlite3_bind_double(statement, place, value->number);
    else
        sqlite3_bind_null(statement, place);
}

/* Moves `text` past the cells' texts. */
static gboolean insert(Inserter *inserter, sqlite3_stmt *statement, Parsed *cells, gsize rows,
                       const char **text)
{
    for (int place = 0, row = 0; row < (int)rows; row++) {
        guint64 hash = 0;
        for (guint i = 0; i < inserter->width; i++, place++) {
            cells[place].cell.text = *text;
            *text += cells[place].cell.size;
            column_add(inserter->columns->pdata[i], &cells[place], &inserter->values[place]);
            hash = tally_mix(hash, inserter->values[place].hash);
            bind_value(statement, place + 1, &inserter->values[place]);
        }
        g_array_append_val(inserter->row_hashes, hash);
    }
    for (guint i = 0; i < inserter->width; i++)
        for (gsize row = 0; row < rows; row++)
            column_tally(inserter->columns->pdata[i], &inserter->values[row * inserter->width + i]);
    return sqlite3_step(statement) == SQLITE_DONE && sqlite3_reset(statement) == SQLITE_OK;
}

static gpointer insert_batches(gpointer data)
{
    Inserter *inserter = data;
    g_autoptr(sqlite3_stmt) one = prepare(inserter, 1);
    g_autoptr(sqlite3_stmt) many = one ? prepare(inserter, inserter->rows_per_statement) : NULL;
    if (!many)
        database_fail(inserter->db, &inserter->error);
    for (gboolean last = FALSE; !last;) {
        Batch *batch = g_async_queue_pop(inserter->full);
        const char *text = batch->text;
        for (gsize row = 0, rows; row < batch->rows && !inserter->error; row += rows) {
            rows = batch->rows - row >= inserter->rows_per_statement ? inserter->rows_per_statement : 1;
            if (!insert(inserter, rows > 1 ? many : one, batch->cells + row * inserter->width, rows, &text))
                database_fail(inserter->db, &inserter->error);
        }
        last = batch->last;
        batch->size = batch->rows = 0;
        g_async_queue_push(inserter->empty, batch);
    }
    inserter->is_disk_full = !disk_had_room(NULL);
    return NULL;
}

Inserter *inserter_start(sqlite3 *db, const char *table, GPtrArray *columns, GArray *row_hashes)
{
    guint width = columns->len, rows = MAX(1, VALUES_PER_STATEMENT / width);
    Inserter *inserter = g_new(Inserter, 1);
    *inserter = (Inserter){db,
                           sql_identifier(table),
                           width,
                           rows,
                           columns,
                           row_hashes,
                           g_new(Value, (gsize)width * rows),
                           .full = g_async_queue_new(),
                           .empty = g_async_queue_new()};
    for (Batch *batch = inserter->batches; batch < inserter->batches + BATCHES; batch++) {
        batch->cells = g_new(Parsed, (gsize)width * rows * STATEMENTS_PER_BATCH);
        g_async_queue_push(inserter->empty, batch);
    }
    inserter->filling = g_async_queue_pop(inserter->empty);
    inserter->thread = g_thread_new("inserter", insert_batches, inserter);
    return inserter;
}

void inserter_add(Inserter *inserter, const Parsed *cells)
{
    Batch *batch = inserter->filling;
    memcpy(batch->cells + (gsize)batch->rows++ * inserter->width, cells, inserter->width * sizeof *cells);
    for (const Parsed *parsed = cells; parsed < cells + inserter->width; parsed++) {
        if (batch->size + parsed->cell.size >= batch->room)
            batch->text = g_realloc(batch->text, batch->room = 2 * (batch->size + parsed->cell.size) + 1);
        memcpy(batch->text + batch->size, parsed->cell.text, parsed->cell.size);
        batch->size += parsed->cell.size;
    }
    if (batch->rows == inserter->rows_per_statement * STATEMENTS_PER_BATCH || batch->size > TEXT_PER_BATCH) {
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
        g_free(batch->cells);
        g_free(batch->text);
    }
    g_async_queue_unref(inserter->full);
    g_async_queue_unref(inserter->empty);
    if (inserter->is_disk_full)
        disk_note_full(inserter->error->message);
    gboolean inserted = !inserter->error;
    if (!inserted)
        g_propagate_error(error, inserter->error);
    g_free(inserter->table);
    g_free(inserter->values);
    g_free(inserter);
    return inserted;
}
