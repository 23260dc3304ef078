/* How a business system says that asynchronous work has ended. A step's address holds a keyed hash of its
 * task and name, so only the system that was given it can call. The first call counts. */
#pragma once

#include "board/ledger.h"

#define CALLBACK_PATH "/callbacks/"

/* Fails unless `cadre serve` is the host. The caller owns the result. */
char *callback_url(Ledger *ledger, const char *step, GError **error);

/* The signal that the call raises, with the reply as its event's "data". Work that is started again after the
 * system has said no has a new one. The caller holds the ledger's lock, and owns the result. */
char *callback_signal(const Step *step);

/* `path` is what follows CALLBACK_PATH. Records `body` durably. CADRE_ERROR_INPUT means a wrong address. */
gboolean callback_receive(Board *board, const char *path, const json_t *body, GError **error);

/* Where the listener is, by the settings, as SCHEME://HOST:PORT. The caller owns it. */
char *listener_address(const Config *config);
#define DEFAULT_PORT 8765
