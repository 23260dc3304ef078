/* What a server says that its tools are, and Cadre's descriptors for them. */
#pragma once

#include "tools/mcp/client.h"
#include "tools/tool.h"

/* Owns its strings and its schema. */
typedef struct {
    Tool tool;
    char *own_name; /* as the server spells it */
    json_t *schema;
} ListedTool;

/* Every page of tools/list as one array, owned by the caller. Sets *ttl_ms to how long that holds. */
json_t *listing_fetch(Client *client, Exchange *exchange, gint64 *ttl_ms, GError **error);

/* ListedTool *, which the array owns, with the `run` and `data` of `pattern`. A tool that the protocol says
 * to reject is left out. */
GPtrArray *listing_tools(const Client *client, const json_t *listing, const Tool *pattern);
