#include "board/remote/roster.h"

#define BUCKET "cadre_workers"

enum {
    EXPIRY_SECONDS = 5 * ROSTER_RENEW_SECONDS,
    ENTRY_MS = 2000,
    MOST_ENTRIES = 10000,
};

/* Made anew each time, since the broker may have lost it. */
static kvStore *open_bucket(Broker *broker, GError **error)
{
    kvStore *bucket = NULL;
    kvConfig settings = {.Bucket = BUCKET, .TTL = EXPIRY_SECONDS * G_TIME_SPAN_SECOND * 1000};
    if (broker_is_up(broker, error))
        broker_ok(broker, libnats.js_CreateKeyValue(&bucket, broker->stream, &settings), error);
    return bucket;
}

gboolean roster_sign(Broker *broker, const json_t *entry, GError **error)
{
    g_autoptr(kvStore) bucket = open_bucket(broker, error);
    const char *id = json_text(entry, "id");
    g_autoptr(GBytes) sealed = packet_seal(&(Packet){.head = (json_t *)entry}, &broker->keys.common, id);
    return bucket && broker_ok(broker,
                               libnats.kvStore_Put(NULL, bucket, id, g_bytes_get_data(sealed, NULL),
                                                   (int)g_bytes_get_size(sealed)),
                               error);
}

void roster_leave(Broker *broker, const json_t *entry)
{
    g_autoptr(kvStore) bucket = open_bucket(broker, NULL);
    if (bucket)
        libnats.kvStore_Delete(bucket, json_text(entry, "id"));
}

static void add_entry(json_t *roster, kvEntry *entry, const Key *key)
{
    g_auto(Packet) opened = {0};
    if (!packet_open(libnats.kvEntry_Value(entry), (gsize)libnats.kvEntry_ValueLen(entry), key,
                     libnats.kvEntry_Key(entry), &opened)) {
        json_object_set_new(roster, "strangers", json_integer(json_int(roster, "strangers") + 1));
        return;
    }
    json_t *workers = json_object_get(roster, "workers");
    gsize place = 0;
    json_each (worker, workers)
        place += g_strcmp0(json_text(worker, "name"), json_text(opened.head, "name")) < 0;
    json_array_insert(workers, place, opened.head);
}

json_t *roster_read(Broker *broker, GError **error)
{
    g_autoptr(kvStore) bucket = open_bucket(broker, error);
    g_autoptr(kvWatcher) watcher = NULL;
    kvWatchOptions options = {.IgnoreDeletes = true};
    if (!bucket || !broker_ok(broker, libnats.kvStore_WatchAll(&watcher, bucket, &options), error))
        return NULL;
    g_autoptr(json_t) roster = json_pack("{s[] si}", "workers", "strangers", 0);
    for (int count = 0; count < MOST_ENTRIES; count++) {
        g_autoptr(kvEntry) entry = NULL;
        if (!broker_ok(broker, libnats.kvWatcher_Next(&entry, watcher, ENTRY_MS), error))
            return NULL;
        if (!entry)
            break;
        add_entry(roster, entry, &broker->keys.common);
    }
    return g_steal_pointer(&roster);
}
