/* The one table that a step works on. Files with the same columns are stacked, and a table with one row for
 * each value of a shared key is joined to it, so that no row is lost or counted twice. */
#pragma once

#include "tools/forms/field.h"
#include "tools/forms/form.h"

/* Owns all its members but `job`. */
typedef struct {
    const FormJob *job;
    Tables *tables;
    json_t *files;     /* the mounted paths of the stacked files; empty when no one table stands out */
    json_t *joins;     /* [{"file", "key"}] */
    GString *from;     /* SQL: what follows FROM; the main table is t0 */
    GPtrArray *fields; /* Field *, the main table's first */

    const Table *table; /* the first of the stacked ones */
} Dataset;

/* Loads the job's inputs that hold tables. A cleaned file stands in for its original. */
Dataset *dataset_open(const FormJob *job, GError **error);
void dataset_free(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_free)

#define fields_each(field, dataset)                                                                          \
    for (guint field##_index = 0, field##_more = 1; field##_more; field##_more = 0)                          \
        for (const Field *field;                                                                             \
             field##_index < (dataset)->fields->len && (field = (dataset)->fields->pdata[field##_index]);    \
             field##_index++)

/* A computed field hides a column of its name. NULL if there is none, or `name` is NULL. */
const Field *dataset_field(const Dataset *dataset, const char *name);

/* The first field with this role whose name means the concept, or NULL. */
const Field *dataset_find(const Dataset *dataset, FieldRole role, const char *concept);

/* What "totals" and "by month" mean when no column is named. Either may be NULL. */
const Field *dataset_main_measure(const Dataset *dataset);
const Field *dataset_only_figure(const Dataset *dataset); /* that adds up; NULL if there are several */
const Field *dataset_main_date(const Dataset *dataset);

/* The quantity, or else the one column beside a sum of money that holds whole numbers of things, or NULL. */
const Field *dataset_tally(const Dataset *dataset);

/* The first and last day of the main date. FALSE if there is none. */
gboolean dataset_days(const Dataset *dataset, GDate *first, GDate *last);

/* Rows that equal an earlier one, in any of the files and in any spelling. */
gint64 dataset_duplicates(const Dataset *dataset);

/* Adds the field of {"name", "formula": [numeric fields' names, numbers and + - * / ( )]}. */
const Field *dataset_compute(Dataset *dataset, const json_t *computed, GError **error);

/* As tables_query, with SQL made by printf. The caller owns the result. */
json_t *dataset_query(const Dataset *dataset, gsize most, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* The cell in a result of dataset_query, or NULL. Borrowed. */
json_t *result_cell(const json_t *result, gsize row, gsize column);

/* Writes the result of `sql` to a mounted path. */
gboolean dataset_save(const Dataset *dataset, const char *sql, const char *path, GError **error);

/* How many rows repeat an earlier row's value in this field. */
gint64 dataset_repeats(const Dataset *dataset, const Field *field);
