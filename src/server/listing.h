/* Lists from the catalog of tasks, as the caller may see them. */
#pragma once

#include "board/catalog/catalog.h"
#include "server/route.h"

/* As catalog_query, with may_see(scope) answered for the caller's account. `values` is borrowed, and is often
 * the exchange's query. */
json_t *listing_rows(const Exchange *exchange, const char *sql, const json_t *values, GError **error);
