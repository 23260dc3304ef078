/* Rules are drafted from the first rows. One pass then stores and profiles every row while it surveys them
 * all, and is repeated only if the whole overturns the draft. */
#include "documents/load.h"

#include "base/files.h"
#include "documents/body.h"
#include "documents/formats.h"
#include "documents/inserter.h"
#include "documents/tally.h"

#include <fcntl.h>

enum {
    DRAFT_ROWS = 5000,
    ROWS_AHEAD = 16,
};

typedef struct {
    const Worksheet *sheet;
    Header header;
    guint width;
    Rule *rules;
    Survey *surveys;
    Parsed *cells;
    GPtrArray *columns; /* ColumnCounts * */
    Inserter *inserter; /* NULL while drafting */
    GArray *row_hashes;
    gint64 rows;
    json_t *asides;
} Load;

static void load_clear(Load *load)
{
    g_ptr_array_unref(load->header.names);
    g_free(load->rules);
    g_free(load->surveys);
    g_free(load->cells);
    g_ptr_array_unref(load->columns);
    g_array_unref(load->row_hashes);
    json_decref(load->asides);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Load, load_clear)

static gboolean take_row(const Row *row, gpointer data, G_GNUC_UNUSED GError **error)
{
    Load *load = data;
    for (guint i = 0; i < load->width; i++) {
        cell_parse(i < row->count ? row->cells[i] : (Cell){.text = ""}, load->rules[i].convention,
                   &load->cells[i]);
        survey_add(&load->surveys[i], &load->cells[i], row->line);
    }
    load->rows++;
    if (!load->inserter)
        return load->rows < DRAFT_ROWS;
    inserter_add(load->inserter, load->cells);
    return TRUE;
}

/* Reads the rows, and decides the rules anew from them. */
static gboolean survey_rows(Load *load, gboolean *changed, GError **error)
{
    memset(load->surveys, 0, load->width * sizeof(Survey));
    json_array_clear(load->asides);
    load->rows = 0;
    if (!body_read(load->sheet, &load->header, load->asides, take_row, load, error))
        return FALSE;
    g_autofree Rule *before = g_memdup2(load->rules, load->width * sizeof(Rule));
    survey_decide(load->sheet->source, load->surveys, load->header.names, load->sheet->delimiter == ',',
                  load->rules);
    *changed = FALSE;
    for (guint i = 0; i < load->width; i++)
        *changed |= !rules_agree(&before[i], &load->rules[i]);
    return TRUE;
}

static gboolean create_table(const Load *load, sqlite3 *db, const char *name, GError **error)
{
    static const char *const types[] = {[COLUMN_TEXT] = "TEXT",
                                        [COLUMN_INTEGER] = "INTEGER",
                                        [COLUMN_NUMBER] = "REAL",
                                        [COLUMN_DATE] = "TEXT"};
    g_autoptr(GString) columns = g_string_new(NULL);
    for (guint i = 0; i < load->width; i++) {
        g_autofree char *column = sql_identifier(load->header.names->pdata[i]);
        g_string_append_printf(columns, "%s%s %s", i ? ", " : "", column, types[load->rules[i].type]);
    }
    return database_run(db, error, "DROP TABLE IF EXISTS \"%w\"; CREATE TABLE \"%w\" (%s)", name, name,
                        columns->str);
}

static gboolean store_rows(Load *load, sqlite3 *db, const char *name, gboolean *changed, GError **error)
{
    if (!create_table(load, db, name, error))
        return FALSE;
    g_array_set_size(load->row_hashes, 0);
    g_ptr_array_set_size(load->columns, 0);
    for (guint i = 0; i < load->width; i++)
        g_ptr_array_add(load->columns, column_counts_new(&load->rules[i]));
    load->inserter = inserter_start(db, name, load->columns, load->row_hashes);
    gboolean read = survey_rows(load, changed, error);
    return inserter_finish(g_steal_pointer(&load->inserter), read ? error : NULL) && read;
}

/* Counted apart from the parsing, where each look-up would wait for memory by itself. */
static gint64 count_duplicates(const GArray *hashes)
{
    Tally distinct = {0};
    tally_reserve(&distinct, hashes->len);
    for (guint i = 0; i < hashes->len; i++) {
        tally_prefetch(&distinct, g_array_index(hashes, guint64, MIN(i + ROWS_AHEAD, hashes->len - 1)));
        tally_add(&distinct, g_array_index(hashes, guint64, i), G_MAXUINT32);
    }
    gint64 duplicates = hashes->len - distinct.count;
    tally_clear(&distinct);
    return duplicates;
}

