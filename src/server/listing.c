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
