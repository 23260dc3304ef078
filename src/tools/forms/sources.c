#include "tools/forms/sources.h"

/* Stacking is one compound SELECT, of which SQLite takes 500 parts. */
enum {
    MOST_FILES = 400
};

/* An earlier step's report is no source, and neither is a file that it has cleaned. */
static gboolean is_superseded(const FormJob *job, const char *path)
{
    json_each (report, job->earlier) {
        const json_t *data = json_object_get(report, "data");
        if (json_text_is(data, "original", path) && json_has_text(job->inputs, json_text(data, "cleaned")))
            return TRUE;
        if (json_object_get(data, "tables") && json_has_text(json_object_get(report, "files"), path))
            return TRUE;
    }
    return FALSE;
}

static gboolean add_inputs(Dataset *dataset, GError **error)
{
    const FormJob *job = dataset->job;
    g_autoptr(json_t) paths = json_array();
    json_each (input, job->inputs)
        if (tables_can_read(json_string_value(input)) && !is_superseded(job, json_string_value(input)))
            json_array_append(paths, input);
    if (json_array_size(paths) > MOST_FILES)
        return TRUE;
    json_each (path, paths) {
        g_autofree char *real =
            mounts_resolve(job->desk->mounts, json_string_value(path), ACCESS_READ, error);
        if (!real || !tables_add(dataset->tables, real, json_string_value(path), error))
            return FALSE;
    }
    return TRUE;
}

static Column *column_named(const Table *table, const char *name)
{
    for (guint i = 0; i < table->columns->len; i++)
        if (g_str_equal(((Column *)table->columns->pdata[i])->name, name))
            return table->columns->pdata[i];
    return NULL;
}

static gboolean has_columns_of(const Table *table, const Table *other)
{
    for (guint i = 0; i < other->columns->len; i++)
        if (!column_named(table, ((Column *)other->columns->pdata[i])->name))
            return FALSE;
    return TRUE;
}

static gboolean have_same_columns(const Table *a, const Table *b)
{
    return a->columns->len == b->columns->len && has_columns_of(a, b);
}

/* The one column that `lookup` shares with `facts` and that tells its rows apart, or NULL. */
static const Column *lookup_key(const Table *facts, const Table *lookup)
{
    const Column *key = NULL;
    for (guint i = 0; i < lookup->columns->len; i++) {
        const Column *column = lookup->columns->pdata[i];
        if (!column_named(facts, column->name) || column->distinct != lookup->rows ||
            column->type == COLUMN_NUMBER || json_object_size(column->variants))
            continue;
        if (key)
            return NULL;
        key = column;
    }
    return key && lookup->rows <= facts->rows ? key : NULL;
}

static gboolean is_from_open_loop(const FormJob *job, const Table *table)
{
    json_each (report, job->earlier)
        if (!json_object_get(report, "data") && json_has_text(json_object_get(report, "files"), table->file))
            return TRUE;
    return FALSE;
}

/* What an open loop made from a table either has all its columns, and takes its place, or is of unknown
 * meaning: it may be totals, or some of the rows. Then no table is a safe source. */
static GPtrArray *usable_tables(const Dataset *dataset)
{
    const GPtrArray *tables = tables_list(dataset->tables);
    g_autoptr(GPtrArray) made = g_ptr_array_new();
    GPtrArray *given = g_ptr_array_new();
    for (guint i = 0; i < tables->len; i++)
        g_ptr_array_add(is_from_open_loop(dataset->job, tables->pdata[i]) ? made : given, tables->pdata[i]);
    guint before = given->len;
    for (guint i = given->len; made->len == 1 && i > 0; i--)
        if (has_columns_of(made->pdata[0], given->pdata[i - 1]))
            g_ptr_array_remove_index(given, i - 1);
    if (made->len && before && given->len == before)
        g_ptr_array_set_size(given, 0);
    else
        g_ptr_array_extend(given, made, NULL, NULL);
    return given;
}

static gboolean is_named(const Dataset *dataset, const Table *table)
{
    g_autofree char *name = g_path_get_basename(table->file);
    json_each (report, dataset->job->earlier)
        if (json_text_is(json_object_get(report, "data"), "cleaned", table->file))
            return TRUE;
    return strstr(dataset->job->instruction, name) != NULL;
}

/* Whether every table that matters is stacked on this one or joined to it. */
static gboolean is_central(const Dataset *dataset, const GPtrArray *tables, const Table *table,
                           gboolean only_named)
{
    for (guint i = 0; i < tables->len; i++) {
        const Table *other = tables->pdata[i];
        if ((!only_named || is_named(dataset, other)) && !have_same_columns(table, other) &&
            !lookup_key(table, other))
            return FALSE;
    }
    return !only_named || is_named(dataset, table);
}

