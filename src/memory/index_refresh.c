/* Brings an index up to date with its folder. A file whose size and times are as recorded is not opened, and
 * no file is read while the index is locked, since one may take minutes. */
#include "memory/index_private.h"

#include "base/capped.h"
#include "base/files.h"
#include "base/hash.h"
#include "documents/source.h"
#include "memory/grams.h"

#include <glib/gstdio.h>
#include <math.h>

/* What is read before it is stored. */
enum {
    BATCH_BYTES = 8 << 20,
    BATCH_MICROSECONDS = 2 * G_USEC_PER_SEC,
};

/* A reported shelf with this many files is trusted for that long after a walk. */
enum {
    MANY_FILES = 100,
    TRUSTED_SECONDS = 600,
};

/* Owns all its members. With neither text nor problem, the file is gone. */
typedef struct {
    char *path, *stamp, *text;
    GError *problem;
} Change;

/* Owns all but the index. */
typedef struct {
    Index *index;
    GHashTable *known;  /* a path, to its stamp; what is left after the walk is gone */
    GPtrArray *changes; /* Change * */
    char *settings;     /* a hash of [reading], which is part of each stamp */
    char *programs;     /* changes when one is installed, which may be what a file needed */
    gint64 serial;
    gsize files; /* that were seen */
} Refresh;

static void change_free(gpointer data)
{
    Change *change = data;
    g_free(change->path);
    g_free(change->stamp);
    g_free(change->text);
    g_clear_error(&change->problem);
    g_free(change);
}

static Refresh refresh_new(Index *index)
{
    g_autofree char *reading = json_to_text(index->shelf.config->reading);
    return (Refresh){index, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     g_ptr_array_new_with_free_func(change_free), hash_text(reading),
                     .programs = files_identity("/usr/bin")};
}

static void refresh_clear(Refresh *refresh)
{
    g_hash_table_unref(refresh->known);
    g_ptr_array_unref(refresh->changes);
    g_free(refresh->settings);
    g_free(refresh->programs);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Refresh, refresh_clear)

/* Every file's stamp where `path` is NULL. */
static gboolean load_known(Refresh *refresh, const char *path, GError **error)
{
    sqlite3_stmt *rows = index_statement(
        refresh->index,
        path ? "SELECT path, stamp FROM files WHERE path = ?" : "SELECT path, stamp FROM files", error);
    if (rows && path)
        sqlite3_bind_text(rows, 1, path, -1, SQLITE_STATIC);
    while (rows && sqlite3_step(rows) == SQLITE_ROW)
        g_hash_table_insert(refresh->known, g_strdup((const char *)sqlite3_column_text(rows, 0)),
                            g_strdup((const char *)sqlite3_column_text(rows, 1)));
    return rows && index_finish(refresh->index, rows, error);
}

static void add_change(Refresh *refresh, const char *path, const char *stamp)
{
    g_ptr_array_add(refresh->changes,
                    g_memdup2(&(Change){g_strdup(path), .stamp = g_strdup(stamp)}, sizeof(Change)));
}

/* The time of the inode too, since a copy or a restore may keep the other. */
static void notice(Refresh *refresh, const char *path, const GStatBuf *status)
{
    g_autofree char *stamp =
        g_strdup_printf("%lld %lld.%ld %lld.%ld %.8s ", (long long)status->st_size,
                        (long long)status->st_mtim.tv_sec, status->st_mtim.tv_nsec,
                        (long long)status->st_ctim.tv_sec, status->st_ctim.tv_nsec, refresh->settings);
    const char *known = g_hash_table_lookup(refresh->known, path);
    const char *failed_with = known && g_str_has_prefix(known, stamp) ? known + strlen(stamp) : NULL;
    if (!failed_with || (*failed_with && !g_str_equal(failed_with, refresh->programs)))
        add_change(refresh, path, stamp);
    g_hash_table_remove(refresh->known, path);
    refresh->files++;
}

static void walk(Refresh *refresh, const char *relative)
{
    g_autofree char *folder = g_build_filename(refresh->index->shelf.folder, relative, NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autofree char *path = g_strconcat(relative, *relative ? "/" : "", name, NULL);
        g_autofree char *full = g_strconcat(folder, "/", name, NULL);
        GStatBuf status;
        if (*name == '.' || g_str_has_prefix(name, "~$") || g_lstat(full, &status))
            continue;
        if (!S_ISDIR(status.st_mode))
            notice(refresh, path, &status);
        else if (g_strcmp0(path, refresh->index->shelf.left_out) != 0)
            walk(refresh, path);
    }
}

