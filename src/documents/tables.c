/* Each file's tables live in a cached database, which is attached. Where SQLite can attach no more, or a name
 * is taken, they are copied into the connection's own temporary one. */
#include "documents/tables.h"

#include "documents/formats.h"
#include "documents/load.h"
#include "documents/query.h"

struct Tables {
    Reading reading;
    sqlite3 *db;
    GPtrArray *list;
    GHashTable *names;
    json_t *profiles; /* what the tables and columns point into */
    int attached;
};

static void table_free(gpointer data)
{
    Table *table = data;
    g_free(table->name);
    g_free(table->file);
    g_ptr_array_unref(table->columns);
    g_free(table);
}

static Column *column_new(const json_t *profile)
{
    Column column = {
        .name = (char *)json_text(profile, "name"),
        .type = (ColumnType)json_int(profile, "type"),
        .blanks = json_int(profile, "blanks"),
        .distinct = json_int(profile, "distinct"),
        .respelled = json_int(profile, "respelled"),
        .unparsed = json_int(profile, "unparsed"),
        .negatives = json_int(profile, "negatives"),
        .minimum = (char *)json_text(profile, "minimum"),
        .maximum = (char *)json_text(profile, "maximum"),
        .values = json_object_get(profile, "values"),
        .variants = json_object_get(profile, "variants"),
        .prefixes = json_object_get(profile, "prefixes"),
        .bad_cells = json_object_get(profile, "bad_cells"),
        .units = json_object_get(profile, "units"),
    };
    return g_memdup2(&column, sizeof column);
}

static Table *table_new(const json_t *profile, const char *file, GHashTable *names)
{
    Table table = {
        .name = database_unique_name(names, json_text_or_empty(profile, "name")),
        .file = g_strdup(file),
        .rows = json_int(profile, "rows"),
        .duplicates = json_int(profile, "duplicates"),
        .columns = g_ptr_array_new_with_free_func(g_free),
        .asides = json_object_get(profile, "asides"),
    };
    json_each (column, json_object_get(profile, "columns"))
        g_ptr_array_add(table.columns, column_new(column));
    return g_memdup2(&table, sizeof table);
}

Tables *tables_new(const Reading *reading)
{
    Tables *tables = g_new(Tables, 1);
    *tables = (Tables){.reading = {json_deep_copy(reading->settings), g_strdup(reading->cache)},
                       .list = g_ptr_array_new_with_free_func(table_free),
                       .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       .profiles = json_array()};
    g_hash_table_add(tables->names, g_strdup(PROFILES_TABLE));
    return tables;
}

void tables_free(Tables *tables)
{
    if (!tables)
        return;
    sqlite3_close_v2(tables->db);
    json_decref((json_t *)tables->reading.settings);
    g_free((char *)tables->reading.cache);
    g_ptr_array_unref(tables->list);
    g_hash_table_unref(tables->names);
    json_decref(tables->profiles);
    g_free(tables);
}

const GPtrArray *tables_list(const Tables *tables)
{
    return tables->list;
}

sqlite3 *tables_database(Tables *tables, GError **error)
{
    if (!tables->db && (tables->db = database_open("", error)))
        query_set_up(tables->db);
    return tables->db;
}

static void detach(Tables *tables)
{
    database_run(tables->db, NULL, "DETACH file%d", tables->attached);
}

static char *first_text(sqlite3 *db, const char *sql)
{
    g_autoptr(sqlite3_stmt) statement = NULL;
    sqlite3_prepare_v2(db, sql, -1, &statement, NULL);
    return statement && sqlite3_step(statement) == SQLITE_ROW
               ? g_strdup((const char *)sqlite3_column_text(statement, 0))
               : NULL;
}

/* Returns the profiles, or NULL with nothing attached where the database has gone. */
static json_t *attach(Tables *tables, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *uri = g_filename_to_uri(absolute, NULL, NULL);
    if (!database_run(tables->db, NULL, "ATTACH '%q?mode=ro&immutable=1' AS file%d", uri, tables->attached))
        return NULL;
    g_autofree char *selecting = g_strdup_printf("SELECT * FROM file%d." PROFILES_TABLE, tables->attached);
    g_autofree char *text = first_text(tables->db, selecting);
    json_t *profiles = text ? json_loads(text, 0, NULL) : NULL;
    if (!profiles)
        detach(tables);
    return profiles;
}

static json_t *attach_or_load(Tables *tables, const Source *source, GError **error)
{
    g_autofree char *path = source_cache_path(source, "sqlite", error);
    if (!path || !(load_is_intact(path) || load_tables(source, path, error)))
        return NULL;
    json_t *profiles = attach(tables, path);
    if (!profiles)
        fail(error, CADRE_ERROR_FAILED, _("The cache in %s could not be read. Try again."),
             tables->reading.cache);
    return profiles;
}

static gboolean copy_tables(Tables *tables, const json_t *profiles, guint first, GError **error)
{
    json_each (profile, profiles) {
        const Table *table = tables->list->pdata[first + profile_index];
        if (!database_run(tables->db, error,
                          "CREATE TABLE main.\"%w\" AS SELECT * FROM file%d.\"%w\" ORDER BY rowid",
                          table->name, tables->attached, json_text(profile, "name")))
            return FALSE;
    }
    return TRUE;
}

gboolean tables_add(Tables *tables, const char *path, const char *name, GError **error)
{
    Source source = {&tables->reading, path, name};
    if (!tables_can_read(name))
        return fail(error, CADRE_ERROR_INPUT, _("%s is not a kind of file that holds tables."), name);
    json_t *profiles = format_fits(&source, error) && tables_database(tables, error)
                           ? attach_or_load(tables, &source, error)
                           : NULL;
    if (!profiles)
        return FALSE;
    json_array_append_new(tables->profiles, profiles);
    guint first = tables->list->len;
    gboolean stays = tables->attached + 1 < sqlite3_limit(tables->db, SQLITE_LIMIT_ATTACHED, -1);
    json_each (profile, profiles) {
        Table *table = table_new(profile, name, tables->names);
        stays &= json_text_is(profile, "name", table->name);
        g_ptr_array_add(tables->list, table);
    }
    if (stays) {
        tables->attached++;
        return TRUE;
    }
    gboolean copied = copy_tables(tables, profiles, first, error);
    detach(tables);
    if (!copied)
        g_ptr_array_set_size(tables->list, (int)first);
    return copied;
}