static GPtrArray *choose_stack(const Dataset *dataset, const GPtrArray *tables)
{
    GPtrArray *stack = g_ptr_array_new();
    for (int only_named = TRUE; only_named >= FALSE && !stack->len; only_named--)
        for (guint i = 0; i < tables->len; i++)
            if (is_central(dataset, tables, tables->pdata[i], only_named) &&
                (!stack->len || have_same_columns(stack->pdata[0], tables->pdata[i])))
                g_ptr_array_add(stack, tables->pdata[i]);
    return stack;
}

static void add_fields(Dataset *dataset, const GPtrArray *stack, const char *alias)
{
    const Table *first = stack->pdata[0];
    for (guint i = 0; i < first->columns->len; i++) {
        const char *name = ((Column *)first->columns->pdata[i])->name;
        g_autoptr(GPtrArray) columns = g_ptr_array_new();
        for (guint j = 0; j < stack->len; j++)
            g_ptr_array_add(columns, column_named(stack->pdata[j], name));
        if (!dataset_field(dataset, name))
            g_ptr_array_add(dataset->fields, field_new(columns, alias));
    }
}

static void stack_tables(Dataset *dataset, const GPtrArray *stack)
{
    dataset->table = stack->pdata[0];
    add_fields(dataset, stack, "t0");
    g_autoptr(GString) columns = g_string_new(NULL);
    fields_each (field, dataset) {
        g_autofree char *name = sql_identifier(field->name);
        g_string_append_printf(columns, "%s%s", field_index ? ", " : "", name);
    }
    for (guint i = 0; i < stack->len; i++) {
        const Table *table = stack->pdata[i];
        g_autofree char *name = sql_identifier(table->name);
        if (stack->len > 1)
            g_string_append_printf(dataset->from, "%sSELECT %s FROM ", i ? " UNION ALL " : "(", columns->str);
        g_string_append(dataset->from, name);
        json_append_text(dataset->files, table->file);
    }
    g_string_append(dataset->from, stack->len > 1 ? ") t0" : " t0");
}

static void join_table(Dataset *dataset, Table *lookup, const Column *key)
{
    g_autofree char *alias = g_strdup_printf("t%zu", json_array_size(dataset->joins) + 1);
    g_autofree char *name = sql_identifier(lookup->name);
    g_autofree char *column = sql_identifier(key->name);
    g_string_append_printf(dataset->from, " LEFT JOIN %s %s ON %s.%s = t0.%s COLLATE NOCASE", name, alias,
                           alias, column, column);
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, lookup);
    guint first = dataset->fields->len;
    add_fields(dataset, alone, alias);
    /* A price holds for each row that it is joined to. A target or a total would be added once for each. */
    const Column *own_key = column_named(dataset->table, key->name);
    gboolean repeats = json_array_size(dataset->files) > 1 || own_key->distinct < dataset->table->rows;
    for (guint i = dataset->fields->len; repeats && i > first; i--)
        if (((const Field *)dataset->fields->pdata[i - 1])->adds_up)
            g_ptr_array_remove_index(dataset->fields, i - 1);
    json_array_append_new(dataset->joins, json_pack("{ss ss}", "file", lookup->file, "key", key->name));
}

/* Cleaning has taken away the currency signs. */
static void recall_money(const Dataset *dataset)
{
    json_each (report, dataset->job->earlier)
        for (guint i = 0; i < dataset->fields->len; i++) {
            Field *field = dataset->fields->pdata[i];
            field->is_money |=
                json_has_text(json_object_get(json_object_get(report, "data"), "money"), field->name);
        }
}

gboolean sources_load(Dataset *dataset, GError **error)
{
    if (!add_inputs(dataset, error))
        return FALSE;
    g_autoptr(GPtrArray) tables = usable_tables(dataset);
    g_autoptr(GPtrArray) stack = choose_stack(dataset, tables);
    if (!stack->len)
        return TRUE;
    stack_tables(dataset, stack);
    recall_money(dataset);
    for (guint i = 0; i < tables->len; i++) {
        const Column *key = lookup_key(stack->pdata[0], tables->pdata[i]);
        if (key && !have_same_columns(stack->pdata[0], tables->pdata[i]))
            join_table(dataset, tables->pdata[i], key);
    }
    return TRUE;
}
