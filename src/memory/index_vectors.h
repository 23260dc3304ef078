/* Ranking by meaning. A passage's vector is kept by its text, so an edit to a file costs only the passages
 * that changed, and each takes a byte for each dimension. */
#pragma once

#include "memory/index.h"
#include "model/models.h"

/* All members are borrowed. */
typedef struct {
    Models *models;
    Route route;
    const Vectors *query; /* one vector, from the same model */
    gint64 deadline;      /* for embedding passages, in g_get_monotonic_time's terms */
} Meaning;

/* Embeds the passages that lack a vector, and returns the nearest as hits whose score is the cosine. The
 * caller owns them. CADRE_ERROR_TIMEOUT means that some are left; those that were done are kept. */
json_t *index_nearest(Index *index, const Meaning *meaning, gsize most, GError **error);
