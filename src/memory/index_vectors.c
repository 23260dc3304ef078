#include "memory/index_vectors.h"

#include "memory/index_private.h"

#include <math.h>

enum {
    BATCH = 20
};

#define LACKING "FROM passages WHERE NOT EXISTS (SELECT 1 FROM vectors WHERE vectors.hash = passages.hash)"

/* A float that scales the vector, then a signed byte for each dimension. */
static GBytes *packed(const float *values, gsize dimensions)
{
    float scale = FLT_MIN;
    for (gsize i = 0; i < dimensions; i++)
        scale = MAX(scale, fabsf(values[i]) / G_MAXINT8);
    gint8 *bytes = g_malloc(sizeof scale + dimensions);
    memcpy(bytes, &scale, sizeof scale);
    for (gsize i = 0; i < dimensions; i++)
        bytes[sizeof scale + i] = (gint8)lroundf(values[i] / scale);
    return g_bytes_new_take(bytes, sizeof scale + dimensions);
}

static double cosine(const gint8 *a, const gint8 *b, gsize size)
{
    float scale_a, scale_b;
    memcpy(&scale_a, a, sizeof scale_a);
    memcpy(&scale_b, b, sizeof scale_b);
    int sum = 0;
    for (gsize i = sizeof(float); i < size; i++)
        sum += a[i] * b[i];
    return (double)scale_a * scale_b * sum;
}

static char *identity_of(const Vectors *vectors)
{
    return g_strdup_printf("%s %zu", vectors->identity, vectors->dimensions);
}

static gboolean store_vectors(Index *index, const json_t *rows, const Vectors *vectors, GError **error)
{
    g_autofree char *identity = identity_of(vectors);
    gboolean is_stored = index_run(index, error, "BEGIN IMMEDIATE", "");
    json_each (row, rows) {
        g_autoptr(GBytes) vector =
            packed(vectors->values + row_index * vectors->dimensions, vectors->dimensions);
        is_stored =
            is_stored &&
            index_run(index, error, "REPLACE INTO vectors SELECT ?, ? FROM embedder WHERE identity = ?",
                      "ibs", row_int(row, 0), vector, identity);
    }
    return is_stored && index_run(index, error, "COMMIT", "");
}

static gboolean embed_rows(Index *index, const Meaning *meaning, const json_t *rows, GError **error)
{
    g_autoptr(json_t) texts = json_array();
    json_each (row, rows)
        json_append_text(texts, row_text(row, 1));
    g_autoptr(Vectors) vectors = models_embed(meaning->models, &meaning->route, texts, error);
    return vectors && store_vectors(index, rows, vectors, error);
}

static gboolean embed_lacking(Index *index, const Meaning *meaning, GError **error)
{
    g_autoptr(json_t) count = index_rows(index, error, "SELECT count(DISTINCT hash) " LACKING, "");
    gint64 total = row_int(json_array_get(count, 0), 0);
    for (gint64 done = 0, after = -1; done < total; done += BATCH) {
        index_tell(index, _("Embedding %s: %zu of %zu passages"), (gsize)done, (gsize)total);
        if (g_get_monotonic_time() > meaning->deadline)
            return fail(error, CADRE_ERROR_TIMEOUT,
                        _("Some passages have no embedding yet. `cadre search` makes them all."));
        g_autoptr(json_t) rows = index_rows(
            index, error, "SELECT hash, text " LACKING " AND hash > ? GROUP BY hash ORDER BY hash LIMIT ?",
            "ii", after, (gint64)BATCH);
        if (!json_array_size(rows))
            return rows != NULL;
        if (!embed_rows(index, meaning, rows, error))
            return FALSE;
        after = row_int(json_array_get(rows, json_array_size(rows) - 1), 0);
    }
    return count != NULL;
}

static gboolean change_model(Index *index, const char *identity, GError **error)
{
    return index_run(index, error, "DELETE FROM embedder", "") &&
           index_run(index, error, "DELETE FROM vectors", "") &&
           index_run(index, error, "REPLACE INTO embedder (rowid, identity) VALUES (1, ?)", "s", identity);
}

static gboolean complete(Index *index, const Meaning *meaning, GError **error)
{
    g_autofree char *identity = identity_of(meaning->query);
    g_autoptr(json_t) state =
        index_rows(index, error, "SELECT is_complete FROM embedder WHERE identity = ?", "s", identity);
    if (!state || row_int(json_array_get(state, 0), 0))
        return state != NULL;
    return (json_array_size(state) || change_model(index, identity, error)) &&
           embed_lacking(index, meaning, error) &&
           index_run(index, error, "DELETE FROM vectors WHERE hash NOT IN (SELECT hash FROM passages)", "") &&
           index_run(index, error, "UPDATE embedder SET is_complete = NOT EXISTS (SELECT 1 " LACKING ")", "");
}

json_t *index_nearest(Index *index, const Meaning *meaning, gsize most, GError **error)
{
    sqlite3_stmt *rows = index_statement(index, "SELECT hash, vector FROM vectors", error);
    if (!rows || !complete(index, meaning, error))
        return NULL;
    g_autoptr(GBytes) query = packed(meaning->query->values, meaning->query->dimensions);
    g_autoptr(GArray) best = g_array_new(FALSE, FALSE, sizeof(Ranked));
    gsize size;
    const gint8 *wanted = g_bytes_get_data(query, &size);
    while (sqlite3_step(rows) == SQLITE_ROW)
        if ((gsize)sqlite3_column_bytes(rows, 1) == size)
            ranked_offer(
                best, most,
                (Ranked){sqlite3_column_int64(rows, 0), cosine(wanted, sqlite3_column_blob(rows, 1), size)});
    if (!index_finish(index, rows, error))
        return NULL;
    return index_hits(index, "SELECT " HIT_COLUMNS " FROM " HIT_TABLES " WHERE hash = ? LIMIT 3", best,
                      error);
}
