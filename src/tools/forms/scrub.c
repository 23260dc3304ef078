#include "tools/forms/scrub.h"

#include "base/error.h"
#include "base/phrases.h"
#include "tools/forms/filling.h"
#include "tools/forms/filters.h"
#include "tools/forms/labels.h"
#include "tools/forms/repeats.h"

enum {
    LISTED_ROWS = 20
};

/* Why a row goes. The filters follow, in their order. */
enum {
    REASON_EMPTY,
    REASON_DUPLICATE,
    REASON_KEY,
    REASON_FILTER
};

/* A WITH clause for the table `judged`: each row's number n and its reason to go, and for field i its cell
 * ci, its value vi, and whether it is blank, bi. */
typedef struct {
    const Dataset *dataset;
    const json_t *form;
    GString *with;
    Language language;
} Scrub;

json_t *scrub_blank_form(void)
{
    return json_pack("{ss s[] ss s[] s[] s[] s[] s[] s[]}", "duplicates", "keep", "key", "keep", "first",
                     "filters", "fills", "sort", "positive", "cleared", "renames");
}

json_t *scrub_properties(const Dataset *dataset)
{
    json_t *fill =
        filling_object(json_pack("{so s{s[ssss]} s{ss}}", "column", column_schema(dataset), "with", "enum",
                                 "value", "mean", "median", "column", "value", "type", "string"));
    json_t *sort = filling_object(
        json_pack("{so s{ss}}", "column", column_schema(dataset), "descending", "type", "boolean"));
    return json_pack("{s{s[ss]} s{ss so} s{s[sssss]} so s{ss so} s{ss so}}", "duplicates", "enum", "exact",
                     "keep", "key", "type", "array", "items", column_schema(dataset), "keep", "enum", "first",
                     "last", "earliest", "latest", "neither", "filters", filters_schema(dataset), "fills",
                     "type", "array", "items", fill, "sort", "type", "array", "items", sort);
}

static guint index_of(const Dataset *dataset, const char *name)
{
    guint index = 0;
    g_ptr_array_find(dataset->fields, dataset_field(dataset, name), &index);
    return index;
}

/* The file's own columns, as against joined and computed ones. */
static gboolean is_own(const Dataset *dataset, guint index)
{
    return index < dataset->table->columns->len;
}

/* Where only some dates have a time of day, a record with an id may have been entered once in each way. */
static gboolean is_compared_by_day(const Dataset *dataset, const Field *date)
{
    gboolean has_id = FALSE;
    fields_each (field, dataset)
        has_id |= field->role == FIELD_ID;
    g_autoptr(json_t) mixed =
        has_id && date->role == FIELD_DATE
            ? dataset_query(dataset, 1, NULL, "SELECT avg(length(%s) = 10) BETWEEN 0.05 AND 0.999 FROM %s",
                            date->sql, dataset->from->str)
            : NULL;
    return json_integer_value(result_cell(mixed, 0, 0)) != 0;
}

static gboolean append_first_reasons(const Scrub *scrub, GError **error)
{
    g_autoptr(GString) cells = g_string_new("NULL");
    g_autoptr(GString) empty = g_string_new("TRUE");
    fields_each (field, scrub->dataset) {
        g_autoptr(json_t) blank = json_pack("{ss ss}", "column", field->name, "test", "blank");
        g_autofree char *is_blank = filter_removes(scrub->dataset, blank, NULL);
        g_string_append_printf(scrub->with, "%s AS c%u, %s AS v%u, %s AS b%u, ", field->cell, field_index,
                               field->sql, field_index, is_blank, field_index);
        if (is_own(scrub->dataset, field_index)) {
            g_string_append_printf(cells,
                                   is_compared_by_day(scrub->dataset, field) ? ", substr(%s, 1, 10)" : ", %s",
                                   field->cell);
            g_string_append_printf(empty, " AND %s IS NULL", field->cell);
        }
    }
    g_string_append_printf(scrub->with, "CASE WHEN %s THEN %d", empty->str, REASON_EMPTY);
    if (json_text_is(scrub->form, "duplicates", "exact"))
        g_string_append_printf(
            scrub->with, " WHEN row_number() OVER (PARTITION BY %s ORDER BY t0._rowid_ %s) > 1 THEN %d",
            cells->str, json_text_is(scrub->form, "keep", "last") ? "DESC" : "", REASON_DUPLICATE);
    json_each (filter, json_object_get(scrub->form, "filters")) {
        g_autofree char *removes = filter_removes(scrub->dataset, filter, error);
        if (!removes)
            return FALSE;
        g_string_append_printf(scrub->with, " WHEN %s THEN %zu", removes, REASON_FILTER + filter_index);
    }
    return TRUE;
}