static gboolean look_at(Refresh *refresh, const char *path, GError **error)
{
    g_autofree char *full = g_build_filename(refresh->index->shelf.folder, path, NULL);
    GStatBuf status;
    if (!load_known(refresh, path, error))
        return FALSE;
    if (g_lstat(full, &status) == 0)
        notice(refresh, path, &status);
    return TRUE;
}

static void read_change(const Shelf *shelf, Change *change)
{
    g_autofree char *cache = g_build_filename(shelf->config->workspace, ".cadre", "tables", NULL);
    g_autofree char *full = g_build_filename(shelf->folder, change->path, NULL);
    g_autofree char *name = g_build_filename(shelf->name, change->path, NULL);
    if (g_file_test(full, G_FILE_TEST_IS_SYMLINK))
        fail(&change->problem, CADRE_ERROR_INPUT,
             _("%s is a symbolic link, which Cadre does not follow. Put a copy there instead."), name);
    else
        change->text = document_text(&(Reading){shelf->config->reading, cache}, full, name, &change->problem);
}

/* A passage is also found by its file's name and its heading. */
static char *grams_for(const char *path, const char *title, const char *text)
{
    const char *dot = strrchr(path, '.');
    g_autofree char *stem = g_utf8_make_valid(path, dot ? dot - path : -1);
    g_autofree char *whole = g_strjoin(" ", stem, title, text, NULL);
    return grams_of(whole);
}

static gint64 length_code(const char *grams)
{
    gsize words = 1;
    for (; *grams; grams++)
        words += *grams == ' ';
    return MIN(lround(CODES_PER_DOUBLING * log2((double)words)), LENGTH_CODES - 1);
}

static gboolean add_passage(Refresh *refresh, gint64 file, const char *path, const Chunk *chunk,
                            GError **error)
{
    g_autofree char *title = g_strndup(chunk->title, chunk->title_length);
    g_autofree char *text = g_strndup(chunk->text, chunk->length);
    g_autofree char *grams = grams_for(path, title, text);
    g_autofree char *hash = hash_text(text);
    hash[15] = '\0';
    gint64 id = ++refresh->serial << LENGTH_BITS | length_code(grams);
    return index_run(refresh->index, error, "INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?)", "iiiiss", id,
                     file, chunk->line, g_ascii_strtoll(hash, NULL, 16), title, text) &&
           index_run(refresh->index, error, "INSERT INTO words (rowid, grams) VALUES (?, ?)", "is", id,
                     grams);
}

static gboolean add_passages(Refresh *refresh, const Change *change, GError **error)
{
    gint64 file = sqlite3_last_insert_rowid(refresh->index->db);
    g_autoptr(GArray) chunks =
        chunks_of(change->text ?: "",
                  has_extension(change->path, "csv tsv") ? CUT_TABLE : refresh->index->shelf.cutting);
    for (guint i = 0; i < chunks->len; i++)
        if (!not_cancelled(refresh->index->shelf.cancel, error) ||
            !add_passage(refresh, file, change->path, &g_array_index(chunks, Chunk, i), error))
            return FALSE;
    return TRUE;
}

/* FTS5 keeps no copy of the words, so it must be told them again. */
static gboolean drop_file(Index *index, gint64 file, const char *path, GError **error)
{
    g_autoptr(json_t) rows =
        index_rows(index, error, "SELECT id, title, text FROM passages WHERE file = ?", "i", file);
    json_each (row, rows) {
        g_autofree char *grams = grams_for(path, row_text(row, 1), row_text(row, 2));
        if (!index_run(index, error, "INSERT INTO words (words, rowid, grams) VALUES ('delete', ?, ?)", "is",
                       row_int(row, 0), grams))
            return FALSE;
    }
    return rows && index_run(index, error, "DELETE FROM passages WHERE file = ?", "i", file) &&
           index_run(index, error, "DELETE FROM files WHERE id = ?", "i", file);
}

