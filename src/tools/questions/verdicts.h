/* Conclusions that follow from a statistic, such as "normal" or "significant". A model would put the wrong
 * one beside the right number, so code applies the request's own rule. */
#pragma once

#include "tools/questions/inquiry.h"

/* Python that picks one of the blank's options, owned by the caller; NULL if no rule for that is known. */
char *verdict_expression(Inquiry *inquiry, const json_t *blank);
