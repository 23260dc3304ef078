#include "tools/forms/outputs.h"

#include "base/error.h"
#include "base/phrases.h"
#include "documents/chart.h"
#include "tools/deliverable.h"
#include "tools/desk.h"
#include "tools/forms/labels.h"
#include "tools/forms/totals.h"

typedef struct {
    const Dataset *dataset;
    const json_t *tables;
    int decimals;
} Result;

static gboolean is_chart(const char *path)
{
    return g_str_has_suffix(path, ".svg");
}

static gboolean is_workbook(const char *path)
{
    return g_str_has_suffix(path, ".xlsx");
}

static gboolean holds_one_table(const char *path)
{
    return !desk_is_prose(path) && !is_chart(path) && !is_workbook(path);
}

static gsize count_outputs(const FormJob *job, gboolean (*is_counted)(const char *path))
{
    gsize count = 0;
    json_each (output, job->outputs)
        count += is_counted(json_string_value(output));
    return count;
}

gboolean outputs_need_report(const FormJob *job)
{
    return count_outputs(job, desk_is_prose) || !json_array_size(job->outputs);
}

static ChartKind chart_kind(const FormJob *job, const json_t *group)
{
    static const char *const patterns[] = {[CHART_BAR] = "aggregate.asks_bar",
                                           [CHART_LINE] = "aggregate.asks_line",
                                           [CHART_PIE] = "aggregate.asks_pie"};
    for (gsize kind = 0; kind < G_N_ELEMENTS(patterns); kind++) {
        g_autoptr(GRegex) pattern = phrase_pattern(patterns[kind]);
        if (g_regex_match(pattern, job->instruction, 0, NULL))
            return (ChartKind)kind;
    }
    return group_period(group) ? CHART_LINE : CHART_BAR;
}

/* Only the first measure is drawn, since amounts and counts share no scale. */
static gboolean write_chart(const Result *result, const char *path, GError **error)
{
    const Dataset *dataset = result->dataset;
    g_autoptr(json_t) table = json_deep_copy(json_array_get(result->tables, 0));
    const json_t *groups = json_object_get(table, "groups");
    if (json_array_size(groups) != 1)
        return fail(error, CADRE_ERROR_FAILED, _("A chart needs totals by exactly one column or period."));
    json_object_update_new(table, json_pack("{s[O] sb ss}", "measures",
                                            json_array_get(json_object_get(table, "measures"), 0), "share",
                                            FALSE, "change", "none"));
    g_autofree char *sql = totals_sql(dataset, table, result->decimals, error);
    g_autoptr(json_t) rows = sql ? dataset_query(dataset, CHART_MOST_ROWS, error, "%s", sql) : NULL;
    g_autofree char *title = measure_heading(dataset, json_array_get(json_object_get(table, "measures"), 0));
    g_autofree char *svg =
        rows ? chart_svg(chart_kind(dataset->job, json_array_get(groups, 0)), title, rows, error) : NULL;
    return svg && deliverable_write(dataset->job->desk, path, svg, error);
}

static gboolean write_workbook(const Result *result, const char *path, GError **error)
{
    const Dataset *dataset = result->dataset;
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) titles = g_ptr_array_new_with_free_func(g_free);
    g_autofree Query *queries = g_new(Query, json_array_size(result->tables));
    json_each (table, result->tables) {
        char *sql = totals_sql(dataset, table, result->decimals, error);
        if (!sql)
            return FALSE;
        g_ptr_array_add(texts, sql);
        g_ptr_array_add(titles, table_title(dataset, table));
        queries[table_index] = (Query){sql, .cancel = dataset->job->desk->cancel};
    }
    g_autofree char *real = mounts_resolve(dataset->job->desk->mounts, path, ACCESS_WRITE, error);
    return real && tables_save_sheets(dataset->tables, queries, (const char *const *)titles->pdata,
                                      titles->len, real, error);
}

static gboolean write_table(const Result *result, gsize index, const char *path, GError **error)
{
    g_autofree char *sql =
        totals_sql(result->dataset, json_array_get(result->tables, index % json_array_size(result->tables)),
                   result->decimals, error);
    return sql && dataset_save(result->dataset, sql, path, error);
}

/* Charts are written first, so that a document can hold them. */
static gboolean write_charts(const Result *result, GString *report, GError **error)
{
    json_each (output, result->dataset->job->outputs) {
        const char *path = json_string_value(output);
        if (!is_chart(path))
            continue;
        if (!write_chart(result, path, error))
            return FALSE;
        g_autofree char *title = table_title(result->dataset, json_array_get(result->tables, 0));
        g_autofree char *label = markdown_inline(title);
        g_string_append_printf(report, "\n![%s](<%s>)\n", label, strchr(path, '/') + 1);
    }
    return TRUE;
}

gboolean outputs_write(const Dataset *dataset, const json_t *tables, int decimals, const char *report,
                       GError **error)
{
    const FormJob *job = dataset->job;
    gsize files = count_outputs(job, holds_one_table);
    gboolean has_room = count_outputs(job, desk_is_prose) || count_outputs(job, is_workbook) ||
                        !json_array_size(job->outputs);
    if (json_array_size(tables) > 1 && files != json_array_size(tables) && (files || !has_room))
        return fail(error, CADRE_ERROR_FAILED,
                    _("The report has several tables, which need one file each, a workbook or a document."));
    Result result = {dataset, tables, decimals};
    g_autoptr(GString) document = g_string_new(report);
    if (!write_charts(&result, document, error))
        return FALSE;
    gsize next = 0;
    json_each (output, job->outputs) {
        const char *path = json_string_value(output);
        if ((desk_is_prose(path) && !deliverable_write(job->desk, path, document->str, error)) ||
            (is_workbook(path) && !write_workbook(&result, path, error)) ||
            (holds_one_table(path) && !write_table(&result, next++, path, error)))
            return FALSE;
    }
    return TRUE;
}
