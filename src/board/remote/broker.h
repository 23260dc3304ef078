/* The connection to NATS, which comes back by itself after any outage. Safe from any thread. */
#pragma once

#include "board/remote/libnats.h"
#include "board/remote/packet.h"

/* Each is followed by an id. */
#define SUBJECT_CALL "cadre.call."   /* to the coordinator, about one order */
#define SUBJECT_REPLY "cadre.reply." /* its answers to one holder of that order */
#define SUBJECT_STOP "cadre.stop."   /* tells a holder to leave off: {"is_over": bool} */

/* Owns its connection. A process has one at most. */
typedef struct {
    const char *url; /* borrowed from the config */
    Keys keys;
    natsConnection *connection;
    jsCtx *stream;
} Broker;

/* CADRE_ERROR_INPUT means that trying again will not help. `config` must outlive the result. */
Broker *broker_connect(const Config *config, GError **error);
void broker_free(Broker *broker);

/* Fails during an outage, and with CADRE_ERROR_INPUT once the server has shut this machine out. */
gboolean broker_is_up(Broker *broker, GError **error);

/* libnats_ok for a call to JetStream, with a whole sentence as its error. */
gboolean broker_ok(const Broker *broker, natsStatus status, GError **error);

/* The most that one packet's body may hold on this server. */
gsize broker_room(Broker *broker);

/* The caller owns the subscription. */
natsSubscription *broker_listen(Broker *broker, const char *prefix, const char *id, GError **error);

/* Sends once, and says nothing if that fails. `reply_to`, which may be NULL, hears if nobody listens. */
void broker_send(Broker *broker, const Key *key, const char *prefix, const char *id, const Packet *packet,
                 const char *reply_to);

typedef enum {
    HEARD_NOTHING, /* in that time, or nothing that the keys open */
    HEARD_PACKET,
    HEARD_NOBODY, /* listened to what was sent */
} Heard;

/* Sets *opener, unless that is NULL, as broker_open returns it. */
Heard broker_hear(natsSubscription *subscription, const Keys *keys, gint64 ms, Packet *packet,
                  const Key **opener);

/* The one of `keys` that opens it; else NULL. */
const Key *broker_open(const natsMsg *message, const Keys *keys, Packet *packet);
