/* Finds the rows that a word such as "cancelled" or "test" means, when no cell holds just that word. */
#pragma once

#include "tools/forms/predicates.h"

/* Sets the predicate's field, test and values, if the data shows one way only to tell those rows. */
gboolean state_read(const Dataset *dataset, const Mention *word, Predicate *predicate);
