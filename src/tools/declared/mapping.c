#include "tools/declared/mapping.h"

#include "base/error.h"
#include "documents/query.h"

enum {
    MOST_ROWS = 10000
};

#define OBJECT_HEADING "^(standard )?object$|对象$"
#define FIELD_HEADING "^(standard )?field$|^(标准)?字段$"

static gboolean is_headed(const char *heading, const char *pattern)
{
    return g_regex_match_simple(pattern, heading, G_REGEX_CASELESS, 0);
}

/* The objects and the standard fields come first, wherever their headings are in the sheet. */
static char *query_for(const Table *table)
{
    g_autoptr(GString) first = g_string_new(NULL), second = g_string_new(NULL), rest = g_string_new(NULL);
    for (guint i = 0; i < table->columns->len; i++) {
        const char *heading = ((const Column *)table->columns->pdata[i])->name;
        g_autofree char *name = sql_identifier(heading);
        g_string_append_printf(!first->len && is_headed(heading, OBJECT_HEADING)   ? first
                               : !second->len && is_headed(heading, FIELD_HEADING) ? second
                                                                                   : rest,
                               ",%s", name);
    }
    g_autofree char *columns = g_strconcat(first->str, second->str, rest->str, NULL);
    g_autofree char *name = sql_identifier(table->name);
    return g_strdup_printf("SELECT %s FROM %s", columns + 1, name);
}

static json_t *read_rows(const Reading *reading, const char *path, GError **error)
{
    g_autoptr(Tables) tables = tables_new(reading);
    if (!tables_add(tables, path, path, error))
        return NULL;
    if (tables_list(tables)->len != 1 || ((const Table *)tables_list(tables)->pdata[0])->rows > MOST_ROWS) {
        fail(error, CADRE_ERROR_INPUT, _("%s must hold one sheet of at most %d rows."), path, MOST_ROWS);
        return NULL;
    }
    g_autofree char *sql = query_for(tables_list(tables)->pdata[0]);
    return tables_query(tables, &(Query){.sql = sql}, MOST_ROWS, error);
}

json_t *mapping_sheet(const Reading *reading, const char *path, GError **error)
{
    g_autoptr(json_t) result = read_rows(reading, path, error);
    if (!result)
        return NULL;
    json_t *rows = json_array();
    json_each (row, json_object_get(result, "rows")) {
        json_array_append_new(rows, json_array());
        json_each (cell, row) {
            g_autofree char *text = result_cell_text(cell);
            json_append_text(json_array_get(rows, row_index), text);
        }
    }
    json_t *headings = json_object_get(result, "columns");
    return json_pack("{sO so si}", "columns", headings, "rows", rows, "standard",
                     is_headed(json_string_value(json_array_get(headings, 0)), OBJECT_HEADING));
}

/* 0 where there is none. */
static gsize company_column(const json_t *headings, gsize standard, const char *company)
{
    json_each (heading, headings)
        if (heading_index > standard &&
            (!company || g_ascii_strcasecmp(json_string_value(heading), company) == 0))
            return heading_index;
    return 0;
}

/* Whatever its case, width and form of accents, and without a closing full stop. */
static char *plain_spelling(const char *name)
{
    g_autofree char *normal = g_utf8_normalize(name, -1, G_NORMALIZE_NFKC);
    char *plain = g_utf8_casefold(normal, -1);
    if (g_str_has_suffix(plain, ".") || g_str_has_suffix(plain, "。"))
        *g_utf8_prev_char(strchr(plain, '\0')) = '\0';
    return plain;
}

/* The rows under a second spelling would silently not apply to the object. */
static gboolean objects_are_distinct(json_t *mapping, GError **error)
{
    g_autoptr(json_t) spellings = json_object();
    const char *object;
    json_t *fields;
    json_object_foreach (mapping, object, fields) {
        g_autofree char *plain = plain_spelling(object);
        if (json_text(spellings, plain))
            return fail(error, CADRE_ERROR_INPUT, _("“%s” and “%s” look like one object. Spell it one way."),
                        json_text(spellings, plain), object);
        json_set_text(spellings, plain, object);
    }
    return TRUE;
}

static gboolean add_row(json_t *mapping, const json_t *row, gsize standard, gsize column, GError **error)
{
    const char *object = standard ? json_string_value(json_array_get(row, 0)) : "";
    const char *ours = json_string_value(json_array_get(row, standard));
    const char *theirs = json_string_value(json_array_get(row, column));
    if (!json_object_get(mapping, object))
        json_object_set_new(mapping, object, json_object());
    if (!*ours || !*theirs)
        return TRUE;
    const char *other;
    json_t *taken;
    json_object_foreach (json_object_get(mapping, object), other, taken)
        if (g_str_equal(other, ours) != g_str_equal(json_string_value(taken), theirs))
            return fail(error, CADRE_ERROR_INPUT,
                        _("One row maps “%s” to “%s” and another “%s” to “%s”. Keep one of them."), other,
                        json_string_value(taken), ours, theirs);
    json_set_text(json_object_get(mapping, object), ours, theirs);
    return TRUE;
}

json_t *mapping_read(const Reading *reading, const char *path, const char *company, GError **error)
{
    g_autoptr(json_t) sheet = mapping_sheet(reading, path, error);
    if (!sheet)
        return NULL;
    const json_t *headings = json_object_get(sheet, "columns");
    gsize standard = (gsize)json_int(sheet, "standard");
    gsize column = company_column(headings, standard, company);
    if (!column) {
        g_autofree char *all = json_join(headings, ", ");
        fail(error, CADRE_ERROR_INPUT, _("%s has no column for this company. Its columns are: %s."), path,
             all);
        return NULL;
    }
    g_autoptr(json_t) mapping = json_object();
    gboolean is_sound = TRUE;
    json_each (row, json_object_get(sheet, "rows"))
        is_sound = is_sound && add_row(mapping, row, standard, column, error);
    if (is_sound && objects_are_distinct(mapping, error))
        return g_steal_pointer(&mapping);
    g_prefix_error(error, "%s: ", path);
    return NULL;
}

json_t *mapping_names(const json_t *mapping, const json_t *objects)
{
    json_t *names = json_object();
    json_object_update(names, json_object_get(mapping, ""));
    json_each (object, objects)
        json_object_update(names, json_object_get(mapping, json_string_value(object)));
    return names;
}

/* A renamed field wins over one that already had that name, which then means something else. */
json_t *mapping_outward(const json_t *names, const json_t *value)
{
    json_t *copy = json_is_object(value) ? json_object() : json_copy((json_t *)value);
    json_each (item, value)
        json_array_set_new(copy, item_index, mapping_outward(names, item));
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member)
        if (json_text(names, key) || !json_object_get(copy, key))
            json_object_set_new(copy, json_text(names, key) ?: key, mapping_outward(names, member));
    return copy;
}

json_t *mapping_inward(const json_t *names, const json_t *value)
{
    g_autoptr(json_t) reversed = json_object();
    const char *ours;
    json_t *theirs;
    json_object_foreach ((json_t *)names, ours, theirs)
        json_set_text(reversed, json_string_value(theirs), ours);
    return mapping_outward(reversed, value);
}
