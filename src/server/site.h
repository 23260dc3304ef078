/* What all requests share for as long as `cadre serve` runs. Safe from any thread. */
#pragma once

#include "board/board.h"
#include "board/flow/triggers.h"

#include <gio/gio.h>

typedef struct Events Events;     /* server/events.h */
typedef struct Accounts Accounts; /* server/access/accounts.h */

/* It owns all its members but the board. */
typedef struct {
    Board *board;
    const char *workspace;
    const Config *started_with; /* whose [serve] table holds until the next start */
    Triggers *triggers;
    Events *events;
    Accounts *accounts;
    GCancellable *stopping;
    void (*say)(const char *format, ...); /* tells the person at the terminal */

    GMutex lock;        /* guards what follows */
    GPtrArray *states;  /* see site_state */
    GPtrArray *errands; /* see site_spawn */
} Site;

Site *site_new(Board *board, const char *stamp, void (*say)(const char *format, ...));

/* `stopping` must have fired, and every request returned. Waits for the errands. */
void site_free(Site *site);

/* As board_request, but takes over `request` and gives it an "id" if it has none. It is given up when the
 * site stops. */
json_t *site_request(Site *site, json_t *request, GError **error);

/* What a resource keeps between requests. It is made on first use, and freed when the site has stopped. */
gpointer site_state(Site *site, gpointer (*make)(Site *site), GDestroyNotify free_state);

/* Runs work that outlasts a request on a thread of its own. It must return soon after site->stopping fires.
 * Takes over `data`. */
void site_spawn(Site *site, void (*work)(Site *site, json_t *data), json_t *data);

/* events.c. Tells the event streams of those who may see `scope`. Takes over `notice`, which has a "type". */
void site_publish(Site *site, const char *scope, json_t *notice);

/* reload.c. Takes up config.toml, team.md and private/keys now. With a mistake, the last good settings stay.
 */
gboolean site_reload(Site *site, GError **error);

/* From now on that happens whenever one of them changes. `stamp` is as in server/server.h. */
void site_watch_config(Site *site, const char *stamp);

/* Why the settings on disk are not in force, owned by the caller; NULL where they are. */
char *site_config_mistake(Site *site);
