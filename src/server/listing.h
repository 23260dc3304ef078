/* Lists from the catalog of tasks, as the caller may see them. */
#pragma once

#include "board/catalog/catalog.h"
#include "server/route.h"

/* As catalog_query, with may_see(scope) answered for the caller's account. `values` is borrowed, and is often
 * the exchange's query. */
json_t *listing_rows(const Exchange *exchange, const char *sql, const json_t *values, GError **error);

/* {name: rows, "more"} for the exchange's query, whose "limit" the SQL must exceed by one. `flag`, which may
 * be NULL, is a column to give as true or false. */
json_t *listing_page(const Exchange *exchange, const char *name, const char *sql, const char *flag,
                     GError **error);
