/* The triggers that Cadre looks for itself: a time, and a file in a folder. */
#pragma once

#include "board/flow/instance.h"

/* A template under `cadre serve`. Owns all but the Flow. */
typedef struct {
    const Flow *flow; /* NULL until it has been read without a mistake */
    json_t *sources;  /* each file that it was read from, to its identity then */
    char *trouble;    /* what was last told of it */
    gint64 next;      /* when its schedule is due; 0: not worked out yet */
    gint64 served;    /* when that was worked out */
    json_t *seen;     /* each file in its folder, to its identity at the last look */
    json_t *taken;    /* the same, when it started an instance */
} Watched;

/* Starts an instance for whatever is due. */
gboolean arrivals_take(Board *board, Watched *watched, GError **error);
