/* Writes the pandas for the usual statistics of a table, so that no model has to: averages and spread,
 * correlation, normality and outliers. The caller owns each result. */
#pragma once

#include "tools/questions/inquiry.h"

/* Whether the request asks for a statistic that the aggregate form lacks. */
gboolean statistics_are_asked(const char *request);

/* A blank (blanks.h) for each statistic that the question names, for a request that has none of its own. */
json_t *statistics_blanks(const Inquiry *inquiry);

/* Python that sets each blank's variable, or NULL where the request asks for more than that. *is_sure is
 * FALSE where it has a word that could not be placed. */
char *statistics_code(Inquiry *inquiry, const json_t *blanks, gboolean *is_sure);

/* Python for the statistic called `name`, as `label` and the question narrow it; NULL if they do not. */
char *statistics_expression(Inquiry *inquiry, const char *name, const char *label);
