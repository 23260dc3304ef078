/* Reads what to compute from one phrase of an instruction: the mentions between two breaks. */
#pragma once

#include "tools/forms/wording.h"

/* The break that ends the phrase. A verb after the phrase's own content ends it too. */
Mention *phrase_end(Mention *first);

/* [{"function", "column"?}] for the phrase from `first`, owned by the caller; empty if it names none. In
 * "the total and average price" or "the average price and weight", neighbours lend what a phrase lacks. */
json_t *measures_read(Wording *wording, Mention *first);

/* What a bare "totals" means for this instruction and table. */
json_t *measures_implied(const Wording *wording);

/* Appends those of `added` that are not there yet. */
void measures_extend(json_t *measures, const json_t *added);

/* Puts first the measure that a summary should speak of: one that the request spells out. */
void measures_order(const Wording *wording, json_t *measures);

/* The main figure and the number of rows. The caller owns them. */
json_t *measures_usual(const Dataset *dataset);
