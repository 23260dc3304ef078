/* The work queue. JetStream gives each message to one consumer only, so there is a consumer, called a lane,
 * for each set of labels that steps need, and every worker pulls from all the lanes that it fits.
 *
 * A lane is {"needs": [labels], "keys": [the ids of those that a worker may speak under], "ack_wait":
 * seconds}, and is named by its hash. A message is only a ticket, {"order", "round"}: the work itself is
 * fetched from the coordinator, so a ticket that is lost, stale or doubled does no harm. */
#pragma once

#include "board/remote/broker.h"

/* The labels that Cadre gives by itself. */
#define LABEL_VERSION "cadre:" CADRE_VERSION
#define LABEL_PRIVATE "key:private"
#define LABEL_MODEL "model:"
#define LABEL_MCP "mcp:"

/* Says that there is a new lane, so that workers need not wait for their next look. */
#define SUBJECT_LANES "cadre.lanes"

/* The caller owns each result. */
json_t *lane_new(const json_t *needs, const Keys *keys, gint64 ack_wait);
char *lane_name(const json_t *lane);

/* Whether a worker with those {"labels", "key"} can take its steps, and whether it has the labels at least.
 */
gboolean lane_finds_labels(const json_t *lane, const json_t *worker);
gboolean lane_fits(const json_t *lane, const json_t *worker);

/* Makes the stream and the consumer, unless they are there. */
gboolean lane_open(Broker *broker, const json_t *lane, GError **error);

/* Every lane on the broker, by name. */
json_t *lanes_list(Broker *broker, GError **error);

/* Posting the same round again, because its answer was lost, adds nothing. */
gboolean lane_post(Broker *broker, const json_t *lane, const Key *key, const char *order, gint64 round,
                   GError **error);

/* Sets *place to where the order's ticket is in the stream, or to 0 if it is not there. */
gboolean lane_find(Broker *broker, const json_t *lane, const char *order, guint64 *place, GError **error);

/* Removes the ticket if the broker can be reached. Otherwise the worker that draws it does. */
void lane_withdraw(Broker *broker, const json_t *lane, const char *order);

natsSubscription *lane_join(Broker *broker, const json_t *lane, GError **error);

/* The next ticket; NULL if none came in that time. */
natsMsg *lane_pull(Broker *broker, natsSubscription *subscription, gint64 ms);
