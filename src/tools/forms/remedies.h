/* What a request says to do about the faults that its table really has: blanks, placeholders, negative
 * figures, repeats and stray values. Starting from the data leaves only a few remedies to choose between, so
 * this reads far freer wording than rules.h, which reads the rest. */
#pragma once

#include "tools/forms/dataset.h"

/* The caller owns the result:
 *   "form"      as in scrub.h
 *   "rest"      `text` without what the form carries out
 *   "cleaning"  the stretches of `text` that are about faults or spellings, carried out or not
 *   "other"     `text` without those
 *   "mends"     whether the form does more than settle spellings
 *   "general"   whether cleaning at large is asked for */
json_t *remedies_read(const Dataset *dataset, const char *text);

/* Call it once the rest has been read into the form too. Where the rest orders a change to a faulty column
 * and the form makes none, why it does not fit, owned by the caller; else NULL. */
char *remedies_unmet(const Dataset *dataset, const json_t *remedies);
