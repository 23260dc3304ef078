/* Finds out what kind of server is behind a URL, and what its model can do. No user's text is sent. */
#pragma once

#include "model/server.h"

/* Starts the engine if need be. The server is asked once, and again after facts_forget. */
gboolean facts_of(Server *server, const Route *route, ServerFacts *facts, GError **error);

/* For a server that was down, and may come back with another model or window. */
void facts_forget(Server *server);