static json_t *describe(const Load *load, const char *name)
{
    json_t *columns = json_array();
    for (guint i = 0; i < load->width; i++)
        json_array_append_new(columns, column_describe(load->columns->pdata[i], load->header.names->pdata[i],
                                                       &load->surveys[i]));
    return json_pack("{ss sI sI so sO}", "name", name, "rows", (json_int_t)load->rows, "duplicates",
                     (json_int_t)count_duplicates(load->row_hashes), "columns", columns, "asides",
                     load->asides);
}

static gboolean load_sheet(const Worksheet *sheet, sqlite3 *db, const char *name, json_t *profiles,
                           GError **error)
{
    g_auto(Load) load = {sheet, .columns = g_ptr_array_new_with_free_func(column_counts_free),
                         .row_hashes = g_array_new(FALSE, FALSE, sizeof(guint64)), .asides = json_array()};
    if (!header_find(sheet, &load.header, error))
        return FALSE;
    load.width = load.header.names->len;
    if (!load.width)
        return TRUE;
    load.rules = g_new0(Rule, load.width);
    load.surveys = g_new(Survey, load.width);
    load.cells = g_new(Parsed, load.width);
    gboolean changed;
    if (!survey_rows(&load, &changed, error))
        return FALSE;
    /* The first pass settles types and conventions, and the second whether the numbers so read are whole. */
    for (int pass = 0; pass == 0 || (changed && pass < 3); pass++)
        if (!store_rows(&load, db, name, &changed, error))
            return FALSE;
    for (guint i = 0; i < load.width; i++)
        if (!survey_is_settled(sheet->source, &load.surveys[i], &load.rules[i], error))
            return FALSE;
    json_array_append_new(profiles, describe(&load, name));
    return TRUE;
}

static char *table_name(const Worksheet *sheet, GHashTable *taken)
{
    g_autofree char *base = g_path_get_basename(sheet->source->name);
    g_autofree char *stem = g_utf8_make_valid(base, strrchr(base, '.') - base);
    /* SQLite keeps these names for itself. */
    const char *guard = !*stem || g_ascii_strncasecmp(stem, "sqlite", 6) == 0 ? "_" : "";
    g_autofree char *name = g_strconcat(guard, stem, sheet->name ? "_" : NULL, sheet->name, NULL);
    return database_unique_name(taken, name);
}

static gboolean fill_database(const GPtrArray *sheets, const char *path, GError **error)
{
    g_autoptr(sqlite3) db = database_open(path, error);
    if (!db || !database_run(db, error, "PRAGMA page_size = 32768; BEGIN"))
        return FALSE;
    g_autoptr(json_t) profiles = json_array();
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(taken, g_strdup(PROFILES_TABLE));
    for (guint i = 0; i < sheets->len; i++) {
        g_autofree char *name = table_name(sheets->pdata[i], taken);
        if (!load_sheet(sheets->pdata[i], db, name, profiles, error))
            return FALSE;
    }
    g_autofree char *text = json_to_text(profiles);
    return database_run(db, error, "CREATE TABLE " PROFILES_TABLE " AS SELECT %Q; COMMIT", text);
}

/* Of the first `size` bytes. It guards against accidents, at a fraction of the cost of SQLite's own check. */
static guint64 checksum(int fd, off_t size)
{
    guint64 sum = 0;
    char block[1 << 16];
    gssize length;
    for (off_t at = 0; at < size && (length = pread(fd, block, MIN((off_t)sizeof block, size - at), at)) > 0;
         at += length)
        sum = tally_mix(sum, tally_hash(block, length));
    return sum;
}

/* SQLite reads no further than the pages that its header counts. */
static gboolean seal(int fd)
{
    guint64 sum = checksum(fd, lseek(fd, 0, SEEK_END));
    return files_write_all(fd, (const char *)&sum, sizeof sum);
}

gboolean load_is_intact(const char *path)
{
    g_auto(Fd) fd = open(path, O_RDONLY | O_CLOEXEC);
    guint64 sum;
    off_t size = fd < 0 ? 0 : lseek(fd, -(off_t)sizeof sum, SEEK_END);
    return size > 0 && read(fd, &sum, sizeof sum) == sizeof sum && sum == checksum(fd, size);
}

gboolean load_tables(const Source *source, const char *path, GError **error)
{
    g_autoptr(GPtrArray) sheets = format_sheets(source, error);
    if (!sheets)
        return FALSE;
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    g_auto(Fd) fd = g_mkstemp_full(draft, O_RDWR | O_CLOEXEC, 0600);
    if (fd < 0)
        return fail_errno(error, path);
    gboolean loaded = fill_database(sheets, draft, error) &&
                      ((seal(fd) && rename(draft, path) == 0) || fail_errno(error, path));
    if (!loaded)
        unlink(draft);
    return loaded;
}
