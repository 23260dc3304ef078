/* The form that answers a question about one table with a few lines of pandas. Code writes them for the usual
 * statistics, and otherwise the model does. A small model's answer is reported with "figures", and counts
 * only once another attempt, or code's own unsure reading, gives the same. */
#pragma once

#include "tools/forms/dataset.h"

Sheet *calculate_prepare(const FormJob *job, GError **error);

/* Whether the request is a question that only this form can answer: it lays out its answer, or asks for a
 * statistic that totals lack. */
gboolean calculate_is_asked(const char *request);

/* Whether the form can write these outputs. */
gboolean calculate_can_write(const json_t *outputs);

/* Whether the request names one of the table's columns, or asks for a statistic. `dataset` may be NULL. */
gboolean calculate_is_about(const Dataset *dataset);
