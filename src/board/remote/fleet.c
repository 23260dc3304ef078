#include "board/remote/fleet_private.h"

#include "base/error.h"
#include "base/files.h"
#include "base/hash.h"
#include "board/remote/kit.h"
#include "board/remote/lane.h"
#include "board/remote/roster.h"

#include <sys/stat.h>

enum {
    MOST_HASHES = 200000,
};

Fleet *fleet_new(const Config *config)
{
    if (!json_object_get(config->settings, "queue"))
        return NULL;
    Fleet *fleet = g_new(Fleet, 1);
    *fleet =
        (Fleet){config, keys_allow_private(config), .memos = json_object(),
                .hashes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                .stubs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)stub_free)};
    g_mutex_init(&fleet->asking);
    g_mutex_init(&fleet->lock);
    return fleet;
}

void fleet_free(Fleet *fleet)
{
    g_clear_pointer(&fleet->broker, broker_free);
    g_clear_error(&fleet->trouble);
    json_decref(fleet->roster);
    json_decref(fleet->memos);
    g_hash_table_unref(fleet->hashes);
    g_hash_table_unref(fleet->stubs);
    g_mutex_clear(&fleet->asking);
    g_mutex_clear(&fleet->lock);
    g_free(fleet);
}

static gboolean may_ask_again(Fleet *fleet)
{
    if (fleet->asked_at && g_get_monotonic_time() - fleet->asked_at < G_TIME_SPAN_SECOND)
        return FALSE;
    g_clear_error(&fleet->trouble);
    return TRUE;
}

Broker *fleet_broker(Fleet *fleet, GError **error)
{
    Broker *broker = g_atomic_pointer_get(&fleet->broker);
    if (broker)
        return broker;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&fleet->asking);
    if (!fleet->broker && may_ask_again(fleet)) {
        g_atomic_pointer_set(&fleet->broker, broker_connect(fleet->config, &fleet->trouble));
        fleet->asked_at = fleet->broker ? 0 : g_get_monotonic_time();
    }
    if (!fleet->broker)
        g_propagate_error(error, g_error_copy(fleet->trouble));
    return fleet->broker;
}

json_t *fleet_roster(Fleet *fleet, GError **error)
{
    Broker *broker = fleet_broker(fleet, error);
    if (!broker)
        return NULL;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&fleet->asking);
    if (may_ask_again(fleet)) {
        json_decref(fleet->roster);
        fleet->roster = roster_read(broker, &fleet->trouble);
        fleet->asked_at = g_get_monotonic_time();
    }
    if (!fleet->roster)
        g_propagate_error(error, g_error_copy(fleet->trouble));
    return json_incref(fleet->roster);
}

static json_t *worker_view(const json_t *worker, const Keys *keys)
{
    json_t *labels = json_array();
    json_each (label, json_object_get(worker, "labels"))
        if (!g_strv_contains((const char *[]){LABEL_VERSION, LABEL_PRIVATE, NULL}, json_string_value(label)))
            json_array_append(labels, label);
    return json_pack("{ss so sb sI sI}", "name", json_text_or_empty(worker, "name"), "labels", labels,
                     "private", json_text_is(worker, "key", keys->private.id), "slots",
                     (json_int_t)json_int(worker, "slots"), "busy", (json_int_t)json_int(worker, "busy"));
}

json_t *fleet_view(Fleet *fleet)
{
    g_autoptr(GError) trouble = NULL;
    g_autoptr(json_t) roster = fleet_roster(fleet, &trouble);
    json_t *workers = json_array();
    json_each (worker, json_object_get(roster, "workers"))
        json_array_append_new(workers, worker_view(worker, &fleet->broker->keys));
    json_t *view =
        json_pack("{ss so sI}", "url", json_text(json_object_get(fleet->config->settings, "queue"), "url"),
                  "workers", workers, "strangers", (json_int_t)json_int(roster, "strangers"));
    json_set_text(view, "trouble", trouble ? trouble->message : NULL);
    return view;
}

json_t *fleet_recall(Fleet *fleet, const char *name)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&fleet->lock);
    const json_t *memo = json_object_get(fleet->memos, name);
    return json_int(memo, "until") > g_get_monotonic_time() ? json_incref(json_object_get(memo, "value"))
                                                            : NULL;
}

void fleet_remember(Fleet *fleet, const char *name, json_t *value, gint64 seconds)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&fleet->lock);
    json_int_t until = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;
    json_object_set_new(fleet->memos, name, json_pack("{sO sI}", "value", value, "until", until));
}

static char *known_hash(Fleet *fleet, const char *path, const char *stamp)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&fleet->lock);
    const char *known = g_hash_table_lookup(fleet->hashes, path);
    return known && g_str_has_prefix(known, stamp) ? g_strdup(known + strlen(stamp)) : NULL;
}

/* The time of the last change of any kind, which no program can set back. */
static char *hash_of(Fleet *fleet, const char *path, GError **error)
{
    struct stat status = {0};
    stat(path, &status);
    g_autofree char *stamp = g_strdup_printf("%jd %jd.%ld ", (intmax_t)status.st_size,
                                             (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    char *hash = known_hash(fleet, path, stamp);
    if (hash || !(hash = hash_file(path, error)))
        return hash;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&fleet->lock);
    if (g_hash_table_size(fleet->hashes) >= MOST_HASHES)
        g_hash_table_remove_all(fleet->hashes);
    g_hash_table_insert(fleet->hashes, g_strdup(path), g_strconcat(stamp, hash, NULL));
    return hash;
}

json_t *fleet_survey(Fleet *fleet, const char *folder, GError **error)
{
    g_autoptr(json_t) manifest = json_object();
    g_autoptr(GPtrArray) names = files_list(folder);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
        /* No step could name or read these here either. */
        if (!g_utf8_validate(names->pdata[i], -1, NULL) || access(path, R_OK) != 0)
            continue;
        g_autofree char *hash = hash_of(fleet, path, error);
        if (!hash)
            return NULL;
        json_set_text(manifest, names->pdata[i], hash);
    }
    return g_steal_pointer(&manifest);
}
