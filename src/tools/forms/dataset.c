#include "tools/forms/dataset.h"

#include "base/error.h"
#include "base/phrases.h"
#include "tools/forms/sources.h"

const Field *dataset_field(const Dataset *dataset, const char *name)
{
    const Field *found = NULL;
    fields_each (field, dataset)
        if (!g_strcmp0(field->name, name))
            found = field;
    return found;
}

const Field *dataset_find(const Dataset *dataset, FieldRole role, const char *concept)
{
    fields_each (field, dataset)
        if (field->role == role && concept_is(field->head->concept, concept))
            return field;
    return NULL;
}

static int measure_rank(const Field *field)
{
    if (field->formula && field->adds_up)
        return 11; /* nobody defines a figure only to pass it over */
    const Concept *concept = field->head->concept;
    static const char *const likeliest[] = {"sales", "amount", "fee", "cost", "salary"};
    for (guint i = 0; i < G_N_ELEMENTS(likeliest); i++)
        if (concept_is(concept, likeliest[i]))
            return 10 - (int)i;
    if (field->is_money || concept_is_kind(concept, CONCEPT_MONEY))
        return 4;
    return concept_is_kind(concept, CONCEPT_QUANTITY) ? 3 : 1 + field->adds_up;
}

/* Of two names for one formula, the later is the request's own. */
static gboolean outranks(const Field *later, const Field *earlier)
{
    return measure_rank(later) > measure_rank(earlier) ||
           (later->formula && !g_strcmp0(later->formula, earlier->formula));
}

const Field *dataset_main_measure(const Dataset *dataset)
{
    const Field *best = NULL;
    fields_each (field, dataset)
        if (field->role == FIELD_MEASURE && (!best || outranks(field, best)))
            best = field;
    return best;
}

const Field *dataset_main_date(const Dataset *dataset)
{
    const Field *best = NULL;
    fields_each (field, dataset)
        if (field->role == FIELD_DATE &&
            (!best || (concept_is_kind(field->parts->first->concept, CONCEPT_RECORD) &&
                       best->head[-1].cue == CUE_UNKNOWN)))
            best = field;
    return best;
}

static gboolean read_day(const json_t *cell, GDate *day)
{
    g_autofree char *noon = g_strdup_printf("%.10sT12:00:00Z", json_string_value(cell) ?: "");
    g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(noon, NULL);
    g_date_clear(day, 1);
    if (moment)
        g_date_set_dmy(day, g_date_time_get_day_of_month(moment), g_date_time_get_month(moment),
                       g_date_time_get_year(moment));
    return moment != NULL;
}

gboolean dataset_days(const Dataset *dataset, GDate *first, GDate *last)
{
    const Field *date = dataset_main_date(dataset);
    g_autoptr(json_t) ends = date ? dataset_query(dataset, 1, NULL, "SELECT min(%s), max(%s) FROM %s",
                                                  date->sql, date->sql, dataset->from->str)
                                  : NULL;
    return read_day(result_cell(ends, 0, 0), first) && read_day(result_cell(ends, 0, 1), last);
}

gint64 dataset_duplicates(const Dataset *dataset)
{
    gboolean profiled = json_array_size(dataset->files) == 1;
    g_autoptr(GString) cells = g_string_new("NULL");
    for (guint i = 0; i < dataset->table->columns->len; i++) {
        const Field *field = dataset->fields->pdata[i];
        profiled &= !json_object_size(field->column->variants);
        g_string_append_printf(cells, ", %s", field->cell);
    }
    g_autoptr(json_t) result =
        profiled ? NULL
                 : dataset_query(dataset, 1, NULL,
                                 "SELECT sum(n - 1) FROM (SELECT count(*) AS n FROM %s GROUP BY %s)",
                                 dataset->from->str, cells->str);
    return result ? json_integer_value(result_cell(result, 0, 0)) : dataset->table->duplicates;
}

static gboolean append_term(const Dataset *dataset, const char *term, GString *sql)
{
    const Field *field = dataset_field(dataset, term);
    if (field && field->role == FIELD_MEASURE)
        g_string_append_printf(sql, " (%s)", field->sql);
    else if (g_regex_match_simple("^(?:[-+*/()]|-?[0-9]+(?:\\.[0-9]+)?)$", term, G_REGEX_DOLLAR_ENDONLY, 0))
        g_string_append_printf(sql, " %s", g_str_equal(term, "/") ? "* 1.0 /" : term);
    else
        return FALSE;
    return TRUE;
}

const Field *dataset_compute(Dataset *dataset, const json_t *computed, GError **error)
{
    const char *name = json_text_or_empty(computed, "name");
    const json_t *terms = json_object_get(computed, "formula");
    g_autofree char *formula = json_join(terms, " ");
    const Field *known = dataset_field(dataset, name);
    if (known && !g_strcmp0(known->formula, formula))
        return known;
    g_autoptr(GString) sql = g_string_new("(");
    json_each (term, terms)
        if (!append_term(dataset, json_string_value(term), sql)) {
            fail(error, CADRE_ERROR_FAILED, "\"%s\" is not a numeric column, a number or one of + - * / ( ).",
                 json_string_value(term));
            return NULL;
        }
    Field *field = field_new_computed(name, g_string_append(sql, ")")->str, formula);
    g_ptr_array_add(dataset->fields, field);
    return field;
}