/* Rows whose key is blank repeat nothing. */
static void append_key_reason(const Scrub *scrub)
{
    const json_t *key = json_object_get(scrub->form, "key");
    g_autoptr(GString) cells = g_string_new(NULL);
    g_string_append(scrub->with, json_array_size(key) ? "CASE WHEN TRUE" : "CASE WHEN FALSE");
    json_each (column, key) {
        guint index = index_of(scrub->dataset, json_string_value(column));
        g_string_append_printf(cells, ", c%u", index);
        g_string_append_printf(scrub->with, " AND c%u IS NOT NULL", index);
    }
    if (json_text_is(scrub->form, "keep", "neither")) {
        g_string_append_printf(scrub->with,
                               " AND count(*) OVER (PARTITION BY early IS NULL%s) > 1 THEN %d END",
                               cells->str, REASON_KEY);
        return;
    }
    const Field *date = dataset_main_date(scrub->dataset);
    gboolean by_date = date && g_str_has_suffix(json_text(scrub->form, "keep"), "est");
    const char *direction = g_str_has_prefix(json_text(scrub->form, "keep"), "la") ? "DESC" : "ASC";
    g_autofree char *order =
        by_date ? g_strdup_printf("v%u", index_of(scrub->dataset, date->name)) : g_strdup("n");
    g_string_append_printf(scrub->with,
                           " AND row_number() OVER (PARTITION BY early IS NULL%s ORDER BY %s %s NULLS LAST, "
                           "n %s) > 1 THEN %d END",
                           cells->str, order, direction, direction, REASON_KEY);
}

static gboolean build_with(const Scrub *scrub, GError **error)
{
    g_string_append(scrub->with, "WITH judged AS (SELECT *, coalesce(early, ");
    append_key_reason(scrub);
    g_string_append(scrub->with, ") AS reason FROM (SELECT t0._rowid_ AS n, ");
    if (!append_first_reasons(scrub, error))
        return FALSE;
    g_string_append_printf(scrub->with, " END AS early FROM %s))", scrub->dataset->from->str);
    return TRUE;
}

static char *fill_sql(const Scrub *scrub, const json_t *fill, GError **error)
{
    const Field *field = dataset_field(scrub->dataset, json_text(fill, "column"));
    const char *value = json_text_or_empty(fill, "value");
    if (json_text_is(fill, "with", "value"))
        return filter_literal(field, value, error);
    if (json_text_is(fill, "with", "column") && dataset_field(scrub->dataset, value))
        return g_strdup_printf(field->role == FIELD_MEASURE ? "round(v%u, 6)" : "v%u",
                               index_of(scrub->dataset, value));
    if (!json_text_is(fill, "with", "column") && field->role == FIELD_MEASURE)
        return g_strdup_printf("(SELECT round(%s(v%u), 2) FROM judged WHERE reason IS NULL)",
                               json_text_is(fill, "with", "mean") ? "avg" : "median",
                               index_of(scrub->dataset, field->name));
    fail(error, CADRE_ERROR_FAILED, "%s cannot be filled with %s %s.", field->name, json_text(fill, "with"),
         value);
    return NULL;
}

static const json_t *fill_for(const Scrub *scrub, const Field *field)
{
    json_each (fill, json_object_get(scrub->form, "fills"))
        if (json_text_is(fill, "column", field->name))
            return fill;
    return NULL;
}

static gboolean is_made_positive(const Scrub *scrub, const Field *field)
{
    return json_has_text(json_object_get(scrub->form, "positive"), field->name);
}