/* The text may be the same after all, or another process may have stored it meanwhile. */
static gboolean store_change(Refresh *refresh, const Change *change, GError **error)
{
    Index *index = refresh->index;
    g_autofree char *content = change->text ? hash_text(change->text) : NULL;
    g_autoptr(json_t) rows = index_rows(index, error, "SELECT id, content = ? FROM files WHERE path = ?",
                                        "ss", content, change->path);
    const json_t *old = json_array_get(rows, 0);
    if (row_int(old, 1))
        return index_run(index, error, "UPDATE files SET stamp = ? WHERE id = ?", "si", change->stamp,
                         row_int(old, 0));
    if (!rows || (old && !drop_file(index, row_int(old, 0), change->path, error)))
        return FALSE;
    g_autofree char *stamp = g_strconcat(change->stamp, change->problem ? refresh->programs : NULL, NULL);
    return !stamp ||
           (index_run(index, error, "INSERT INTO files VALUES (NULL, ?, ?, ?, ?)", "ssss", change->path,
                      stamp, content, change->problem ? change->problem->message : NULL) &&
            add_passages(refresh, change, error));
}

static gboolean store_batch(Refresh *refresh, guint start, guint end, GError **error)
{
    Index *index = refresh->index;
    if (!index_run(index, error, "BEGIN IMMEDIATE", "") ||
        !index_run(index, error, "UPDATE embedder SET is_complete = 0", ""))
        return FALSE;
    g_autoptr(json_t) last = index_rows(index, error, "SELECT max(id) FROM passages", "");
    refresh->serial = row_int(json_array_get(last, 0), 0) >> LENGTH_BITS;
    for (guint i = start; last && i < end; i++) {
        Change *change = refresh->changes->pdata[i];
        if (!store_change(refresh, change, error))
            return FALSE;
        g_clear_pointer(&change->text, g_free);
    }
    return last && index_run(index, error, "COMMIT", "");
}

/* Returns where the batch ends. */
static guint read_batch(const Refresh *refresh, guint next)
{
    gint64 deadline = g_get_monotonic_time() + BATCH_MICROSECONDS;
    gsize bytes = 0;
    do {
        Change *change = refresh->changes->pdata[next++];
        if (change->stamp)
            read_change(&refresh->index->shelf, change);
        bytes += change->text ? strlen(change->text) : 0;
    } while (next < refresh->changes->len && bytes < BATCH_BYTES && g_get_monotonic_time() < deadline);
    return next;
}

static int by_path(gconstpointer a, gconstpointer b)
{
    return strcmp((*(Change *const *)a)->path, (*(Change *const *)b)->path);
}

static gboolean store_changes(Refresh *refresh, GError **error)
{
    g_autofree gpointer *gone = g_hash_table_get_keys_as_array(refresh->known, NULL);
    for (gpointer *path = gone; *path; path++)
        add_change(refresh, *path, NULL);
    g_ptr_array_sort(refresh->changes, by_path);
    for (guint start = 0, end; start < refresh->changes->len; start = end) {
        index_tell(refresh->index, _("Indexing %s: %zu of %zu files"), start, refresh->changes->len);
        end = read_batch(refresh, start);
        if (!store_batch(refresh, start, end, error) || !not_cancelled(refresh->index->shelf.cancel, error))
            return FALSE;
    }
    return TRUE;
}

gboolean index_needs_refresh(Index *index)
{
    g_autoptr(json_t) recent = index->shelf.is_reported
                                   ? index_rows(index, NULL, "SELECT 1 FROM walked WHERE abs(time - ?) < ?",
                                                "ii", (gint64)time(NULL), (gint64)TRUSTED_SECONDS)
                                   : NULL;
    return json_array_size(recent) == 0;
}

gboolean index_refresh(Index *index, GError **error)
{
    g_auto(Refresh) refresh = refresh_new(index);
    if (!load_known(&refresh, NULL, error))
        return FALSE;
    walk(&refresh, "");
    if (!index->shelf.is_reported && !capped_count(refresh.files, index->shelf.folder, error))
        return FALSE;
    return store_changes(&refresh, error) &&
           (!index->shelf.is_reported || refresh.files < MANY_FILES ||
            index_run(index, error, "REPLACE INTO walked VALUES (1, ?)", "i", (gint64)time(NULL)));
}

gboolean index_refresh_file(Index *index, const char *path, GError **error)
{
    g_auto(Refresh) refresh = refresh_new(index);
    return look_at(&refresh, path, error) && store_changes(&refresh, error);
}

gboolean index_is_true_to(Index *index, const json_t *hits)
{
    g_auto(Refresh) refresh = refresh_new(index);
    json_each (hit, hits)
        if (!look_at(&refresh, json_text(hit, "path") + strlen(index->shelf.name) + strlen("/"), NULL))
            return FALSE;
    return refresh.changes->len == 0 && g_hash_table_size(refresh.known) == 0;
}
