#include "board/remote/worker/lease.h"

#include "base/error.h"
#include "base/files.h"
#include "base/secrets.h"

enum {
    LISTEN_MS = 100,
    ACKS_PER_WAIT = 4,
    RETURN_MS = 100, /* so that a ticket that comes straight back does not spin */
};

void lease_end(Lease *lease, Fate fate)
{
    g_atomic_int_compare_and_exchange(&lease->fate, FATE_HELD, fate);
    g_cancellable_cancel(lease->cancel);
}

/* Beside the work, which may be silent for an hour: tells JetStream that it goes on, and hears if it must
 * not. */
static gpointer keep(gpointer data)
{
    Lease *lease = data;
    for (gint64 acked_at = g_get_monotonic_time(); !g_cancellable_is_cancelled(lease->cancel);) {
        g_auto(Packet) stop = {0};
        if (broker_hear(lease->stops, &lease->keys, LISTEN_MS, &stop, NULL) == HEARD_PACKET)
            lease_end(lease, json_flag(stop.head, "is_over") ? FATE_OVER : FATE_LOST);
        if (g_atomic_int_get(&lease->bench->is_leaving))
            lease_end(lease, FATE_RETURNED);
        if (g_get_monotonic_time() - acked_at >= lease->ack_wait / ACKS_PER_WAIT &&
            broker_is_up(lease->bench->broker, NULL)) {
            libnats.natsMsg_InProgress(lease->ticket, NULL);
            acked_at = g_get_monotonic_time();
        }
    }
    return NULL;
}

static json_t *last_word(json_t *outcome, const GError *trouble)
{
    g_autoptr(json_t) call = json_pack("{ss sO*}", "do", "finish", "outcome", outcome);
    if (trouble) {
        json_set_text(call, "error", trouble->message);
        json_object_set_new(
            call, "code", json_integer(trouble->domain == CADRE_ERROR ? trouble->code : CADRE_ERROR_FAILED));
    }
    return secrets_mask(call);
}

static void tell(const Lease *lease, const json_t *work, const char *text)
{
    const char *task = json_text(json_object_get(work, "desk"), "task");
    if (task)
        lease->bench->console->say("%s/%s  %s\n", task, json_text_or_empty(work, "step"), text);
}

static void work_on(Lease *lease)
{
    g_autoptr(json_t) taken = lease_call(lease, json_pack("{ss}", "do", "take"), NULL);
    const json_t *work = json_object_get(taken, "work");
    if (!work)
        return;
    tell(lease, work, _("started"));
    g_autoptr(GError) trouble = NULL;
    g_autoptr(json_t) outcome = chore_do(lease, taken, &trouble);
    if (trouble && !g_cancellable_is_cancelled(lease->cancel))
        lease->bench->console->say("cadre: %s\n", trouble->message);
    g_autoptr(json_t) answer = lease_call(lease, last_word(outcome, trouble), NULL);
    if (json_flag(answer, "hand_back"))
        lease_end(lease, FATE_RETURNED);
    if (g_atomic_int_get(&lease->fate) == FATE_LOST)
        tell(lease, work, _("given to another worker, so nothing more of this one's counts"));
    else
        tell(lease, work,
             !answer || trouble            ? _("left off")
             : json_flag(outcome, "waits") ? _("waiting")
                                           : _("done"));
}

static gboolean read_ticket(Lease *lease)
{
    g_auto(Packet) ticket = {0};
    g_autoptr(jsMsgMetaData) delivery = NULL;
    if (!broker_open(lease->ticket, &lease->bench->broker->keys, &ticket) ||
        !id_is_valid(json_text(ticket.head, "order"), ID_DIGITS) ||
        libnats.natsMsg_GetMetaData(&delivery, lease->ticket) != NATS_OK)
        return FALSE;
    const json_t *entry = lease->bench->entry;
    lease->order = g_strdup(json_text(ticket.head, "order"));
    lease->claim = json_pack("{sI sI ss ss}", "round", (json_int_t)json_int(ticket.head, "round"), "delivery",
                             (json_int_t)delivery->NumDelivered, "id", json_text(entry, "id"), "name",
                             json_text(entry, "name"));
    lease->replies = broker_listen(lease->bench->broker, SUBJECT_REPLY, lease->holder, NULL);
    lease->stops = broker_listen(lease->bench->broker, SUBJECT_STOP, lease->holder, NULL);
    return lease->replies && lease->stops;
}

static void lease_clear(Lease *lease)
{
    if (lease->outbox)
        files_remove(lease->outbox, NULL);
    g_free(lease->outbox);
    g_free(lease->order);
    g_free(lease->holder);
    json_decref(lease->claim);
    json_decref(lease->events);
    json_decref(lease->manifest);
    g_object_unref(lease->cancel);
    libnats.natsSubscription_Destroy(lease->replies);
    libnats.natsSubscription_Destroy(lease->stops);
    g_ptr_array_unref(lease->staying);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lease, lease_clear)

void lease_run(Bench *bench, const json_t *lane, natsMsg *ticket)
{
    g_auto(Lease) lease = {
        .bench = bench,
        .keys = keys_only_strongest(&bench->broker->keys),
        .ticket = ticket,
        .ack_wait = CLAMP(json_int(lane, "ack_wait"), 1, G_MAXINT32) * G_TIME_SPAN_SECOND,
        .holder = id_new(),
        .cancel = g_cancellable_new(),
        .events = json_array(),
        .staying = g_ptr_array_new(),
    };
    GThread *keeper = read_ticket(&lease) ? g_thread_new("keeper", keep, &lease) : NULL;
    if (keeper)
        work_on(&lease);
    lease_end(&lease, FATE_OVER);
    if (keeper) {
        libnats.natsSubscription_Unsubscribe(lease.stops);
        g_thread_join(keeper);
    }
    if (lease.fate == FATE_RETURNED && g_atomic_int_get(&bench->is_leaving))
        lease_say_goodbye(&lease);
    if (lease.fate == FATE_OVER)
        libnats.natsMsg_Ack(ticket, NULL);
    else if (lease.fate == FATE_RETURNED)
        libnats.natsMsg_NakWithDelay(ticket, RETURN_MS, NULL);
}