/* "price per load", or "keg price" beside "kegs". */
static gboolean is_per_unit(const Field *price, const Field *figure)
{
    mentions_each (part, price->parts)
        if (figure && g_str_equal(part->key, figure->head->key))
            return TRUE;
    return g_regex_match_simple("\\b(per|unit|each|rate)\\b|单价|每|^日", price->spaced, G_REGEX_CASELESS, 0);
}

/* Of just two figures, one named like "per_dozen" or "day_rate" is the price of the other. */
static const Field *find_rate(const Dataset *dataset)
{
    const Field *rate = NULL;
    guint figures = 0;
    fields_each (field, dataset) {
        figures += field->role == FIELD_MEASURE;
        if (field->role == FIELD_MEASURE &&
            g_regex_match_simple("^per |^each$|^(day|hour|night|unit)(ly)? rate$|^[每日][^数]*[金费价]$",
                                 field->spaced, G_REGEX_CASELESS, 0))
            rate = field;
    }
    return figures == 2 ? rate : NULL;
}

/* Quantity and price make revenue, unless a column has it already or a discount may bear on it. */
static void add_revenue(Dataset *dataset)
{
    const Field *quantity = dataset_find(dataset, FIELD_MEASURE, "quantity");
    if (!quantity)
        quantity = dataset_find(dataset, FIELD_MEASURE, "weight");
    const Field *price = dataset_find(dataset, FIELD_MEASURE, "price") ?: find_rate(dataset);
    if (!price || dataset_find(dataset, FIELD_MEASURE, "sales") ||
        dataset_find(dataset, FIELD_MEASURE, "amount") || dataset_find(dataset, FIELD_MEASURE, "discount"))
        return;
    ((Field *)price)->adds_up = FALSE;
    /* Beside a weight, a bare "price" may be that of the whole as well as that of a kilo. */
    if (quantity && concept_is(quantity->head->concept, "weight") &&
        phrase_matches("shapes.bare_price", price->name))
        return;
    if (!quantity && is_per_unit(price, dataset_only_figure(dataset)))
        quantity = dataset_only_figure(dataset);
    if (!quantity) {
        ((Field *)price)->adds_up = TRUE; /* a row's price is what it brought in */
        return;
    }
    const char *name = phrase_lookup(dataset->job->desk->language, "aggregate.revenue");
    g_autoptr(json_t) computed =
        json_pack("{ss s[sss]}", "name", name, "formula", quantity->name, "*", price->name);
    dataset_compute(dataset, computed, NULL);
}

Dataset *dataset_open(const FormJob *job, GError **error)
{
    g_autoptr(Dataset) dataset = g_new(Dataset, 1);
    *dataset = (Dataset){job,
                         tables_new(&job->desk->reading),
                         json_array(),
                         json_array(),
                         g_string_new(NULL),
                         g_ptr_array_new_with_free_func((GDestroyNotify)field_free),
                         NULL};
    if (!sources_load(dataset, error))
        return NULL;
    add_revenue(dataset);
    return g_steal_pointer(&dataset);
}

void dataset_free(Dataset *dataset)
{
    g_ptr_array_unref(dataset->fields);
    g_string_free(dataset->from, TRUE);
    json_decref(dataset->files);
    json_decref(dataset->joins);
    tables_free(dataset->tables);
    g_free(dataset);
}

json_t *dataset_query(const Dataset *dataset, gsize most, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return tables_query(dataset->tables, &(Query){sql, .cancel = dataset->job->desk->cancel}, most, error);
}

json_t *result_cell(const json_t *result, gsize row, gsize column)
{
    return json_array_get(json_array_get(json_object_get(result, "rows"), row), column);
}

gboolean dataset_save(const Dataset *dataset, const char *sql, const char *path, GError **error)
{
    const Desk *desk = dataset->job->desk;
    g_autofree char *real = mounts_resolve(desk->mounts, path, ACCESS_WRITE, error);
    return real && tables_save(dataset->tables, &(Query){sql, .cancel = desk->cancel}, real, error) >= 0;
}

const Field *dataset_only_figure(const Dataset *dataset)
{
    const Field *only = NULL;
    guint figures = 0;
    fields_each (field, dataset)
        if (field->role == FIELD_MEASURE && field->adds_up) {
            only = field;
            figures++;
        }
    return figures == 1 ? only : NULL;
}

const Field *dataset_tally(const Dataset *dataset)
{
    const Field *only = NULL;
    guint count = 0;
    fields_each (field, dataset)
        if (field->adds_up && field->column && field->column->type == COLUMN_INTEGER && !field->is_money &&
            !concept_is_measure(field->head->concept) && field != dataset_main_measure(dataset) && !count++)
            only = field;
    return dataset_find(dataset, FIELD_MEASURE, "quantity") ?: count == 1 ? only : NULL;
}

gint64 dataset_repeats(const Dataset *dataset, const Field *field)
{
    g_autoptr(json_t) result =
        dataset_query(dataset, 1, NULL, "SELECT count(%s) - count(DISTINCT %s) FROM %s", field->sql,
                      field->sql, dataset->from->str);
    return json_integer_value(result_cell(result, 0, 0));
}
