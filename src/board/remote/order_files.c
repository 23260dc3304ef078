/* An order's files. A worker is told their hashes, asks for those that it lacks, and can ask for no others.
 * What it writes is laid into the step's working copy here, and committed as a local call's files are. */
#include "board/remote/order.h"

#include "base/error.h"
#include "base/hash.h"
#include "board/remote/depot.h"
#include "journal/store.h"
#include "tools/folder/grant.h"

static void offer(Order *order, const char *folder, const json_t *manifest)
{
    const char *name;
    json_t *hash;
    json_object_foreach ((json_t *)manifest, name, hash) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        json_object_set_new(order->sources, json_string_value(hash), json_string_nocheck(path));
    }
}

static json_t *describe_mount(Order *order, const Mount *mount, GError **error)
{
    if (mount->writable)
        return json_pack("{ss}", "name", mount->name);
    json_t *manifest = fleet_survey(order->fleet, mount->folder, error);
    if (!manifest)
        return NULL;
    g_autofree char *text = json_to_text(manifest);
    g_autofree char *tree = hash_text(text);
    offer(order, mount->folder, manifest);
    json_object_set_new(order->trees, tree, manifest);
    return json_pack("{ss ss sb}", "name", mount->name, "tree", tree, "is_aside", mount->is_aside);
}

gboolean order_tell_mounts(Order *order, const Packet *call, Packet *answer, GError **error)
{
    const Desk *desk = &order->job->desk;
    json_t *mounts = json_array();
    json_object_set_new(answer->head, "mounts", mounts);
    for (guint i = 0; i < desk->mounts->len; i++)
        if (desk->mounts->pdata[i] != grant_mount(desk) &&
            json_array_append_new(mounts, describe_mount(order, desk->mounts->pdata[i], error)) != 0)
            return FALSE;
    return order_tell_outbox(order, call, answer, error);
}

gboolean order_tell_outbox(Order *order, G_GNUC_UNUSED const Packet *call, Packet *answer, GError **error)
{
    if (!order->brief->needs_files)
        return TRUE;
    json_t *manifest = manifest_of(order->job->folder, error);
    if (!manifest)
        return FALSE;
    if (!json_equal(manifest, order->hold.outbox))
        json_object_set(answer->head, "outbox", manifest);
    offer(order, order->job->folder, manifest);
    json_decref(order->hold.outbox);
    order->hold.outbox = manifest;
    return TRUE;
}

static gboolean fail_not_offered(GError **error)
{
    return fail(error, CADRE_ERROR_FAILED, _("A worker asked for a file that is no part of its step."));
}

gboolean order_give_tree(Order *order, const Packet *call, Packet *answer, GError **error)
{
    json_t *manifest = json_object_get(order->trees, json_text_or_empty(call->head, "hash"));
    return json_object_set(answer->head, "manifest", manifest) == 0 || fail_not_offered(error);
}

gboolean order_give_piece(Order *order, const Packet *call, Packet *answer, GError **error)
{
    const char *path = json_text(order->sources, json_text_or_empty(call->head, "hash"));
    if (!path)
        return fail_not_offered(error);
    return (answer->body = depot_read(path, json_int(call->head, "offset"), error)) != NULL;
}

char *order_draft(const Order *order)
{
    return g_strconcat(order->job->ledger->store, "/.", order->id, NULL);
}

gboolean order_take_piece(Order *order, const Packet *call, G_GNUC_UNUSED Packet *answer, GError **error)
{
    g_autofree char *draft = order_draft(order);
    if (!order->brief->needs_files)
        return fail_not_offered(error);
    return depot_write(draft, json_text(call->head, "hash"), json_int(call->head, "offset"), call->body,
                       error);
}

static json_t *missing_hashes(const char *store, const json_t *manifest)
{
    json_t *missing = json_object();
    const char *name;
    json_t *hash;
    json_object_foreach ((json_t *)manifest, name, hash)
        if (!depot_has(store, json_string_value(hash)))
            json_set_text(missing, json_string_value(hash), name);
    return missing;
}

/* Where files are missing, it answers {"missing": {hash: path}}, and is called again once they have come. */
gboolean order_commit(Order *order, const Packet *call, Packet *answer, GError **error)
{
    Job *job = order->job;
    json_t *manifest = order->brief->needs_files ? json_object_get(call->head, "outbox") : NULL;
    g_autoptr(json_t) event = order_event(order, call, error);
    if (!event || !depot_check(manifest, error))
        return FALSE;
    if (manifest && !json_equal(manifest, order->hold.outbox)) {
        g_autoptr(json_t) missing = missing_hashes(job->ledger->store, manifest);
        if (json_object_size(missing))
            return json_object_set(answer->head, "missing", missing) == 0;
        if (!store_checkout(job->ledger->store, manifest, job->folder, error))
            return FALSE;
        json_decref(order->hold.outbox);
        order->hold.outbox = json_incref(manifest);
    }
    return job->port.commit(&job->port, event, error) && order_tell_outbox(order, call, answer, error);
}