static gboolean is_cleared(const Scrub *scrub, const Field *field)
{
    return json_has_text(json_object_get(scrub->form, "cleared"), field->name);
}

/* The cell of field `index` where it is neither filled nor made positive. */
static char *kept_cell_sql(const Scrub *scrub, guint index)
{
    const Field *field = scrub->dataset->fields->pdata[index];
    GString *sql = g_string_new(NULL);
    g_string_printf(sql, "CASE WHEN b%u AND %d THEN NULL", index, is_cleared(scrub, field));
    json_each (rename, json_object_get(scrub->form, "renames")) {
        g_autofree char *from = sql_text(json_text(rename, "from"));
        g_autofree char *to = sql_text(json_text(rename, "to"));
        if (json_text_is(rename, "column", field->name))
            g_string_append_printf(sql, " WHEN c%u = %s THEN %s", index, from, to);
    }
    g_string_append_printf(sql, " ELSE c%u END", index);
    return g_string_free(sql, FALSE);
}

static char *kept_rows_sql(const Scrub *scrub, GError **error)
{
    g_autoptr(GString) sql = g_string_new(scrub->with->str);
    for (guint i = 0; is_own(scrub->dataset, i); i++) {
        const Field *field = scrub->dataset->fields->pdata[i];
        g_autofree char *name = sql_identifier(field->name);
        g_autofree char *fill =
            fill_for(scrub, field) ? fill_sql(scrub, fill_for(scrub, field), error) : g_strdup("NULL");
        if (!fill)
            return NULL;
        g_autofree char *cell = kept_cell_sql(scrub, i);
        g_string_append_printf(sql, "%s coalesce(iif(b%u, %s, NULL), iif(%d AND v%u < 0, -v%u, %s)) AS %s",
                               i ? "," : " SELECT", i, fill, is_made_positive(scrub, field), i, i, cell,
                               name);
    }
    g_string_append(sql, " FROM judged WHERE reason IS NULL ORDER BY");
    json_each (sort, json_object_get(scrub->form, "sort"))
        g_string_append_printf(sql, " judged.v%u %s,", index_of(scrub->dataset, json_text(sort, "column")),
                               json_flag(sort, "descending") ? "DESC" : "NULLS LAST");
    return g_strconcat(sql->str, " judged.n", NULL);
}

/* Appends the sentence `name` about the rows for which `where` holds, if there are any. Returns their number.
 */
static gint64 tell(const Scrub *scrub, json_t *sentences, const char *name, const char *subject,
                   const char *where, GError **error)
{
    g_autoptr(json_t) rows =
        dataset_query(scrub->dataset, LISTED_ROWS, error, "%s SELECT n FROM judged WHERE %s ORDER BY n",
                      scrub->with->str, where);
    gint64 count = json_int(rows, "total");
    g_autoptr(GString) numbers = g_string_new(NULL);
    json_each (row, json_object_get(rows, "rows"))
        list_append(numbers, scrub->language,
                    g_strdup(NUMBER_TEXT(json_integer_value(json_array_get(row, 0)))));
    g_string_append(numbers, count > LISTED_ROWS ? "…" : "");
    g_autofree char *sentence = count && name ? phrase(scrub->language, name, "count", NUMBER_TEXT(count),
                                                       "subject", subject, "rows", numbers->str, NULL)
                                              : NULL;
    json_append_text(sentences, sentence);
    return rows ? count : -1;
}

static gboolean tell_removals(const Scrub *scrub, json_t *account, GError **error)
{
    static const char *const names[] = {"clean.empty", "clean.duplicates", "clean.repeats", "clean.removed"};
    const json_t *filters = json_object_get(scrub->form, "filters");
    for (gsize reason = 0; reason < REASON_FILTER + json_array_size(filters); reason++) {
        g_autofree char *subject =
            reason < REASON_FILTER
                ? json_join(json_object_get(scrub->form, "key"), ", ")
                : filter_reason(json_array_get(filters, reason - REASON_FILTER), scrub->language);
        g_autofree char *where = g_strdup_printf("reason = %zu", reason);
        gint64 count = tell(scrub, account, names[MIN(reason, REASON_FILTER)], subject, where, error);
        if (count < 0)
            return FALSE;
        g_autofree char *none = !count && reason >= REASON_FILTER
                                    ? phrase(scrub->language, "clean.none", "subject", subject, NULL)
                                    : NULL;
        json_append_text(account, none);
    }
    return TRUE;
}

