/* The HTTP listener of `cadre serve`, and the triggers that live as long as it does. */
#pragma once

#include "board/board.h"

typedef struct Server Server;

/* reload.c. Text that changes whenever the files of the settings do, owned by the caller. */
char *settings_stamp(const char *workspace);

/* Listens where [serve] says. Where it names no port and the usual one is taken, it says so and serves
 * without listening. `stamp` is settings_stamp from when the board's config was read. `say` tells the person
 * at the terminal, from any thread. */
Server *server_start(Board *board, const char *stamp, void (*say)(const char *format, ...), GError **error);

/* Waits for the requests under way. */
void server_stop(Server *server);

/* The link that signs the owner in, owned by the caller. */
char *server_link(const Config *config, GError **error);
