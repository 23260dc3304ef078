/* The records in JSON and JSON Lines, as sheets. Nested objects become dotted names. An inner array stays in
 * its row as JSON text; where it holds records, they also make a sheet whose parent_row is that row's rowid.
 */
#include "documents/json_file.h"
#include "documents/lines.h"
#include "documents/sheet.h"

enum {
    LONGEST_PATH = 4096 /* bytes in the keys around an object, which each of its members repeats */
};

typedef struct {
    Worksheet *sheet;
    GHashTable *columns; /* name to index + 1 */
} Records;

typedef struct {
    const Source *source;
    GPtrArray *sheets;
    GHashTable *records; /* by path */
    guint outer_count;   /* sheets that are no row's inner array */
} Finder;

static gboolean add_record(Finder *finder, Records *records, json_t *item, GError **error);

static void records_free(gpointer records)
{
    g_hash_table_unref(((Records *)records)->columns);
    g_free(records);
}

static char *join_path(const char *path, const char *key)
{
    return *path ? g_strconcat(path, ".", key, NULL) : g_strdup(key);
}

static gboolean path_fits(const Finder *finder, const char *path, const json_t *value, GError **error)
{
    return !json_object_size(value) || strlen(path) <= LONGEST_PATH ||
           fail(error, CADRE_ERROR_INPUT,
                _("%s has an object under keys that are over the limit of %d bytes."), finder->source->name,
                LONGEST_PATH);
}

static Records *records_at(Finder *finder, const char *path, GError **error)
{
    Records *records = g_hash_table_lookup(finder->records, path);
    Worksheet *sheet = records ? NULL : sheet_add(finder->sheets, finder->source, *path ? path : NULL, error);
    if (!sheet)
        return records;
    sheet->names = g_ptr_array_new_with_free_func(g_free);
    records = g_new(Records, 1);
    *records = (Records){sheet, g_hash_table_new(g_str_hash, g_str_equal)};
    g_hash_table_insert(finder->records, g_strdup(path), records);
    return records;
}

static gboolean set_value(Worksheet *sheet, guint column, const json_t *value, GError **error)
{
    char number[NUMBER_TEXT_SIZE];
    if (json_is_real(value))
        return sheet_set(sheet, column, number_format_exactly(json_real_value(value), number), TRUE, error);
    if (json_is_string(value) || json_is_null(value))
        return sheet_set(sheet, column, json_string_value(value) ?: "", FALSE, error);
    g_autofree char *text = json_to_text(value);
    return sheet_set(sheet, column, text, json_is_integer(value), error);
}

static gboolean set_member(Records *records, const char *name, const json_t *value, GError **error)
{
    GPtrArray *names = records->sheet->names;
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(records->columns, name));
    if (!place) {
        g_ptr_array_add(names, g_strdup(name));
        place = names->len;
        g_hash_table_insert(records->columns, names->pdata[place - 1], GUINT_TO_POINTER(place));
    }
    return set_value(records->sheet, place - 1, value, error);
}

static Records *start_record(Records *records)
{
    sheet_start_row(records->sheet, records->sheet->rows->len + 1);
    return records;
}

static gboolean mostly(const json_t *array, json_type type)
{
    gsize count = 0;
    json_each (item, array)
        count += json_typeof(item) == type;
    return count && 2 * count >= json_array_size(array);
}

static gboolean add_inner(Finder *finder, Records *parent, const char *name, json_t *array, GError **error)
{
    g_autofree char *path = join_path(parent->sheet->name ?: "", name);
    g_autoptr(json_t) row = json_integer(parent->sheet->rows->len);
    Records *inner = records_at(finder, *path ? path : "_", error);
    json_each (item, array)
        if (!inner || !set_member(start_record(inner), "parent_row", row, error) ||
            !add_record(finder, inner, item, error))
            return FALSE;
    return TRUE;
}

