/* Numbers, dates and limits of length among mentions. */
#pragma once

#include "tools/forms/mentions.h"

/* Makes a mention that is written in digits a CUE_NUMBER or a CUE_DATE. FALSE for any other. */
gboolean figures_read(Mention *mention);

/* Joins "两百", "March 2025" and "at most 200 words" into one mention each. A number that could be a year
 * stays a number, with the year in its span. */
void figures_join(Mentions *mentions);
