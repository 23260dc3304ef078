/* One SQL statement with bound parameters. The reply has "rows", "count" and "changed", and the first row's
 * fields too, since most statements ask for one. */
#include "tools/declared/transport.h"

#include "tools/declared/expression.h"

char *sql_numbered(const char *sql, char mark, const json_t *columns, json_t *names)
{
    GString *out = g_string_new(NULL);
    for (const char *at = sql, *end; *at; at = end) {
        gsize length = *at == ':' || *at == '{' ? sql_name_length(at + 1) : 0;
        g_autofree char *name = g_strndup(at + 1, length);
        if (length && *at == ':' && (at == sql || at[-1] != ':') && !g_ascii_isdigit(*name)) {
            json_append_text(names, name);
            g_string_append_printf(out, "%c%zu", mark, json_array_size(names));
            end = at + 1 + length;
        } else if (length && *at == '{' && at[1 + length] == '}') {
            g_autofree char *column = sql_identifier(json_text(columns, name) ?: name);
            g_string_append(out, column);
            end = at + 2 + length;
        } else {
            end = MAX(sql_skip_quoted(at), at + 1);
            g_string_append_len(out, at, end - at);
        }
    }
    return g_string_free(out, FALSE);
}

json_t *call_sql(Calling *calling, GError **error)
{
    g_autofree char *database = text_with_parameters(
        calling->call->desk->config, json_text(calling->how, "database"), NULL, FALSE, NULL, error);
    if (!database)
        return NULL;
    gboolean is_postgres =
        g_str_has_prefix(database, "postgres://") || g_str_has_prefix(database, "postgresql://");
    g_autoptr(json_t) names = json_array();
    g_autofree char *sql = sql_numbered(json_text(calling->how, "query"), is_postgres ? '$' : '?',
                                        calling->declared->names, names);
    g_autoptr(json_t) values = json_array();
    json_each (name, names)
        json_array_append(values,
                          json_object_get(calling->parameters, json_string_value(name)) ?: json_null());
    g_autofree char *path = config_path(calling->declared->folder, database);
    json_t *reply = is_postgres ? call_postgres(calling, database, sql, values, error)
                                : call_sqlite(calling, path, sql, values, error);
    const json_t *rows = json_object_get(reply, "rows");
    json_object_set_new(reply, "count", json_integer((json_int_t)json_array_size(rows)));
    json_t *first = json_copy(json_array_get(rows, 0));
    json_object_del(first, "rows");
    json_object_del(first, "changed");
    json_object_update_new(reply, first);
    return reply;
}
