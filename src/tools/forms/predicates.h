/* The tests on rows that an instruction spells out, before it is known what becomes of those rows. */
#pragma once

#include "tools/forms/wording.h"

typedef struct {
    Mention *first, *last; /* the mentions that spell it */
    const Field *field;    /* NULL: the words next to it name the columns, if any do */
    const char *test;      /* as in filters.h */
    json_t *values;        /* owned by the caller */
    gboolean negated;
} Predicate;

/* Reads the predicate that starts at `m`. It marks nothing as used. */
gboolean predicate_read(const Wording *wording, Mention *m, Predicate *predicate);
