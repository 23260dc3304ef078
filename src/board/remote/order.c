/* An order from its ticket to its end. Once a second it makes sure that the ticket is still there, so a
 * broker that loses everything loses no step. */
#include "board/remote/order.h"

#include "base/error.h"
#include "base/files.h"
#include "board/board_private.h"
#include "board/remote/lane.h"
#include "board/remote/placement.h"

enum {
    LISTEN_MS = 100,  /* between looks at the cancellable */
    LANE_SECONDS = 3, /* for which a lane is taken to be still there */
};

static gboolean has_fitting_worker(const Order *order, const json_t *roster, const json_t *but_for)
{
    json_each (worker, json_object_get(roster, "workers"))
        if (lane_fits(order->lane, worker) && !json_object_get(but_for, json_text_or_empty(worker, "id")))
            return TRUE;
    return FALSE;
}

gboolean order_has_candidate(Order *order)
{
    g_autoptr(json_t) roster = fleet_roster(order->fleet, NULL);
    return has_fitting_worker(order, roster, order->failed);
}

static const char *private_variable(const Order *order)
{
    return json_text(json_object_get(order->fleet->config->settings, "queue"), "private_key_env");
}

static gboolean reach_broker(Order *order, GError **error)
{
    if (order->calls)
        return broker_is_up(order->broker, error);
    if (!(order->broker = fleet_broker(order->fleet, error)))
        return FALSE;
    const json_t *settings = json_object_get(order->fleet->config->settings, "queue");
    const Keys *keys = &order->broker->keys;
    order->keys = order->brief->is_private ? keys_only_strongest(keys) : *keys;
    if (order->brief->is_private && !*keys->private.id)
        return fail(error, CADRE_ERROR_INPUT,
                    _("This step is private and needs a worker. Set %s here and on the workers that may take "
                      "private tasks."),
                    private_variable(order));
    order->id = order->id ?: id_new();
    order->lane = order->lane ?: lane_new(order->brief->needs, &order->keys, json_int(settings, "ack_wait"));
    order->calls = broker_listen(order->broker, SUBJECT_CALL, order->id, error);
    return order->calls && broker_is_up(order->broker, error);
}

static gboolean open_lane(Order *order, GError **error)
{
    g_autofree char *name = lane_name(order->lane);
    g_autoptr(json_t) is_open = fleet_recall(order->fleet, name);
    if (is_open)
        return TRUE;
    if (!lane_open(order->broker, order->lane, error))
        return FALSE;
    fleet_remember(order->fleet, name, json_true(), LANE_SECONDS);
    return TRUE;
}

/* A broker that lost its lanes may have the stream again, and so keep a ticket that nobody can draw. */
static gboolean keep_ticket(Order *order, GError **error)
{
    guint64 place = 0;
    if (!open_lane(order, error) ||
        (order->is_posted && !lane_find(order->broker, order->lane, order->id, &place, error)))
        return FALSE;
    if (place)
        return TRUE;
    order->round += order->is_posted;
    order->is_posted =
        lane_post(order->broker, order->lane, keys_weakest(&order->keys), order->id, order->round, error);
    return order->is_posted;
}

static gboolean check_workers(Order *order, GError **error)
{
    g_autoptr(json_t) roster = fleet_roster(order->fleet, error);
    if (!roster || has_fitting_worker(order, roster, NULL))
        return roster != NULL;
    json_each (worker, json_object_get(roster, "workers"))
        if (lane_finds_labels(order->lane, worker))
            return fail(error, CADRE_ERROR_FAILED,
                        _("The worker %s has a %s, and works only for a machine that has the same."),
                        json_text_or_empty(worker, "name"), private_variable(order));
    if (json_array_size(json_object_get(roster, "workers"))) {
        g_autofree char *needs = json_join(json_object_get(order->lane, "needs"), ", ");
        return fail(error, CADRE_ERROR_FAILED, _("It waits for one with all of these labels: %s."), needs);
    }
    if (json_int(roster, "strangers"))
        return fail(error, CADRE_ERROR_FAILED, _("Those that are connected have another key."));
    return fail(error, CADRE_ERROR_FAILED, _("None is connected. Start one with `cadre worker`."));
}

gboolean order_note_obstacle(Order *order, const char *why, GError **error)
{
    if (g_strcmp0(why, order->unplaced) == 0)
        return TRUE;
    Board *board = order->job->ledger->board;
    g_atomic_int_add(&board->stranded, (why != NULL) - (order->unplaced != NULL));
    board_size_pools(board);
    g_free(order->unplaced);
    order->unplaced = g_strdup(why);
    return placement_note_obstacle(order->job, json_text(order->hold.claim, "name"), why, error);
}

/* Only a mistake in the settings is an error. Anything else may pass, so the step says why it waits. */
static gboolean look_after(Order *order, gboolean is_first_look, GError **error)
{
    g_autoptr(GError) obstacle = NULL;
    if (reach_broker(order, &obstacle) && keep_ticket(order, &obstacle) && !is_first_look)
        check_workers(order, &obstacle);
    if (g_error_matches(obstacle, CADRE_ERROR, CADRE_ERROR_INPUT)) {
        g_propagate_error(error, g_steal_pointer(&obstacle));
        return FALSE;
    }
    Ledger *ledger = order->job->ledger;
    LEDGER_LOCKED(ledger);
    /* It is not stuck, and starting it again would not help. */
    if (obstacle)
        ledger->stirred_at = g_get_monotonic_time();
    return is_first_look || order_note_obstacle(order, obstacle ? obstacle->message : NULL, error);
}

static gboolean listen_once(Order *order, GError **error)
{
    g_auto(Packet) frame = {0};
    const Key *key = NULL;
    if (order->calls)
        broker_hear(order->calls, &order->keys, LISTEN_MS, &frame, &key);
    else
        g_usleep(LISTEN_MS * G_TIME_SPAN_MILLISECOND);
    return !key || order_take_frame(order, &frame, key, error);
}

static gboolean see_through(Order *order, GError **error)
{
    for (gint64 next_look = 0; !order->outcome;) {
        if (!not_cancelled(order->job->desk.cancel, error))
            return FALSE;
        if (g_get_monotonic_time() >= next_look) {
            if (!look_after(order, !next_look, error))
                return FALSE;
            next_look = g_get_monotonic_time() + G_TIME_SPAN_SECOND;
        }
        if (!listen_once(order, error))
            return FALSE;
    }
    return TRUE;
}

static void order_clear(Order *order)
{
    if (!order->outcome && order->calls) {
        order_dismiss(order, TRUE);
        lane_withdraw(order->broker, order->lane, order->id);
    }
    order_note_obstacle(order, NULL, NULL);
    g_autofree char *draft = order->id && order->brief->needs_files ? order_draft(order) : NULL;
    if (draft)
        files_remove(draft, NULL);
    g_clear_pointer(&order->calls, libnats.natsSubscription_Destroy);
    hold_clear(&order->hold);
    json_t *values[] = {order->lane,  order->former,  order->failed,
                        order->trees, order->sources, order->outcome};
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
        json_decref(values[i]);
    g_free(order->id);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Order, order_clear)

json_t *order_run(Job *job, const Brief *brief, GError **error)
{
    g_autoptr(json_t) events = job->port.events(&job->port);
    g_auto(Order) order = {job,
                           brief,
                           job->ledger->board->fleet,
                           .events_before = json_array_size(events),
                           .former = json_object(),
                           .failed = json_object(),
                           .trees = json_object(),
                           .sources = json_object()};
    return see_through(&order, error) ? json_incref(order.outcome) : NULL;
}
