/* Which of a route's servers is asked next. Each has a circuit breaker: after an outage it goes to the back
 * of the line, for longer each time, and is then given one try. Safe from any thread. */
#pragma once

#include "model/server.h"

/* One request's use of one server. */
typedef struct {
    Server *server;       /* borrowed */
    gboolean is_on_trial; /* its last request failed */
    gboolean has_twin;    /* another URL of the same model is up */
    gboolean has_relief;  /* some other server is */
} Pick;

/* Removes the best from `servers`, which is in the order of preference and not empty, and counts the request
 * against it until pool_release. Within a model, that is the one that has the earlier part of `messages` in
 * its cache, or else the least loaded. `messages` may be NULL. */
Pick pool_take(GPtrArray *servers, const json_t *messages);
void pool_release(Server *server);

/* `asked_seconds` is the server's Retry-After, or 0. */
void pool_note_outage(Server *server, gint64 asked_seconds);
void pool_note_answer(Server *server, const json_t *messages, gsize tokens, gsize estimate);

/* The last prompt of this conversation that the server answered; all zero if there was none. */
Answered pool_recall(const Server *server, const json_t *messages);
