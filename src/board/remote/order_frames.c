/* Who holds an order, and the frames that carry that holder's calls. */
#include "board/remote/order.h"

#include "base/error.h"
#include "board/remote/placement.h"

void hold_clear(Hold *hold)
{
    g_free(hold->holder);
    json_decref(hold->claim);
    packet_clear(&hold->answered);
    g_clear_pointer(&hold->call, g_byte_array_unref);
    g_bytes_unref(hold->answer);
    json_decref(hold->outbox);
    if (hold->shown)
        g_string_free(hold->shown, TRUE);
    *hold = (Hold){0};
}

void order_dismiss(Order *order, gboolean is_over)
{
    if (!order->hold.holder)
        return;
    g_auto(Packet) notice = {.head = json_pack("{sb}", "is_over", is_over)};
    broker_send(order->broker, order->hold.key, SUBJECT_STOP, order->hold.holder, &notice, NULL);
    json_set_text(order->former, order->hold.holder, json_text(order->hold.claim, "name"));
    hold_clear(&order->hold);
}

static gboolean is_latest(const Order *order, const json_t *claim)
{
    gint64 round = json_int(claim, "round");
    return round > order->claimed_round ||
           (round == order->claimed_round && json_int(claim, "delivery") > order->claimed_delivery);
}

/* Returns why not, or NULL once the frame's sender is the holder. */
static const char *admit(Order *order, const json_t *frame, const Key *key)
{
    json_t *claim = json_object_get(frame, "claim");
    if (!claim || !is_latest(order, claim))
        return REFUSED_LATE;
    if (json_object_get(order->failed, json_text_or_empty(claim, "id")) && order_has_candidate(order))
        return REFUSED_DECLINED;
    order_dismiss(order, FALSE);
    order->claimed_round = json_int(claim, "round");
    order->claimed_delivery = json_int(claim, "delivery");
    order->hold = (Hold){g_strdup(json_text(frame, "holder")), json_incref(claim), key,
                         .call = g_byte_array_new(), .shown = g_string_new(NULL)};
    return NULL;
}

static gboolean refuse(Order *order, const json_t *frame, const Key *key, const char *why, GError **error)
{
    const char *holder = json_text(frame, "holder");
    g_auto(Packet) refusal = {
        .head = json_pack("{sI ss}", "n", (json_int_t)json_int(frame, "n"), "refused", why)};
    broker_send(order->broker, key, SUBJECT_REPLY, holder, &refusal, NULL);
    g_autofree char *name = g_strdup(json_text(order->former, holder));
    json_object_del(order->former, holder);
    return !name || placement_note_late(order->job, name, error);
}

static gboolean fail_too_large(GError **error)
{
    return fail(error, CADRE_ERROR_FAILED, _("A message between machines may hold %d MiB at most."),
                MOST_PACKET_BYTES >> 20);
}

static gboolean serve_call(Order *order, GError **error)
{
    Hold *hold = &order->hold;
    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(hold->call);
    hold->call = g_byte_array_new();
    g_auto(Packet) call = {0};
    g_auto(Packet) answer = {.head = json_object()};
    packet_decode(bytes, &call);
    if (!order_serve(order, &call, &answer, error))
        return FALSE;
    hold->answer = packet_encode(&answer);
    return g_bytes_get_size(hold->answer) <= MOST_PACKET_BYTES || fail_too_large(error);
}

static Packet next_frame(Hold *hold, gsize room)
{
    g_autoptr(GBytes) all = g_steal_pointer(&hold->answer);
    gsize size = all ? g_bytes_get_size(all) : 0;
    if (size > room)
        hold->answer = g_bytes_new_from_bytes(all, room, size - room);
    return (Packet){json_pack("{sI sb}", "n", (json_int_t)hold->number, "more", size > room),
                    all ? g_bytes_new_from_bytes(all, 0, MIN(size, room)) : NULL};
}

static gboolean act_on(Order *order, const Packet *frame, GError **error)
{
    Hold *hold = &order->hold;
    gsize size;
    const guint8 *data = g_bytes_get_data(frame->body, &size);
    if (hold->call->len + size > MOST_PACKET_BYTES)
        return fail_too_large(error);
    if (size)
        g_byte_array_append(hold->call, data, (guint)size);
    if (!hold->answer && !json_flag(frame->head, "more") && !serve_call(order, error))
        return FALSE;
    hold->number++;
    packet_clear(&hold->answered);
    hold->answered = next_frame(hold, broker_room(order->broker));
    return TRUE;
}

gboolean order_take_frame(Order *order, const Packet *frame, const Key *key, GError **error)
{
    const char *holder = json_text(frame->head, "holder");
    if (!id_is_valid(holder, ID_DIGITS))
        return TRUE;
    gboolean is_holder = g_strcmp0(holder, order->hold.holder) == 0 && key == order->hold.key;
    if (json_flag(frame->head, "leaves")) {
        order->vain_takes -= is_holder && order->vain_takes;
        return TRUE;
    }
    const char *refusal = is_holder ? NULL : admit(order, frame->head, key);
    if (refusal)
        return refuse(order, frame->head, key, refusal, error);
    gint64 number = json_int(frame->head, "n");
    if (number == order->hold.number + 1 && !act_on(order, frame, error))
        return FALSE;
    if (number == order->hold.number && order->hold.answered.head)
        broker_send(order->broker, key, SUBJECT_REPLY, holder, &order->hold.answered, NULL);
    return TRUE;
}
