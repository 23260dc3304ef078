/* A call to the coordinator, as frames that are each sent until they are answered. Giving up is always safe:
 * a coordinator that still wants the order posts it again. */
#include "board/remote/worker/lease.h"

#include "base/error.h"
#include "board/remote/order.h"

enum {
    LISTEN_MS = 100,
    FIRST_RESEND_MS = 500,
    LAST_RESEND_MS = 4000,
    ABSENCE_MS = 3000,  /* after the broker restarts, the coordinator may take this long to be back */
    SILENCE_WAITS = 10, /* of ack_wait, with no word at all */
};

static gint64 now_ms(void)
{
    return g_get_monotonic_time() / 1000;
}

static void send_frame(Lease *lease, const Packet *frame)
{
    g_autofree char *reply_to = g_strconcat(SUBJECT_REPLY, lease->holder, NULL);
    broker_send(lease->bench->broker, keys_strongest(&lease->keys), SUBJECT_CALL, lease->order, frame,
                reply_to);
}

void lease_say_goodbye(Lease *lease)
{
    g_auto(Packet) frame = {.head = json_pack("{ss sb}", "holder", lease->holder, "leaves", TRUE)};
    send_frame(lease, &frame);
}

/* Returns whether the frame was answered in that time. *absent_since is when nobody was first found there. */
static gboolean await_answer(Lease *lease, gint64 ms, Packet *answer, gint64 *absent_since)
{
    for (gint64 until = now_ms() + ms; now_ms() < until && !g_cancellable_is_cancelled(lease->cancel);) {
        packet_clear(answer);
        Heard heard = broker_hear(lease->replies, &lease->keys, LISTEN_MS, answer, NULL);
        if (heard == HEARD_PACKET && json_int(answer->head, "n") == lease->number)
            return TRUE;
        if (heard != HEARD_NOBODY)
            continue;
        *absent_since = *absent_since ?: now_ms();
        if (lease->number == 1 || now_ms() - *absent_since >= ABSENCE_MS)
            lease_end(lease, FATE_OVER);
    }
    return FALSE;
}

static gboolean exchange_frames(Lease *lease, GBytes *part, gboolean has_more, Packet *answer, GError **error)
{
    lease->number++;
    g_autoptr(json_t) head =
        json_pack("{ss sI sb sO*}", "holder", lease->holder, "n", (json_int_t)lease->number, "more", has_more,
                  "claim", lease->number == 1 ? lease->claim : NULL);
    gint64 give_up = g_get_monotonic_time() + SILENCE_WAITS * MAX(lease->ack_wait, 10 * G_TIME_SPAN_SECOND);
    gint64 absent_since = 0;
    for (gint64 ms = FIRST_RESEND_MS; !g_cancellable_is_cancelled(lease->cancel);
         ms = MIN(2 * ms, LAST_RESEND_MS)) {
        send_frame(lease, &(Packet){head, part});
        if (await_answer(lease, ms, answer, &absent_since))
            break;
        if (g_get_monotonic_time() > give_up)
            lease_end(lease, FATE_RETURNED);
    }
    if (json_text(answer->head, "refused"))
        lease_end(lease, json_text_is(answer->head, "refused", REFUSED_LATE) ? FATE_LOST : FATE_RETURNED);
    return not_cancelled(lease->cancel, error);
}

static GBytes *exchange(Lease *lease, GBytes *call, GError **error)
{
    g_autoptr(GByteArray) answer = g_byte_array_new();
    gsize size = g_bytes_get_size(call), sent = 0;
    for (gboolean has_more = TRUE; has_more;) {
        gsize length = MIN(size - sent, broker_room(lease->bench->broker));
        g_autoptr(GBytes) part = g_bytes_new_from_bytes(call, sent, length);
        g_auto(Packet) frame = {0};
        sent += length;
        if (!exchange_frames(lease, part, sent < size, &frame, error))
            return NULL;
        if (g_bytes_get_size(frame.body))
            g_byte_array_append(answer, g_bytes_get_data(frame.body, NULL),
                                (guint)g_bytes_get_size(frame.body));
        has_more = (sent < size || json_flag(frame.head, "more")) && answer->len <= MOST_PACKET_BYTES;
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&answer));
}

gboolean lease_exchange(Lease *lease, json_t *head, GBytes *body, Packet *answer, GError **error)
{
    g_autoptr(json_t) owned = head;
    g_autoptr(GBytes) call = packet_encode(&(Packet){head, body});
    g_autoptr(GBytes) bytes = exchange(lease, call, error);
    if (!bytes)
        return FALSE;
    if (!packet_decode(bytes, answer)) {
        lease_end(lease, FATE_RETURNED);
        return not_cancelled(lease->cancel, error);
    }
    json_array_extend(lease->events, json_object_get(answer->head, "events"));
    if (json_object_get(answer->head, "budget_ms"))
        lease->budget_ms = json_int(answer->head, "budget_ms");
    return TRUE;
}

json_t *lease_call(Lease *lease, json_t *head, GError **error)
{
    g_auto(Packet) answer = {0};
    return lease_exchange(lease, head, NULL, &answer, error) ? g_steal_pointer(&answer.head) : NULL;
}
