#include "server/listing.h"

static gpointer make_catalog(Site *site)
{
    return catalog_new(site->board);
}

static gboolean may_see(const char *scope, gconstpointer account)
{
    return account_may(account, RIGHT_SEE, scope);
}

json_t *listing_rows(const Exchange *exchange, const char *sql, const json_t *values, GError **error)
{
    Catalog *catalog = site_state(exchange->site, make_catalog, (GDestroyNotify)catalog_free);
    return catalog_query(catalog, &(Sight){may_see, exchange->account}, sql, values, error);
}

json_t *listing_page(const Exchange *exchange, const char *name, const char *sql, const char *flag,
                     GError **error)
{
    json_t *rows = listing_rows(exchange, sql, exchange->query, error);
    json_each (row, flag ? rows : NULL)
        json_object_set_new(row, flag, json_boolean(json_int(row, flag)));
    gboolean has_more = json_array_remove(rows, (gsize)json_int(exchange->query, "limit")) == 0;
    return rows ? json_pack("{so sb}", name, rows, "more", has_more) : NULL;
}