static gboolean tell_gaps(const Scrub *scrub, guint index, json_t *account, json_t *notes, GError **error)
{
    const Field *field = scrub->dataset->fields->pdata[index];
    const json_t *fill = fill_for(scrub, field);
    gboolean is_replaced = fill || is_cleared(scrub, field);
    g_autofree char *name = fill ? g_strconcat("clean.with.", json_text(fill, "with"), NULL) : NULL;
    g_autofree char *filled =
        fill ? phrase(scrub->language, name, "column", field->name, "value", json_text(fill, "value"), NULL)
             : NULL;
    g_autofree char *blank =
        g_strdup_printf(is_replaced ? "reason IS NULL AND b%u" : "reason IS NULL AND c%u IS NULL", index);
    g_autofree char *unread =
        g_strdup_printf("reason IS NULL AND v%u IS NULL AND c%u IS NOT NULL AND NOT (b%u AND %d)", index,
                        index, index, is_replaced);
    g_autofree char *negative = g_strdup_printf("reason IS NULL AND v%u < 0", index);
    if (is_made_positive(scrub, field) &&
        tell(scrub, account, "clean.positive", field->name, negative, error) < 0)
        return FALSE;
    g_autofree char *emptied = g_strdup_printf("reason IS NULL AND b%u AND c%u IS NOT NULL", index, index);
    if (!fill && is_replaced && tell(scrub, account, "clean.emptied", field->name, emptied, error) < 0)
        return FALSE;
    if (field->column->blanks + field->column->unparsed &&
        tell(scrub, account, fill ? "clean.filled" : "clean.blanks", fill ? filled : field->name, blank,
             error) < 0)
        return FALSE;
    return !field->column->unparsed ||
           tell(scrub, notes, "clean.unreadable", field->name, unread, error) >= 0;
}

/* Such rows may be one record typed twice, which only the user can tell. */
static gboolean tell_repeated_ids(const Scrub *scrub, guint index, json_t *notes, GError **error)
{
    const Field *field = scrub->dataset->fields->pdata[index];
    if (!repeats_identifies(scrub->dataset, field) || !repeats_in_other_rows(scrub->dataset, field))
        return TRUE;
    g_autofree char *repeated = g_strdup_printf("reason IS NULL AND v%u IN (SELECT v%u FROM judged WHERE "
                                                "reason IS NULL GROUP BY 1 HAVING count(*) > 1)",
                                                index, index);
    return tell(scrub, notes, "clean.same_id", field->name, repeated, error) >= 0;
}

gint64 scrub_run(const Dataset *dataset, const json_t *form, json_t *account, json_t *notes, GError **error)
{
    g_autoptr(GString) with = g_string_new(NULL);
    Scrub scrub = {dataset, form, with, dataset->job->desk->language};
    g_autofree char *sql = build_with(&scrub, error) ? kept_rows_sql(&scrub, error) : NULL;
    gint64 kept = sql && tell_removals(&scrub, account, error)
                      ? tell(&scrub, NULL, NULL, NULL, "reason IS NULL", error)
                      : -1;
    if (!kept)
        fail(error, CADRE_ERROR_FAILED, _("Cleaning in this way would leave no rows."));
    if (kept <= 0)
        return -1;
    for (guint i = 0; is_own(dataset, i); i++)
        if (!tell_gaps(&scrub, i, account, notes, error) || !tell_repeated_ids(&scrub, i, notes, error))
            return -1;
    json_each (rename, json_object_get(form, "renames")) {
        g_autofree char *told =
            phrase(scrub.language, "clean.renamed", "column", json_text(rename, "column"), "from",
                   json_text(rename, "from"), "to", json_text(rename, "to"), NULL);
        json_append_text(account, told);
    }
    json_each (output, dataset->job->outputs)
        if (!dataset_save(dataset, sql, json_string_value(output), error))
            return -1;
    return kept;
}
