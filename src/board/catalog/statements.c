/* SQL with JSON values going in and coming out. */
#include "board/catalog/private.h"

#include "memory/grams.h"

gboolean catalog_fail(Catalog *catalog, GError **error)
{
    int code = sqlite3_errcode(catalog->db);
    catalog->is_damaged |= code == SQLITE_CORRUPT || code == SQLITE_NOTADB;
    return fail(error, CADRE_ERROR_FAILED, _("The index of %s failed: %s. It is safe to delete %s."),
                "tasks/", sqlite3_errmsg(catalog->db), ".cadre/tasks.db");
}

static const char *text_of(sqlite3_value *value)
{
    return (const char *)sqlite3_value_text(value) ?: "";
}

static void sql_may_see(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values)
{
    const Sight *sight = ((Catalog *)sqlite3_user_data(context))->sight;
    sqlite3_result_int(context, sight->may_see(text_of(values[0]), sight->data));
}

static void sql_grams(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values)
{
    sqlite3_result_text(context, grams_of(text_of(values[0])), -1, g_free);
}

/* The last word may be half typed. An empty phrase, for text without words, matches nothing. */
static void sql_sought(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values)
{
    g_autofree char *grams = g_strchomp(grams_of(text_of(values[0])));
    g_autoptr(GString) words = g_string_new(grams);
    g_string_replace(words, " ", "\" \"", 0);
    gboolean is_open = *grams && !grams_is_paired(g_utf8_get_char(g_utf8_prev_char(grams + strlen(grams))));
    sqlite3_result_text(context, g_strconcat("\"", words->str, is_open ? "\"*" : "\"", NULL), -1, g_free);
}

void catalog_add_functions(Catalog *catalog)
{
    int pure = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    sqlite3_create_function(catalog->db, "may_see", 1, SQLITE_UTF8, catalog, sql_may_see, NULL, NULL);
    sqlite3_create_function(catalog->db, "grams", 1, pure, NULL, sql_grams, NULL, NULL);
    sqlite3_create_function(catalog->db, "sought", 1, pure, NULL, sql_sought, NULL, NULL);
}

static void bind_value(sqlite3_stmt *statement, int at, const json_t *value)
{
    if (json_is_string(value))
        sqlite3_bind_text(statement, at, json_string_value(value), -1, SQLITE_STATIC);
    else if (json_is_integer(value) || json_is_boolean(value))
        sqlite3_bind_int64(statement, at, json_integer_value(value) + json_is_true(value));
    else if (json_is_real(value))
        sqlite3_bind_double(statement, at, json_real_value(value));
    else if (json_is_array(value) || json_is_object(value))
        sqlite3_bind_text(statement, at, json_to_text(value), -1, g_free);
}

static json_t *column_value(sqlite3_stmt *statement, int at)
{
    int type = sqlite3_column_type(statement, at);
    if (type == SQLITE_INTEGER)
        return json_integer(sqlite3_column_int64(statement, at));
    if (type == SQLITE_FLOAT)
        return json_real(sqlite3_column_double(statement, at));
    const char *text = (const char *)sqlite3_column_text(statement, at);
    gboolean is_json = text && g_strcmp0(sqlite3_column_decltype(statement, at), "JSON_TEXT") == 0;
    return is_json ? json_loads(text, 0, NULL) : json_string(text);
}

static json_t *read_rows(sqlite3_stmt *statement)
{
    json_t *rows = json_array();
    while (sqlite3_step(statement) == SQLITE_ROW) {
        json_t *row = json_object();
        for (int at = 0; at < sqlite3_column_count(statement); at++)
            json_object_set_new(row, sqlite3_column_name(statement, at), column_value(statement, at));
        json_array_append_new(rows, row);
    }
    return rows;
}

json_t *catalog_rows(Catalog *catalog, const char *sql, json_t *values, GError **error)
{
    g_autoptr(json_t) owned = values;
    sqlite3_stmt *statement = g_hash_table_lookup(catalog->statements, sql);
    if (!statement && sqlite3_prepare_v2(catalog->db, sql, -1, &statement, NULL) == SQLITE_OK)
        g_hash_table_insert(catalog->statements, (gpointer)sql, statement);
    if (!statement) {
        catalog_fail(catalog, error);
        return NULL;
    }
    for (int at = 1; at <= sqlite3_bind_parameter_count(statement); at++)
        bind_value(statement, at, json_object_get(owned, sqlite3_bind_parameter_name(statement, at) + 1));
    g_autoptr(json_t) rows = read_rows(statement);
    gboolean is_done = sqlite3_reset(statement) == SQLITE_OK || catalog_fail(catalog, error);
    sqlite3_clear_bindings(statement);
    return is_done ? g_steal_pointer(&rows) : NULL;
}

gboolean catalog_run(Catalog *catalog, const char *sql, json_t *values, GError **error)
{
    g_autoptr(json_t) rows = catalog_rows(catalog, sql, values, error);
    return rows != NULL;
}
