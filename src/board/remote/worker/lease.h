/* One order in a worker's hands, from its ticket to the acknowledgement; see board/remote/order.h. All but
 * `fate` and `cancel` is for the one thread that does the work. */
#pragma once

#include "board/remote/worker/bench.h"
#include "tools/tool.h"

/* What becomes of the ticket. The first that is set stands. */
typedef enum {
    FATE_HELD,
    FATE_OVER,     /* done, or no longer wanted: it is acknowledged */
    FATE_LOST,     /* another has it, so it is left alone */
    FATE_RETURNED, /* for another to take */
} Fate;

/* Owns the members from `order` on. */
typedef struct {
    Port port; /* first, so that the port's functions can find their lease */
    Bench *bench;
    Keys keys; /* with only the one that it speaks under */
    natsMsg *ticket;
    gint64 ack_wait; /* microseconds */
    int fate;        /* atomic */
    gint64 number;   /* of the last frame */
    gint64 budget_ms;
    gint64 told_at; /* when progress was last passed on */
    gboolean has_written;
    char *order;
    char *holder;
    json_t *claim;
    GCancellable *cancel;
    natsSubscription *replies, *stops;
    json_t *events;
    char *outbox;       /* the working copy; NULL where the order has no files */
    json_t *manifest;   /* of that, as the coordinator has it */
    GPtrArray *staying; /* const Tool *, borrowed: those that the coordinator runs */
} Lease;

/* Does the order that the ticket names, and settles the ticket, which it borrows. */
void lease_run(Bench *bench, const json_t *lane, natsMsg *ticket);

/* Sets its fate, unless it has one, and stops its work. Safe from any thread. */
void lease_end(Lease *lease, Fate fate);

/* lease_call.c. Takes over `head`. `body` may be NULL. An error means that the lease has ended. */
gboolean lease_exchange(Lease *lease, json_t *head, GBytes *body, Packet *answer, GError **error);

/* The same with no bodies. The caller owns the answer. */
json_t *lease_call(Lease *lease, json_t *head, GError **error);

/* Says that the worker is being stopped, so that this is not taken for a crash. */
void lease_say_goodbye(Lease *lease);

/* lease_port.c. `desk` is as the coordinator described it. */
void lease_connect_port(Lease *lease, const json_t *desk);
void lease_show(const char *text, gsize from, gpointer port);

/* lease_files.c. Lays out what the answer to "take" describes. */
gboolean lease_mount(Lease *lease, const json_t *taken, Mounts *mounts, GError **error);

/* Brings the working copy up to the answer's "outbox", if it has one. */
gboolean lease_refresh(Lease *lease, const json_t *answer, GError **error);
gboolean lease_commit(Port *port, const json_t *result, GError **error);

/* chores.c. Returns the outcome, owned by the caller. */
json_t *chore_do(Lease *lease, const json_t *taken, GError **error);
