/* Finds out what kind of server is behind a URL, and what its model can do. No user's text is sent. */
#pragma once

#include "model/server.h"

/* Starts the engine if need be. The server is asked once, and again after facts_forget. */
gboolean facts_of(Server *server, const Route *route, ServerFacts *facts, GError **error);

/* For a server that was down, and may come back with another model or window. */
void facts_forget(Server *server);

/* Code may do all of a small model's work, so its engine is not started just to ask about it. Sets only the
 * traits, from the model's file, and returns FALSE for any other server. */
gboolean facts_foresee(const Server *server, ServerFacts *facts);
