/* What a call used, in one form whatever the server's, and what that costs at the user's prices:
 *   {"prompt", "cached", "generated", "cost"?, "estimated"?: true} */
#pragma once

#include "model/server.h"

/* From the server's own figures. The two estimates stand in for any that it left out. Owned by the caller. */
json_t *usage_read(const Server *server, const json_t *reported, gsize prompt, gsize generated);

/* Tells the route's meter. `ms` is 0 where a reply will account for the time. */
void usage_meter(const Server *server, const Route *route, const json_t *usage, gint64 ms);

gboolean usage_limits_money(const Config *config);
gboolean usage_has_prices(const Server *server);

/* Fails where a budget of money would overlook a cloud model, for want of its prices. */
gboolean usage_check_priced(const Server *server, GError **error);
