#include "tools/forms/caveats.h"

#include "base/phrases.h"
#include "tools/forms/filters.h"

static gboolean uses(const json_t *table, const char *part, const Field *field)
{
    json_each (user, json_object_get(table, part))
        if (json_text_is(user, "column", field->name))
            return TRUE;
    return FALSE;
}

static gboolean mixes_currencies(const Dataset *dataset, const json_t *table, const Field *currency)
{
    gboolean measures_money = FALSE;
    fields_each (field, dataset)
        measures_money |= uses(table, "measures", field) && field->role == FIELD_MEASURE &&
                          !concept_is_kind(field->head->concept, CONCEPT_QUANTITY);
    return measures_money && json_object_size(currency->values) > 1 && !uses(table, "groups", currency) &&
           !uses(table, "filters", currency);
}

/* A column named "sale" may number the sales, and one named 销售 may hold those who made them. */
static gboolean holds_names(const Dataset *dataset, const Field *field)
{
    const char *value = json_object_iter_key(json_object_iter(field->values));
    return field != dataset_main_measure(dataset) && dataset_main_measure(dataset) && value &&
           g_regex_match_simple("^(?:[A-Za-z]+[-_]?[0-9]+|[^0-9]+)$", value, 0, 0) &&
           !json_array_size(field->column->units);
}

/* "TBD" holds no figure to lose, but "about 12" does, and totals without many such cells would mislead. */
static gboolean hides_figures(const Field *field)
{
    gsize with_digits = 0;
    json_each (cell, field->column ? field->column->bad_cells : NULL)
        with_digits += strpbrk(json_text_or_empty(cell, "text"), "0123456789") != NULL;
    return with_digits > 2;
}

char *caveats_obstacle(const Dataset *dataset, const json_t *table)
{
    Language language = dataset->job->desk->language;
    if (!dataset->table)
        return phrase(language, "aggregate.no_table", NULL);
    fields_each (field, dataset) {
        const Concept *concept = field->head->concept;
        gboolean is_main =
            concept_is(concept, "amount") || concept_is(concept, "sales") || concept_is(concept, "price");
        is_main |= field->column && json_array_size(field->column->units) > 1 &&
                   uses(table, "groups", field) && field->column->distinct * 2 > dataset->table->rows;
        if (field->role == FIELD_TEXT && is_main && field->column && field->column->distinct > 1 &&
            !holds_names(dataset, field) && dataset->job->small)
            return phrase(language, "aggregate.not_numbers", "column", field->name, NULL);
        if (field->role == FIELD_MEASURE &&
            (!table ? field == dataset_main_measure(dataset) : uses(table, "measures", field)) &&
            hides_figures(field) && dataset->job->small)
            return phrase(language, "aggregate.not_numbers", "column", field->name, NULL);
        if (concept_is(concept, "currency") && mixes_currencies(dataset, table, field) && dataset->job->small)
            return phrase(language, "aggregate.currencies", "column", field->name, NULL);
    }
    return NULL;
}

static void add_note(json_t *notes, char *note)
{
    if (!json_has_text(notes, note))
        json_append_text(notes, note);
    g_free(note);
}

static gboolean note_gaps(const Dataset *dataset, const Field *field, const char *where, const char *name,
                          json_t *notes, GError **error)
{
    g_autoptr(json_t) result =
        dataset_query(dataset, 1, error, "SELECT count(*), count(%s) FROM %s WHERE %s AND %s IS NULL",
                      field->cell, dataset->from->str, where, field->sql);
    gint64 count = json_integer_value(result_cell(result, 0, 0));
    gint64 unreadable = json_integer_value(result_cell(result, 0, 1));
    Language language = dataset->job->desk->language;
    g_autofree char *detail =
        unreadable ? phrase(language, "aggregate.unreadable", "count", NUMBER_TEXT(unreadable), NULL) : NULL;
    if (count)
        add_note(notes, phrase(language, name, "count", NUMBER_TEXT(count), "column", field->name, "detail",
                               detail, NULL));
    return result != NULL;
}

gboolean caveats_note(const Dataset *dataset, const json_t *table, json_t *notes, GError **error)
{
    Language language = dataset->job->desk->language;
    gint64 duplicates = dataset_duplicates(dataset);
    if (duplicates)
        add_note(notes, phrase(language, "aggregate.duplicates", "count", NUMBER_TEXT(duplicates), NULL));
    json_each (join, dataset->joins)
        add_note(notes, phrase(language, "aggregate.joined", "file", json_text(join, "file"), "key",
                               json_text(join, "key"), NULL));
    g_autofree char *where = filters_sql(dataset, json_object_get(table, "filters"), error);
    if (!where)
        return FALSE;
    fields_each (field, dataset) {
        gboolean keeps = FALSE;
        json_each (filter, json_object_get(table, "filters"))
            keeps |= json_text_is(filter, "column", field->name) && json_text_is(filter, "action", "keep") &&
                     json_array_size(json_object_get(filter, "values"));
        const char *name = keeps                            ? "aggregate.gap_filter"
                           : uses(table, "groups", field)   ? "aggregate.gap_group"
                           : uses(table, "measures", field) ? "aggregate.gap_measure"
                                                            : NULL;
        if (name && !note_gaps(dataset, field, keeps ? "TRUE" : where, name, notes, error))
            return FALSE;
    }
    return TRUE;
}
