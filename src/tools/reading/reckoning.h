/* Questions that compare, add up or subtract like figures, one from each of several files. */
#pragma once

#include "tools/reading/evidence.h"

/* The answer with the lines that it rests on, owned by the caller. NULL where the question is of no such
 * kind, or it is not beyond doubt which figures are meant. */
char *reckoning_answer(const Evidence *evidence, const char *question, Language language);
