/* What the words of a request say to do about a fault. */
#pragma once

#include "tools/forms/faults.h"

typedef enum {
    REMEDY_KEEP = 1 << 0,
    REMEDY_DROP = 1 << 1,
    REMEDY_ZERO = 1 << 2,
    REMEDY_CLEAR = 1 << 3,
    REMEDY_POSITIVE = 1 << 4,
    REMEDY_WRITE = 1 << 5, /* a text, in place of a blank or of another text */
} Remedy;

/* Some parts in a row. `end` is one past the last. */
typedef struct {
    const Part *first, *end;
} Run;

#define parts_each(part, run) for (const Part *part = (run).first; part < (run).end; part++)
#define faults_each(fault, part)                                                                             \
    for (const Fault *fault = (Fault *)(part)->faults->data;                                                 \
         fault && fault < (Fault *)(part)->faults->data + (part)->faults->len; fault++)

gboolean run_says(Run run, const char *name);

/* The text that the part says to write, owned by the caller; else NULL. A placeholder that is there already
 * is none. */
char *part_filler(const Part *part);

/* Each pattern takes its words away, so that "do not delete" and "remove the minus" drop nothing. */
guint part_remedies(const Part *part);

/* The part's own remedy, else that of the parts which go on about it, else that of the list that it is in.
 * Sets *source to the part that gave it. */
guint run_remedy_for(Run run, const Part *own, const Part **source);

gboolean part_names_an_edge(const Part *part);

gboolean run_keeps_neither(Run run);

/* "Drop the earlier one" and "it replaces the earlier one" keep the last. The verdict may come a part later.
 * NULL if the run gives none, or both. */
const char *run_survivor(Run run);
