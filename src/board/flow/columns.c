#include "board/flow/columns.h"

#include "base/error.h"

enum {
    MOST_VALUES = 100000
};

static gboolean is_heading_of(const json_t *definition, const char *field, const char *heading)
{
    gboolean is_same = g_ascii_strcasecmp(field, heading) == 0;
    const char *object;
    json_t *names;
    json_object_foreach (json_object_get(definition, "mapping"), object, names)
        is_same |= g_ascii_strcasecmp(json_text(names, field) ?: field, heading) == 0;
    return is_same;
}

static json_t *values_of(Tables *tables, const Table *table, const char *heading, GError **error)
{
    g_autofree char *column = sql_identifier(heading);
    g_autofree char *name = sql_identifier(table->name);
    g_autofree char *sql = g_strdup_printf("SELECT DISTINCT CAST(%s AS TEXT) FROM %s", column, name);
    g_autoptr(json_t) result = tables_query(tables, &(Query){.sql = sql}, MOST_VALUES, error);
    if (json_int(result, "total") <= MOST_VALUES)
        return json_incref(json_object_get(result, "rows"));
    fail(error, CADRE_ERROR_INPUT, _("The column “%s” has more than %d values to mask. Split the file."),
         heading, MOST_VALUES);
    return NULL;
}

static gboolean add_columns(json_t *found, const json_t *definition, Tables *tables, const Table *table,
                            GError **error)
{
    for (guint i = 0; i < table->columns->len; i++) {
        const char *heading = ((const Column *)table->columns->pdata[i])->name;
        json_each (name, json_object_get(definition, "mask")) {
            const char *field = json_string_value(name);
            if (is_heading_of(definition, field, heading) &&
                json_array_append_new(found,
                                      json_pack("{so}", field, values_of(tables, table, heading, error))))
                return FALSE;
        }
    }
    return TRUE;
}

json_t *masked_columns(const Config *config, const Flow *flow, const json_t *paths, GError **error)
{
    g_autoptr(json_t) found = json_array();
    json_each (file, json_array_size(json_object_get(flow->definition, "mask")) ? paths : NULL) {
        const char *path = json_string_value(file);
        g_autoptr(Tables) tables = flow_tables_new(config);
        if (tables_can_read(path) && !tables_add(tables, path, path, error))
            return NULL;
        for (guint i = 0; i < tables_list(tables)->len; i++)
            if (!add_columns(found, flow->definition, tables, tables_list(tables)->pdata[i], error))
                return NULL;
    }
    return g_steal_pointer(&found);
}
