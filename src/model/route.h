/* What a Route comes to: the servers that may answer it, in what order, and with what settings. */
#pragma once

#include "model/server.h"

struct Models {
    const Config *_Atomic config;
    /* A model's name, to a GPtrArray that owns a Server for each of its URLs. It keeps the names of earlier
     * settings too, for the steps that began under those. */
    GHashTable *_Atomic pools;
    GSList *tables; /* owns each that `pools` has been */
};

/* The model that an alias stands for, or else `name` itself. Borrowed. */
const char *route_model(const Config *config, const char *name);

/* The servers of a model or an alias, borrowed. */
const GPtrArray *route_pool(const Models *models, const char *name, GError **error);

/* The servers of the route's model, then those of its fallbacks, without any that it may not use. The caller
 * owns the array, which is never empty, but not the servers. */
GPtrArray *route_servers(const Models *models, const Route *route, gboolean with_fallbacks, GError **error);

/* The user's temperature, top_p, max_tokens and thinking for this route on that server, where set. Owned by
 * the caller. */
json_t *route_sampling(const Route *route, const Server *server);

/* The same without the server's own. */
json_t *route_own_sampling(const Config *config, const Route *route);
