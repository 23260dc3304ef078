/* Numbers written in digits, as they stand in running text. Signs are ignored. */
#pragma once

#include <glib.h>

typedef struct {
    const char *start;
    double value;      /* with any 万 or "million" applied */
    double step;       /* what one unit in its last digit is worth */
    const char *scale; /* that word, static; NULL without one */
    double factor;     /* what it multiplies by */
    gboolean is_percent;
    gboolean is_in_name; /* as in Q4 or task-001 */
} Numeral;

/* Finds the next one in `text` from *at, and moves *at past it. `joins_groups` reads "1,234" as one. */
gboolean numeral_next(const char *text, const char **at, gboolean joins_groups, Numeral *numeral);

/* Whether `text` gives `scale` as the unit of bare numbers, as in "利润(万元)" or "in millions". */
gboolean numeral_scale_is_unit(const char *text, const char *scale);
