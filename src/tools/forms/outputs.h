/* Writes an aggregate form's result to the job's outputs. A document takes the whole report, a workbook every
 * table, a chart the first, and each other file one table in turn. */
#pragma once

#include "tools/forms/dataset.h"

/* Whether the report's text is needed: for a document, or as the only result. */
gboolean outputs_need_report(const FormJob *job);

/* `report` may be NULL where it is not needed. `decimals` is as for totals_sql. */
gboolean outputs_write(const Dataset *dataset, const json_t *tables, int decimals, const char *report,
                       GError **error);
