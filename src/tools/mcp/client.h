/* Requests to one MCP server, in whichever revision it speaks, from one thread at a time. It is started or
 * connected on first use, and again after it has gone away. */
#pragma once

#include "tools/mcp/link.h"

/* Set the first three members, which are borrowed, and leave the rest zero. */
typedef struct {
    const Config *config;
    const char *name;
    const json_t *settings;
    Link *link;
    gint64 last_id;
} Client;

/* The request's result, owned by the caller. `params` is borrowed. */
json_t *client_request(Client *client, const char *method, const json_t *params, Exchange *exchange,
                       GError **error);

/* Stops the server or ends the session. */
void client_disconnect(Client *client);
