/* What the coordinator's files share of the queue. */
#pragma once

#include "board/remote/broker.h"
#include "board/remote/fleet.h"

/* Owns all but the config. */
struct Fleet {
    const Config *config;
    gboolean allows_private;

    GMutex asking; /* guards the next four, and may be held while the broker is asked */
    Broker *broker;
    json_t *roster;
    GError *trouble; /* of the last try to connect or to read the roster */
    gint64 asked_at;

    GMutex lock;        /* guards the rest */
    json_t *memos;      /* see fleet_recall */
    GHashTable *hashes; /* a path, to its size, time and hash */
    GHashTable *stubs;  /* a tool's description, to its Stub *; steps may hold any of them */
};

/* Borrowed. While the broker is down, it is tried once a second however many ask. */
Broker *fleet_broker(Fleet *fleet, GError **error);

/* As roster_read, at most a second old. */
json_t *fleet_roster(Fleet *fleet, GError **error);

/* What is still remembered under that name; else NULL. */
json_t *fleet_recall(Fleet *fleet, const char *name);
void fleet_remember(Fleet *fleet, const char *name, json_t *value, gint64 seconds);

/* The manifest of a folder that steps only read. A file is hashed again only once it has changed. */
json_t *fleet_survey(Fleet *fleet, const char *folder, GError **error);
