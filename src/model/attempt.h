/* One try at a chat request: its wait in the queue, its time limits, and what a failure calls for. */
#pragma once

#include "model/pool.h"

typedef enum {
    REMEDY_NONE,     /* the request or the caller is at fault */
    REMEDY_FALLBACK, /* this server will not do better soon */
    REMEDY_RETRY,    /* after a pause */
    REMEDY_RESHAPE,  /* at once, with what was added to the facts */
} Remedy;

/* Pointers are borrowed. The same Attempt is used for every try of a request on one server. */
typedef struct {
    Server *server;
    Pick pick;
    const Route *route;
    const Chat *chat;
    const json_t *sampling; /* see route_sampling */
    ServerFacts facts;
    gsize prompt_tokens;
    gsize estimate;  /* of the same, from its text alone */
    gint64 spent_ms; /* with the server, over all tries */

    /* After a failure. */
    Remedy remedy;
    gint64 retry_after;
    gboolean is_unreachable;
} Attempt;

/* A reply as models_chat gives it. */
json_t *attempt_chat(Attempt *attempt, GError **error);
