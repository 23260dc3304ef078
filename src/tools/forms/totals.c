#include "tools/forms/totals.h"

#include "base/error.h"
#include "base/phrases.h"
#include "tools/forms/filling.h"
#include "tools/forms/filters.h"
#include "tools/forms/labels.h"

typedef struct {
    const char *name;
    const char *label, *ordinal; /* SQL, in which @ is the date */
    int per_year;                /* 0: not a whole number */
} Period;

#define YEAR "CAST(substr(@, 1, 4) AS INTEGER)"
#define MONTH "CAST(substr(@, 6, 2) AS INTEGER)"
#define DAY "CAST(julianday(date(@)) + 0.5 AS INTEGER)"

static const Period PERIODS[] = {
    {"day", "substr(@, 1, 10)", DAY, 0},
    {"week", "date(@, '-6 days', 'weekday 1')", DAY " / 7", 0},
    {"month", "substr(@, 1, 7)", YEAR " * 12 + " MONTH, 12},
    {"quarter", "substr(@, 1, 4) || '-Q' || ((" MONTH " + 2) / 3)", YEAR " * 4 + (" MONTH " + 2) / 3", 4},
    {"year", "substr(@, 1, 4)", YEAR, 1},
};

static const char *const FUNCTIONS[][2] = {
    {"sum", "sum(@)"}, {"count", "count(*)"}, {"distinct", "count(DISTINCT @)"}, {"mean", "avg(@)"},
    {"min", "min(@)"}, {"max", "max(@)"},     {"median", "median(@)"},           {"stddev", "stddev(@)"},
};

static json_t *list_of(json_t *item, int least, int most)
{
    return json_pack("{ss si si so}", "type", "array", "minItems", least, "maxItems", most, "items", item);
}

static json_t *table_schema(const Dataset *dataset)
{
    json_t *periods = json_pack("[s]", "none");
    for (guint i = 0; i < G_N_ELEMENTS(PERIODS); i++)
        json_append_text(periods, PERIODS[i].name);
    json_t *functions = json_array();
    for (guint i = 0; i < G_N_ELEMENTS(FUNCTIONS); i++)
        json_append_text(functions, FUNCTIONS[i][0]);
    json_t *group =
        filling_object(json_pack("{so s{so}}", "column", column_schema(dataset), "period", "enum", periods));
    json_t *measure =
        filling_object(json_pack("{s{so} s{ss}}", "function", "enum", functions, "column", "type", "string"));
    return filling_object(json_pack(
        "{so so so s{s[ssss]} s{ss si si} s{ss} s{s[sss]}}", "filters", filters_schema(dataset), "groups",
        list_of(group, 0, 3), "measures", list_of(measure, 1, 8), "order", "enum", "groups",
        "groups_reversed", "largest", "smallest", "top", "type", "integer", "minimum", 0, "maximum", 1000000,
        "share", "type", "boolean", "change", "enum", "none", "previous", "year"));
}

json_t *totals_properties(const Dataset *dataset)
{
    json_t *formula = list_of(json_pack("{ss}", "type", "string"), 1, 30);
    json_t *computed = filling_object(json_pack("{s{ss} so}", "name", "type", "string", "formula", formula));
    return json_pack("{so so}", "computed", list_of(computed, 0, 4), "tables",
                     list_of(table_schema(dataset), 0, 6));
}

static const Period *period_of(const json_t *group)
{
    for (guint i = 0; i < G_N_ELEMENTS(PERIODS); i++)
        if (json_text_is(group, "period", PERIODS[i].name))
            return &PERIODS[i];
    return NULL;
}

const char *group_period(const json_t *group)
{
    return period_of(group) ? period_of(group)->name : NULL;
}

static char *sql_about(const Dataset *dataset, const json_t *user, const char *pattern)
{
    const Field *field = dataset_field(dataset, json_text(user, "column"));
    g_auto(GStrv) pieces = g_strsplit(pattern, "@", -1);
    return g_strjoinv(field ? field->sql : "NULL", pieces);
}

char *group_sql(const Dataset *dataset, const json_t *group)
{
    return sql_about(dataset, group, period_of(group) ? period_of(group)->label : "@");
}

char *group_ordinal_sql(const Dataset *dataset, const json_t *group)
{
    return sql_about(dataset, group, period_of(group) ? period_of(group)->ordinal : "0");
}

