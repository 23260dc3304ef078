/* Reads which rows an instruction keeps, drops or fills. */
#pragma once

#include "tools/forms/wording.h"

typedef enum {
    RULING_NONE, /* "East sales": nothing says what becomes of the rows */
    RULING_ONLY,
    RULING_KEEP, /* "keep", "including": these rows stay, and perhaps others too */
    RULING_DROP,
    RULING_FILL,
} Ruling;

typedef struct {
    Mention *first, *last;
    Mention *verb; /* what rules it; NULL for RULING_NONE */
    Ruling ruling;
    const Field *field; /* NULL only for blanks in no stated column */
    json_t *filter;     /* as in filters.h; RULING_DROP drops and any other keeps, unless it is negated */
} Condition;

/* An array of Condition, in the instruction's order, owned by the caller. Their mentions are used. */
GArray *conditions_read(Wording *wording);

/* Whether it only confirms that some rows count, as "including refunds" does. */
gboolean condition_is_reassurance(const Condition *condition);

/* Whether it only remarks on blank figures in brackets. No sum or average counts those anyway. */
gboolean condition_is_remark(const Condition *condition);

/* Adds the condition's filter to a list, joining values of one column into one filter. */
void condition_add_filter(const Condition *condition, json_t *filters);
