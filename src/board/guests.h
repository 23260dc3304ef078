/* The host's socket. A guest sends one request, then gets {"notice"} or {} lines until {"answer"} or
 * {"error", "code"}. A guest that gets neither takes over as the host. */
#pragma once

#include "board/board.h"

typedef struct Guests Guests;

/* Serves each guest on a thread of its own. `board` must outlive the result. */
Guests *guests_new(Board *board, const char *socket, GError **error);

/* Ends the requests under way, and waits for their threads. */
void guests_free(Guests *guests);