static gboolean flatten(Finder *finder, Records *records, const char *path, json_t *object, GError **error)
{
    if (!path_fits(finder, path, object, error))
        return FALSE;
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        g_autofree char *name = join_path(path, key);
        if (json_is_object(value) ? !flatten(finder, records, name, value, error)
                                  : !set_member(records, name, value, error))
            return FALSE;
        if (mostly(value, JSON_OBJECT) && !add_inner(finder, records, name, value, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_record(Finder *finder, Records *records, json_t *item, GError **error)
{
    if (json_is_object(item))
        return flatten(finder, records, "", item, error);
    return json_is_null(item) || set_member(records, "value", item, error);
}

static gboolean add_array(Finder *finder, const char *path, json_t *array, GError **error)
{
    Records *records = records_at(finder, path, error);
    json_each (item, array)
        if (!records || !add_record(finder, start_record(records), item, error))
            return FALSE;
    return TRUE;
}

/* {"a1": {...}, "a2": {...}} */
static gboolean add_keyed(Finder *finder, const char *path, json_t *object, GError **error)
{
    Records *records = records_at(finder, path, error);
    const char *key;
    json_t *item;
    json_object_foreach (object, key, item) {
        g_autoptr(json_t) name = json_string(key);
        if (!records ||
            !set_member(start_record(records), json_object_get(item, "key") ? "_key" : "key", name, error) ||
            !add_record(finder, records, item, error))
            return FALSE;
    }
    return TRUE;
}

/* [[...], [...]], with or without a list of the columns beside it. */
static gboolean add_grid(Finder *finder, const char *path, json_t *rows, json_t *header, GError **error)
{
    Worksheet *sheet = sheet_add(finder->sheets, finder->source, *path ? path : NULL, error);
    g_autoptr(json_t) all = json_array();
    if (mostly(header, JSON_STRING))
        json_array_append(all, header);
    json_array_extend(all, rows);
    for (gsize i = 0; sheet && i < json_array_size(all); i++) {
        json_t *row = json_array_get(all, i);
        sheet_start_row(sheet, (gint64)i + 1);
        if (!json_is_array(row) && !set_value(sheet, 0, row, error))
            return FALSE;
        json_each (cell, row)
            if (!set_value(sheet, cell_index, cell, error))
                return FALSE;
    }
    return sheet != NULL;
}

static gboolean is_keyed(json_t *object)
{
    json_t *first = json_object_iter_value(json_object_iter(object));
    const char *shared = json_object_iter_key(json_object_iter(first));
    const char *key;
    json_t *item;
    json_object_foreach (object, key, item)
        if (!shared || !json_object_get(item, shared))
            return FALSE;
    return json_object_size(object) > 1;
}

static gboolean find_records(Finder *finder, const char *path, json_t *value, json_t *parent, GError **error)
{
    if (!path_fits(finder, path, value, error))
        return FALSE;
    gboolean objects = mostly(value, JSON_OBJECT), grid = mostly(value, JSON_ARRAY), keyed = is_keyed(value);
    finder->outer_count += objects || grid || keyed;
    if (objects)
        return add_array(finder, path, value, error);
    if (grid)
        return add_grid(finder, path, value,
                        json_object_get(parent, "columns") ?: json_object_get(parent, "headers"), error);
    if (keyed)
        return add_keyed(finder, path, value, error);
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        g_autofree char *inner = join_path(path, key);
        if (!find_records(finder, inner, member, value, error))
            return FALSE;
    }
    return TRUE;
}

/* A wrapper's only list of records is named after the file alone. */
static void drop_wrapper_name(GPtrArray *sheets)
{
    g_autofree char *wrapper = g_steal_pointer(&((Worksheet *)sheets->pdata[0])->name);
    for (guint i = 1; wrapper && i < sheets->len; i++) {
        char *name = ((Worksheet *)sheets->pdata[i])->name;
        memmove(name, name + strlen(wrapper) + 1, strlen(name) - strlen(wrapper));
    }
}

gboolean json_sheets(const Source *source, GPtrArray *sheets, GError **error)
{
    g_autoptr(json_t) root = json_file_parse(source, error);
    g_autoptr(GHashTable) records = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, records_free);
    Finder finder = {source, sheets, records, 0};
    if (!root || !find_records(&finder, "", root, NULL, error))
        return FALSE;
    if (finder.outer_count == 1)
        drop_wrapper_name(sheets);
    return TRUE;
}

static gboolean take_line(const char *text, gsize size, gint64 number, gpointer data, GError **error)
{
    Finder *finder = data;
    Cell line = cell_trim((Cell){.text = text, .size = size});
    if (!line.size || (line.size > 1 && memcmp(line.text, "//", 2) == 0))
        return TRUE;
    g_autoptr(json_t) item = json_line_parse(finder->source, text, size, number, error);
    Records *records = item ? records_at(finder, "", error) : NULL;
    if (records)
        sheet_start_row(records->sheet, number);
    return records && add_record(finder, records, item, error);
}

gboolean json_lines_sheets(const Source *source, GPtrArray *sheets, GError **error)
{
    g_autoptr(GHashTable) records = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, records_free);
    return lines_read(source, take_line, &(Finder){source, sheets, records, 0}, error);
}
