#include "tools/forms/labels.h"

#include "base/phrases.h"
#include "tools/forms/filters.h"
#include "tools/forms/totals.h"

#include <math.h>

void list_append(GString *list, Language language, char *text)
{
    if (list->len)
        phrase_append(list, language, "aggregate.list", NULL);
    g_string_append(list, text);
    g_free(text);
}

static char *named_phrase(const Dataset *dataset, const char *family, const char *name, const char *column)
{
    g_autofree char *full = g_strconcat("aggregate.", family, ".", name, NULL);
    return phrase(dataset->job->desk->language, full, "column", column, NULL);
}

static char *column_label(const Dataset *dataset, const json_t *user)
{
    const Field *field = dataset_field(dataset, json_text(user, "column"));
    return field ? field_label(field, dataset->job->desk->language) : NULL;
}

char *group_heading(const Dataset *dataset, const json_t *group)
{
    return group_period(group) ? named_phrase(dataset, "period", group_period(group), NULL)
                               : column_label(dataset, group);
}

char *measure_heading(const Dataset *dataset, const json_t *measure)
{
    const Field *field = dataset_field(dataset, json_text(measure, "column"));
    gboolean counts_ids = json_text_is(measure, "function", "distinct") && field->role == FIELD_ID &&
                          field->head->concept && field->head->concept->kind != CONCEPT_PART;
    g_autofree char *label =
        counts_ids ? g_strdup(field->head->concept->words[dataset->job->desk->language]->pdata[0])
                   : column_label(dataset, measure);
    gboolean says_total =
        label && json_text_is(measure, "function", "sum") && !g_ascii_strncasecmp(label, "total ", 6);
    return says_total ? g_steal_pointer(&label)
                      : named_phrase(dataset, "function", json_text(measure, "function"), label);
}

char *table_title(const Dataset *dataset, const json_t *table)
{
    Language language = dataset->job->desk->language;
    g_autoptr(GString) groups = g_string_new(NULL);
    json_each (group, json_object_get(table, "groups"))
        list_append(groups, language, group_heading(dataset, group));
    const char *name = !groups->len                               ? "aggregate.overall"
                       : !json_int(table, "top")                  ? "aggregate.by"
                       : json_text_is(table, "order", "smallest") ? "aggregate.bottom"
                                                                  : "aggregate.top";
    return phrase(language, name, "groups", groups->str, "count", NUMBER_TEXT(json_int(table, "top")), NULL);
}

static char *measure_words(const Dataset *dataset, const json_t *measure)
{
    const Field *field = dataset_field(dataset, json_text(measure, "column"));
    g_autofree char *column =
        field && field->formula ? g_strdup_printf("%s (%s)", field->name, field->formula) : NULL;
    return named_phrase(dataset, "function", json_text(measure, "function"),
                        column ? column : json_text(measure, "column"));
}

char *table_words(const Dataset *dataset, const json_t *table)
{
    Language language = dataset->job->desk->language;
    g_autoptr(GString) measures = g_string_new(NULL);
    json_each (measure, json_object_get(table, "measures"))
        list_append(measures, language, measure_words(dataset, measure));
    g_autoptr(GString) groups = g_string_new(NULL);
    json_each (group, json_object_get(table, "groups")) {
        g_autofree char *period = group_heading(dataset, group);
        const char *column = json_text(group, "column");
        list_append(groups, language,
                    group_period(group)
                        ? phrase(language, "aggregate.period_of", "period", period, "column", column, NULL)
                        : g_strdup(column));
    }
    GString *words = g_string_new(NULL);
    phrase_append(words, language, groups->len ? "aggregate.grouped" : "aggregate.ungrouped", "measures",
                  measures->str, "groups", groups->str, NULL);
    g_autofree char *filters = filters_words(json_object_get(table, "filters"), language);
    if (*filters)
        phrase_append(words, language, "aggregate.filtered", "filters", filters, NULL);
    if (json_int(table, "top"))
        phrase_append(words, language,
                      json_text_is(table, "order", "smallest") ? "aggregate.cut_bottom" : "aggregate.cut_top",
                      "count", NUMBER_TEXT(json_int(table, "top")), NULL);
    phrase_append(words, language, "aggregate.stop", NULL);
    return g_string_free(words, FALSE);
}

char *cell_text(const json_t *cell, int decimals)
{
    if (!json_is_number(cell))
        return g_strdup(json_is_string(cell) ? json_string_value(cell) : "");
    double number = json_number_value(cell);
    gboolean fine = fabs(number) < 1 && fabs(number * 100 - round(number * 100)) > 0.001;
    g_autofree char *format = g_strdup_printf("%%.%df", decimals >= 0 ? decimals : fine ? 4 : 2);
    char digits[400];
    GString *text =
        g_string_new(json_is_integer(cell) ? NUMBER_TEXT(json_integer_value(cell))
                                           : g_ascii_formatd(digits, sizeof digits, format, number));
    for (gssize at = (gssize)strcspn(text->str, ".") - 3; at > (*text->str == '-'); at -= 3)
        g_string_insert_c(text, at, ',');
    return g_string_free(text, FALSE);
}
