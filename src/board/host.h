/* One process at a time hosts a workspace: whichever holds the lock on its folder. The others send their
 * requests to it over a private socket, and take over if it exits. */
#pragma once

#include "board/board.h"

typedef struct Host Host;

/* Takes no lock yet. `config` must outlive the result. */
Host *host_new(const Config *config);

/* Pauses what others were waiting for, stops the engine and gives up the lock. */
void host_free(Host *host);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Host, host_free)

/* Waits until this process is the host, and marks the board as served. Fails where another process serves
 * already. `herald` gets what board/sweep.h has to tell, on any thread. The board is borrowed. */
Board *host_serve(Host *host, const Listener *listener, void (*herald)(const char *alert), GError **error);

/* As board_request, wherever the board is. Takes over `request`, and gives it its "id". Safe from any thread.
 * With no `listener`, it waits for the answer whatever happens. */
json_t *host_request(Host *host, json_t *request, const Listener *listener, GError **error);
