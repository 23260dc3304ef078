/* Totals of the workspace journal's model calls, in .cadre/usage.db. Each report first counts the entries
 * that are new, so its cost does not grow with the journal. The file is made again if it is missing or
 * damaged, or if the journal or the time zone is no longer the one that it was made from. Safe from any
 * thread. */
#pragma once

#include "base/json.h"

/* All members are borrowed. */
typedef struct {
    int days;            /* local ones, up to today */
    const char *measure; /* what ranks the rows: "tokens", "time" or "cost" */
    const char *split;   /* what divides a day: "role" or "model" */
} UsageQuery;

/* Returns {"from", "to": dates, "total", "days": [], "roles": [], "models": [], "tasks": [the greatest few]},
 * owned by the caller. Each has "calls", "prompt", "cached", "generated", "ms" and "cost". A row has a "name"
 * too, which is "" for calls that have none, and one of "days" has its "day". */
json_t *usage_report(const char *workspace, const UsageQuery *query, GError **error);
