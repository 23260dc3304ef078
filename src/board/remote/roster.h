/* Which workers are there: a JetStream bucket whose entries expire unless they are renewed. It is for people,
 * and for saying that no worker fits. Nothing is handed out by it.
 *
 * An entry is {"id", "name", "labels", "key", "slots", "busy"}. */
#pragma once

#include "board/remote/broker.h"

enum {
    ROSTER_RENEW_SECONDS = 2,
};

gboolean roster_sign(Broker *broker, const json_t *entry, GError **error);
void roster_leave(Broker *broker, const json_t *entry);

/* {"workers": [entries, by name], "strangers": how many others have another key}, owned by the caller. */
json_t *roster_read(Broker *broker, GError **error);
