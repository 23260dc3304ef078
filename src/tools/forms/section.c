#include "tools/forms/section.h"

#include "base/error.h"
#include "base/phrases.h"
#include "tools/forms/labels.h"
#include "tools/forms/totals.h"

enum {
    MOST_ROWS = 50000
};

static json_t *run_table(const Dataset *dataset, const json_t *table, int decimals, GError **error)
{
    g_autofree char *sql = totals_sql(dataset, table, decimals, error);
    g_autoptr(json_t) result = sql ? dataset_query(dataset, MOST_ROWS, error, "%s", sql) : NULL;
    if (json_int(result, "total") <= MOST_ROWS)
        return g_steal_pointer(&result);
    fail(error, CADRE_ERROR_FAILED, _("The report would have more than %d rows. Ask for a CSV file instead."),
         MOST_ROWS);
    return NULL;
}

/* The measures over all rows, so a mean is no mean of means and a top N's total is not the top's. */
static gboolean add_total_row(json_t *result, const Dataset *dataset, const json_t *table, int decimals,
                              GError **error)
{
    g_autoptr(json_t) whole = json_pack("{sO sO}", "filters", json_object_get(table, "filters"), "measures",
                                        json_object_get(table, "measures"));
    g_autoptr(json_t) totals = run_table(dataset, whole, decimals, error);
    json_t *row =
        json_pack("[s]", phrase_lookup(dataset->job->desk->language,
                                       json_int(table, "top") ? "aggregate.all_rows" : "aggregate.total"));
    gsize groups = json_array_size(json_object_get(table, "groups"));
    for (gsize i = 1; i < json_array_size(json_object_get(result, "columns")); i++) {
        json_t *cell = i >= groups ? result_cell(totals, 0, i - groups) : NULL;
        json_array_append(row, cell ? cell : json_null());
    }
    json_array_append_new(json_object_get(result, "rows"), row);
    return totals != NULL;
}

static gboolean append_extreme(GString *report, const Dataset *dataset, const json_t *table,
                               const char *order, GError **error)
{
    Language language = dataset->job->desk->language;
    g_autoptr(json_t) cut = json_deep_copy(table);
    json_object_update_new(cut, json_pack("{si ss}", "top", 1, "order", order));
    g_autoptr(json_t) result = run_table(dataset, cut, -1, error);
    g_autoptr(GString) names = g_string_new(NULL);
    gsize groups = json_array_size(json_object_get(table, "groups"));
    json_each (row, json_object_get(result, "rows")) {
        g_autofree char *outer = groups > 1 ? cell_text(json_array_get(row, 0), -1) : NULL;
        g_autofree char *name = cell_text(json_array_get(row, groups - 1), -1);
        g_autofree char *value = cell_text(json_array_get(row, groups), -1);
        list_append(names, language,
                    g_strdup_printf("%s%s%s (%s)", outer ? outer : "", outer ? ": " : "", name, value));
    }
    g_autofree char *listed = text_clip(g_strdelimit(names->str, "\r\n", ' '), 400);
    g_autofree char *name = g_strconcat("aggregate.", order, NULL);
    phrase_append(report, language, name, "names", listed, NULL);
    g_string_append(report, "\n\n");
    return result != NULL;
}

static void spell_numbers(json_t *result, const json_t *table, int decimals)
{
    gsize groups = json_array_size(json_object_get(table, "groups"));
    gsize measures = json_array_size(json_object_get(table, "measures"));
    json_each (row, json_object_get(result, "rows"))
        for (gsize i = groups; i < json_array_size(row); i++) {
            g_autofree char *text = cell_text(json_array_get(row, i), i < groups + measures ? decimals : 2);
            json_array_set_new(row, i, json_string(text));
        }
}

gboolean section_append(GString *report, const Dataset *dataset, const json_t *table, int decimals,
                        GError **error)
{
    gboolean grouped = json_array_size(json_object_get(table, "groups")) > 0;
    g_autoptr(json_t) result = run_table(dataset, table, decimals, error);
    if (!result || (grouped && !add_total_row(result, dataset, table, decimals, error)))
        return FALSE;
    g_autofree char *title = table_title(dataset, table);
    g_autofree char *words = table_words(dataset, table);
    g_string_append_printf(report, "## %s\n\n%s\n\n", title, words);
    if (grouped && json_flag(table, "extremes") &&
        !(append_extreme(report, dataset, table, "largest", error) &&
          append_extreme(report, dataset, table, "smallest", error)))
        return FALSE;
    spell_numbers(result, table, decimals);
    g_autofree char *rows = rows_to_markdown(result);
    g_string_append_printf(report, "%s\n", rows);
    return TRUE;
}
