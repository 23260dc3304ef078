/* A worker's files. store/ holds each by its content, so it is fetched once whichever step or task needs it.
 * trees/ holds each read-only mount as links into the store, and steps/ the working copies. */
#include "board/remote/worker/lease.h"

#include "base/error.h"
#include "base/files.h"
#include "base/secrets.h"
#include "board/remote/depot.h"
#include "journal/store.h"
#include "tools/gate.h"

#include <glib/gstdio.h>

static char *store_of(const Lease *lease)
{
    return g_build_filename(lease->bench->folder, "store", NULL);
}

/* Steps that start together mostly need the same files, so one fetches each while the others wait. */
static gboolean download(Lease *lease, const char *store, const char *hash, GError **error)
{
    static GMutex fetching[256];
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&fetching[g_str_hash(hash) % G_N_ELEMENTS(fetching)]);
    g_autofree char *draft = g_strconcat(store, "/.", hash, NULL);
    for (json_int_t offset = 0; !depot_has(store, hash); offset += PIECE_BYTES) {
        g_auto(Packet) piece = {0};
        json_t *call = json_pack("{ss ss sI}", "do", "download", "hash", hash, "offset", offset);
        if (!lease_exchange(lease, call, NULL, &piece, error) ||
            !depot_write(draft, hash, offset, piece.body, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean download_all(Lease *lease, const char *store, const json_t *manifest, GError **error)
{
    if (!depot_check(manifest, error))
        return FALSE;
    const char *name;
    json_t *hash;
    json_object_foreach ((json_t *)manifest, name, hash)
        if (!download(lease, store, json_string_value(hash), error))
            return FALSE;
    return TRUE;
}

static gboolean link_all(const char *store, const json_t *manifest, const char *folder, GError **error)
{
    const char *name;
    json_t *hash;
    json_object_foreach ((json_t *)manifest, name, hash) {
        g_autofree char *stored = store_path(store, json_string_value(hash));
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *parent = g_path_get_dirname(path);
        if (!files_make_folder(parent, 0777, error) ||
            (link(stored, path) != 0 && !files_copy(stored, path, error)))
            return FALSE;
    }
    return files_make_folder(folder, 0777, error);
}

/* It takes its name only once it is whole. Another step may get there first, with the same files. */
static gboolean grow_tree(Lease *lease, const char *hash, const char *folder, GError **error)
{
    g_autoptr(json_t) answer = lease_call(lease, json_pack("{ss ss}", "do", "tree", "hash", hash), error);
    const json_t *manifest = json_object_get(answer, "manifest");
    g_autofree char *store = store_of(lease);
    g_autofree char *draft = g_strconcat(lease->bench->folder, "/trees/.", lease->holder, NULL);
    gboolean is_grown = answer && download_all(lease, store, manifest, error) &&
                        link_all(store, manifest, draft, error) &&
                        (g_rename(draft, folder) == 0 || g_file_test(folder, G_FILE_TEST_IS_DIR) ||
                         fail_errno(error, folder));
    files_remove(draft, NULL);
    return is_grown;
}

static gboolean mount_tree(Lease *lease, const json_t *mount, Mounts *mounts, GError **error)
{
    const char *hash = json_text(mount, "tree");
    g_autoptr(json_t) named = json_pack("{ss}", json_text_or_empty(mount, "name"), hash);
    g_autofree char *folder = g_build_filename(lease->bench->folder, "trees", hash, NULL);
    if (!depot_check(named, error) || (g_utime(folder, NULL) != 0 && !grow_tree(lease, hash, folder, error)))
        return FALSE;
    if (json_flag(mount, "is_aside"))
        mounts_add_aside(mounts, json_text(mount, "name"), folder, FALSE);
    else
        mounts_add(mounts, json_text(mount, "name"), folder, FALSE);
    return TRUE;
}

gboolean lease_mount(Lease *lease, const json_t *taken, Mounts *mounts, GError **error)
{
    if (json_object_get(taken, "outbox"))
        lease->outbox = g_build_filename(lease->bench->folder, "steps", lease->holder, NULL);
    json_each (mount, json_object_get(taken, "mounts")) {
        if (!json_text(mount, "tree"))
            mounts_add(mounts, "outbox", lease->outbox, TRUE);
        else if (!mount_tree(lease, mount, mounts, error))
            return FALSE;
    }
    return lease_refresh(lease, taken, error);
}

static void set_manifest(Lease *lease, json_t *manifest)
{
    json_decref(lease->manifest);
    lease->manifest = json_incref(manifest);
}

gboolean lease_refresh(Lease *lease, const json_t *answer, GError **error)
{
    json_t *manifest = json_object_get(answer, "outbox");
    if (!manifest)
        return TRUE;
    g_autofree char *store = store_of(lease);
    set_manifest(lease, manifest);
    return download_all(lease, store, manifest, error) &&
           store_checkout(store, manifest, lease->outbox, error);
}

static gboolean upload(Lease *lease, const char *hash, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(lease->outbox, name, NULL);
    for (json_int_t offset = 0;; offset += PIECE_BYTES) {
        g_autoptr(GBytes) piece = depot_read(path, offset, error);
        g_auto(Packet) answer = {0};
        if (!piece ||
            !lease_exchange(lease, json_pack("{ss ss sI}", "do", "upload", "hash", hash, "offset", offset),
                            piece, &answer, error))
            return FALSE;
        if (g_bytes_get_size(piece) < PIECE_BYTES)
            return TRUE;
    }
}

/* Returns the answer to the commit that went through. */
static json_t *commit_files(Lease *lease, const json_t *result, json_t *present, GError **error)
{
    g_autoptr(json_t) call =
        json_pack("{ss so sO*}", "do", "commit", "event", secrets_mask(result), "outbox", present);
    g_autoptr(json_t) answer = lease_call(lease, json_incref(call), error);
    if (!json_object_get(answer, "missing"))
        return g_steal_pointer(&answer);
    const char *hash;
    json_t *name;
    json_object_foreach (json_object_get(answer, "missing"), hash, name)
        if (json_text_is(present, json_string_value(name), hash) &&
            !upload(lease, hash, json_string_value(name), error))
            return NULL;
    return lease_call(lease, json_incref(call), error);
}

/* As on the coordinator, files that cannot be kept are a failure that goes back to the model. */
static gboolean roll_back(Lease *lease, const json_t *result, const char *why, GError **error)
{
    g_autoptr(json_t) failure = json_copy((json_t *)result);
    g_autofree char *store = store_of(lease);
    json_set_text(failure, "status", RESULT_FAILED);
    json_set_text(failure, "text", why);
    json_object_del(failure, "report");
    return lease->port.record(&lease->port, failure, error) &&
           store_checkout(store, lease->manifest, lease->outbox, error);
}

gboolean lease_commit(Port *port, const json_t *result, GError **error)
{
    Lease *lease = (Lease *)port;
    g_autoptr(GError) refusal = NULL;
    g_autoptr(json_t) present = lease->outbox ? manifest_of(lease->outbox, &refusal) : NULL;
    if (refusal)
        return roll_back(lease, result, refusal->message, error);
    g_autoptr(json_t) changes = manifest_changes(lease->manifest, present);
    g_autofree char *store = store_of(lease);
    if (!store_keep(store, lease->outbox, changes, error))
        return FALSE;
    set_manifest(lease, present);
    g_autoptr(json_t) answer = commit_files(lease, result, present, error);
    return answer && lease_refresh(lease, answer, error);
}
