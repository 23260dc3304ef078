/* Reads how one phrase of an instruction orders, cuts and compares the rows of its table. */
#pragma once

#include "tools/forms/wording.h"

/* Turns "highest" into a function where it asks for a cell, as in "the highest score by class". */
void ranking_read_extremes(Mention *first);

gboolean ranking_cuts(Mention *first);
gboolean ranking_sorts_only(Mention *first);

/* Sets the table's "order", "top", "extremes", "share" and "change". Returns whether the phrase ranks by a
 * measure, which must then be the table's first. */
gboolean ranking_read(Wording *wording, Mention *first, json_t *table);

/* "…and sales month on month" names its period only so. */
void ranking_add_compared_period(const Wording *wording, Mention *first, json_t *groups);