char *measure_sql(const Dataset *dataset, const json_t *measure)
{
    guint i = 0;
    while (i + 1 < G_N_ELEMENTS(FUNCTIONS) && !json_text_is(measure, "function", FUNCTIONS[i][0]))
        i++;
    return sql_about(dataset, measure, FUNCTIONS[i][1]);
}

gboolean measure_adds_up(const json_t *measure)
{
    return json_text_is(measure, "function", "sum") || json_text_is(measure, "function", "count");
}

static gboolean check_columns(const Dataset *dataset, const json_t *table, GError **error)
{
    json_each (group, json_object_get(table, "groups"))
        if (period_of(group) && dataset_field(dataset, json_text(group, "column"))->role != FIELD_DATE)
            return fail(error, CADRE_ERROR_FAILED, "%s holds no dates, so it has no period.",
                        json_text(group, "column"));
    json_each (measure, json_object_get(table, "measures")) {
        const Field *field = dataset_field(dataset, json_text(measure, "column"));
        gboolean numeric = field && (!field->column || field->column->type == COLUMN_INTEGER ||
                                     field->column->type == COLUMN_NUMBER);
        if (!json_text_is(measure, "function", "count") &&
            !(json_text_is(measure, "function", "distinct") ? field != NULL : numeric))
            return fail(error, CADRE_ERROR_FAILED, "\"%s\" is not a column that %s can be taken of.",
                        json_text_or_empty(measure, "column"), json_text(measure, "function"));
    }
    return TRUE;
}

/* The parts of the query. Groups are k0, k1... and measures m0, m1... */
typedef struct {
    const Dataset *dataset;
    const json_t *table, *groups, *measures;
    GString *grouped, *derived, *shown;
} Parts;

static void show(const Parts *parts, char *sql, char *heading)
{
    g_autofree char *name = sql_identifier(heading);
    g_string_append_printf(parts->shown, "%s%s AS %s", parts->shown->len ? ", " : "", sql, name);
    g_free(sql);
    g_free(heading);
}

/* "NULL, k0, k2" for the groups other than one. It is never empty, as SQL requires. */
static char *keys_except(const Parts *parts, gsize skipped)
{
    GString *keys = g_string_new("NULL");
    for (gsize i = 0; i < json_array_size(parts->groups); i++)
        if (i != skipped)
            g_string_append_printf(keys, ", k%zu", i);
    return g_string_free(keys, FALSE);
}

static void add_columns(const Parts *parts, int decimals)
{
    Language language = parts->dataset->job->desk->language;
    g_autofree char *blank = sql_text(phrase_lookup(language, "aggregate.blank"));
    json_each (group, parts->groups) {
        g_autofree char *sql = group_sql(parts->dataset, group);
        g_autofree char *ordinal = group_ordinal_sql(parts->dataset, group);
        g_string_append_printf(parts->grouped, "%s AS k%zu, min(%s) AS o%zu, ", sql, group_index, ordinal,
                               group_index);
        show(parts, g_strdup_printf("coalesce(k%zu, %s)", group_index, blank),
             group_heading(parts->dataset, group));
    }
    json_each (measure, parts->measures) {
        g_autofree char *sql = measure_sql(parts->dataset, measure);
        g_autofree char *m = g_strdup_printf("m%zu", measure_index);
        g_string_append_printf(parts->grouped, "%s AS %s, ", sql, m);
        show(parts,
             g_strdup_printf(
                 "iif(typeof(%s) = 'real', round(%s, iif(%d >= 0, %d, iif(abs(%s) < 1, 4, 2))), %s)", m, m,
                 decimals, decimals, m, m),
             measure_heading(parts->dataset, measure));
    }
}

static gboolean add_shares(const Parts *parts, GError **error)
{
    gsize count = json_array_size(parts->groups);
    g_autofree char *outer = keys_except(parts, count - 1);
    json_each (measure, parts->measures) {
        if (!count || !(measure_adds_up(measure) || json_text_is(measure, "function", "distinct")))
            continue;
        g_autofree char *of = measure_heading(parts->dataset, measure);
        for (gsize within = 0; within < MIN(count, 2); within++) {
            g_string_append_printf(parts->derived,
                                   ", 100.0 * m%zu / sum(m%zu) OVER (PARTITION BY %s) AS s%zu", measure_index,
                                   measure_index, within ? outer : "NULL", within);
            g_autofree char *group = group_heading(parts->dataset, json_array_get(parts->groups, 0));
            show(parts, g_strdup_printf("round(s%zu, 2)", within),
                 phrase(parts->dataset->job->desk->language,
                        within ? "aggregate.share_within" : "aggregate.share", "measure", of, "group", group,
                        NULL));
        }
        return TRUE;
    }
    return fail(error, CADRE_ERROR_FAILED, "A share needs groups, and a sum or a count.");
}

