/* One piece of a step that a worker does: a turn, a tool call, or a question about its model or tools. The
 * step's own thread posts a ticket, and then serves the worker's calls on the job's port until it is done.
 *
 * Whoever drew the ticket last holds the order, and any earlier holder is refused. A call is one or more
 * numbered frames, each of which is sent until it is answered, and acted on once:
 *
 *   worker       {"holder", "n", "more"?, "claim"?: {"round", "delivery", "id", "name"}}  and part of a call
 *   coordinator  {"n", "more"?, "refused"?: REFUSED_}                                  and part of its answer
 *
 * A worker that is being stopped sends {"holder", "leaves": true}, once.
 */
#pragma once

#include "board/job.h"
#include "board/remote/fleet_private.h"

#define REFUSED_LATE "late"         /* another has it now */
#define REFUSED_DECLINED "declined" /* this worker failed at it, and another may do better */

/* What is to be done. All members are borrowed. */
typedef struct {
    const json_t *work;     /* {"do", ...}; see board/remote/worker/chores.c */
    const json_t *needs;    /* labels */
    gboolean is_private;    /* so only a worker with that key can read it */
    const GPtrArray *tools; /* const Tool *: of a turn or a call, which alone may record; else NULL */
    gboolean needs_files;
    void (*show)(const char *text, gsize from, gpointer port);  /* may be NULL */
    void (*progress)(gsize read, gsize written, gpointer data); /* NULL: the port's */
    gpointer progress_data;
} Brief;

/* Waits for as long as it takes a worker to come, or until the job is cancelled. Returns what the worker
 * came to, owned by the caller: {"report"?, "waits"?} for a turn or a call. */
json_t *order_run(Job *job, const Brief *brief, GError **error);

/* The rest is for the order's own files. */

/* What lasts only while one worker holds the order. It owns its members. */
typedef struct {
    char *holder;
    json_t *claim;
    const Key *key;   /* that it speaks under, borrowed from the order */
    gint64 number;    /* of the last frame that was acted on */
    Packet answered;  /* the frame that answered it */
    GByteArray *call; /* as much as has come */
    GBytes *answer;   /* as much as is still to go */
    gsize events;     /* how many of the step's it has been sent */
    json_t *outbox;   /* the manifest of the working copy, as it was last told */
    GString *shown;
} Hold;

/* Owns the members from `id` on. */
typedef struct {
    Job *job;
    const Brief *brief;
    Fleet *fleet;
    Broker *broker; /* NULL until it has been reached */
    Keys keys;      /* those that a worker may speak under */
    gsize events_before;
    gsize events_when_taken;
    int vain_takes; /* in a row, each by a worker that was lost before it recorded anything */
    gint64 round;   /* counts the tickets that were lost */
    gboolean is_posted;
    gint64 claimed_round, claimed_delivery;
    char *id;
    json_t *lane;
    natsSubscription *calls;
    Hold hold;
    json_t *former;  /* each earlier holder, to its worker's name until its first late call */
    json_t *failed;  /* the set of workers whose own trouble stopped them */
    json_t *trees;   /* the manifests of the read-only mounts, by their hashes */
    json_t *sources; /* the hash of each file that the worker may ask for, to its path */
    char *unplaced;  /* what was last said of why no worker can take it; else NULL */
    json_t *outcome;
} Order;

/* order_frames.c. `key` opened the frame. An error ends the order. */
gboolean order_take_frame(Order *order, const Packet *frame, const Key *key, GError **error);

/* Tells the holder, if there is one, to leave off, and forgets it. */
void order_dismiss(Order *order, gboolean is_over);
void hold_clear(Hold *hold);

/* order_calls.c. Adds to answer->head, which is an object. */
typedef gboolean Serve(Order *order, const Packet *call, Packet *answer, GError **error);
Serve order_serve;

/* The call's "event" as it may be recorded, owned by the caller. Only what a turn or the gate writes is. */
json_t *order_event(const Order *order, const Packet *call, GError **error);

/* order_files.c */
Serve order_tell_mounts, order_tell_outbox, order_give_tree, order_give_piece, order_take_piece, order_commit;
char *order_draft(const Order *order);

/* order.c. Whether the roster has a worker that fits and has not failed at it. */
gboolean order_has_candidate(Order *order);

/* Says why no worker can take it, or with NULL that this is over, unless that was the last thing said. */
gboolean order_note_obstacle(Order *order, const char *why, GError **error);