/* A period whose predecessor has no rows gets no change, rather than one against an older period. */
static gboolean add_change(const Parts *parts, GError **error)
{
    json_each (group, parts->groups) {
        int back = !period_of(group)                              ? 0
                   : json_text_is(parts->table, "change", "year") ? period_of(group)->per_year
                                                                  : 1;
        if (!back)
            continue;
        g_autofree char *others = keys_except(parts, group_index);
        g_string_append_printf(parts->derived,
                               ", iif(k%zu IS NULL, NULL, max(m0) OVER (PARTITION BY %s ORDER BY o%zu RANGE "
                               "BETWEEN %d PRECEDING AND %d PRECEDING)) AS earlier",
                               group_index, others, group_index, back, back);
        g_autofree char *of = measure_heading(parts->dataset, json_array_get(parts->measures, 0));
        g_autofree char *name = g_strconcat("aggregate.change.", json_text(parts->table, "change"), NULL);
        show(parts, g_strdup("round(100.0 * (m0 - earlier) / abs(earlier), 2)"),
             phrase(parts->dataset->job->desk->language, name, "measure", of, NULL));
        return TRUE;
    }
    return fail(error, CADRE_ERROR_FAILED,
                "A change needs a period among the groups: a month or longer, from year to year.");
}

/* Rows that tie at the cut are all kept. */
static char *cut_and_order(const Parts *parts)
{
    gsize count = json_array_size(parts->groups);
    gint64 top = json_int(parts->table, "top");
    const char *direction = json_text_is(parts->table, "order", "smallest") ? "NULLS LAST" : "DESC";
    g_autofree char *outer = keys_except(parts, count - 1);
    GString *sql = g_string_new(NULL);
    if (top) {
        g_string_append_printf(
            parts->derived, ", rank() OVER (PARTITION BY %s ORDER BY k%zu IS NULL, round(m0, 6) %s) AS place",
            outer, count - 1, direction);
        g_string_append_printf(sql, "WHERE place <= %" G_GINT64_FORMAT " AND k%zu IS NOT NULL ", top,
                               count - 1);
    }
    g_string_append_printf(sql, "ORDER BY %s", top ? outer : "NULL");
    if (json_text_is(parts->table, "order", "largest") || json_text_is(parts->table, "order", "smallest"))
        g_string_append_printf(sql, ", %sm0 %s", count == 1 ? "k0 IS NULL, " : "", direction);
    for (gsize i = 0; i < count; i++)
        g_string_append_printf(sql, ", k%zu %s", i,
                               json_text_is(parts->table, "order", "groups_reversed") ? "DESC"
                                                                                      : "NULLS LAST");
    return g_string_free(sql, FALSE);
}

char *totals_sql(const Dataset *dataset, const json_t *table, int decimals, GError **error)
{
    g_autoptr(GString) grouped = g_string_new(NULL);
    g_autoptr(GString) derived = g_string_new(NULL);
    g_autoptr(GString) shown = g_string_new(NULL);
    Parts parts = {
        dataset, table, json_object_get(table, "groups"), json_object_get(table, "measures"), grouped,
        derived, shown};
    g_autofree char *where = check_columns(dataset, table, error)
                                 ? filters_sql(dataset, json_object_get(table, "filters"), error)
                                 : NULL;
    if (!where)
        return NULL;
    if (json_int(table, "top") && !json_array_size(parts.groups)) {
        fail(error, CADRE_ERROR_FAILED, "\"top\" needs a group to rank.");
        return NULL;
    }
    add_columns(&parts, decimals);
    gboolean changes = json_text(table, "change") && !json_text_is(table, "change", "none");
    if ((json_flag(table, "share") && !add_shares(&parts, error)) || (changes && !add_change(&parts, error)))
        return NULL;
    g_autofree char *ending = cut_and_order(&parts);
    g_autoptr(GString) group_by = g_string_new(NULL);
    for (gsize i = 0; i < json_array_size(parts.groups); i++)
        g_string_append_printf(group_by, "%s%zu", i ? ", " : " GROUP BY ", 2 * i + 1);
    return g_strdup_printf("SELECT %s FROM (SELECT *%s FROM (SELECT %sNULL FROM %s WHERE %s%s)) %s",
                           shown->str, derived->str, grouped->str, dataset->from->str, where, group_by->str,
                           ending);
}
