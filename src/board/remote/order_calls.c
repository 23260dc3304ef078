/* What a worker may ask of the coordinator: the functions of tools/port.h, on the step's own port. Each
 * answer also brings it the step's new events and the time that is left. */
#include "board/remote/order.h"

#include "base/error.h"
#include "base/secrets.h"
#include "board/remote/kit.h"
#include "board/remote/placement.h"
#include "tools/gate.h"

enum {
    MOST_VAIN_TAKES = 4,
};

static const char *worker_name(const Order *order)
{
    return json_text_or_empty(order->hold.claim, "name");
}

static gboolean fail_unknown(const Order *order, GError **error)
{
    return fail(error, CADRE_ERROR_FAILED, _("The worker %s asked for something that no worker may."),
                worker_name(order));
}

/* The last holder may have died between its last event and saying so. Another must not go on past a
 * question, or make a step's one call a second time. */
static json_t *outcome_so_far(const Order *order)
{
    const Step *step = order->job->step;
    LEDGER_LOCKED(order->job->ledger);
    gboolean is_call = json_text_is(order->brief->work, "do", "call");
    for (gsize i = order->events_before; is_call && i < json_array_size(step->events); i++)
        if (json_text_is(json_array_get(step->events, i), "type", "result"))
            return json_object();
    return step->state == STEP_RUNNING ? NULL : json_pack("{sb}", "waits", TRUE);
}

/* A step that runs a machine out of memory would otherwise bring down one worker after another, for ever. */
static gboolean count_take(Order *order, GError **error)
{
    g_autoptr(json_t) events = order->job->port.events(&order->job->port);
    if (json_array_size(events) > order->events_when_taken)
        order->vain_takes = 0;
    order->events_when_taken = json_array_size(events);
    return order->vain_takes++ < MOST_VAIN_TAKES ||
           fail(error, CADRE_ERROR_FAILED,
                _("%d times in a row, a worker took step %s and was lost before it got any further. See what "
                  "the workers printed, and run the task again."),
                MOST_VAIN_TAKES, order->job->step->id);
}

static gboolean take(Order *order, const Packet *call, Packet *answer, GError **error)
{
    if (order->brief->tools && (order->outcome = outcome_so_far(order)))
        return TRUE;
    json_object_set_new(answer->head, "work", secrets_mask(order->brief->work));
    return count_take(order, error) && order_note_obstacle(order, NULL, error) &&
           (!order->brief->tools || placement_note_worker(order->job, worker_name(order), error)) &&
           (!order->brief->needs_files || order_tell_mounts(order, call, answer, error));
}

/* One worker's broken model must not stop a task that another could do. */
static gboolean finish(Order *order, const Packet *call, Packet *answer, GError **error)
{
    const char *trouble = json_text(call->head, "error");
    if (!trouble)
        return (order->outcome = json_incref(json_object_get(call->head, "outcome"))) ||
               fail_unknown(order, error);
    order->vain_takes = 0;
    json_object_set(order->failed, json_text_or_empty(order->hold.claim, "id"), json_true());
    if (order_has_candidate(order))
        return json_object_set(answer->head, "hand_back", json_true()) == 0;
    return fail(error, (CadreError)json_int(call->head, "code"), _("On the worker %s: %s"),
                worker_name(order), trouble);
}

json_t *order_event(const Order *order, const Packet *call, GError **error)
{
    static const char *const of_a_turn[] = {"prompt", "reply",      "notice",      "compacted", "spent",
                                            "call",   "call_waits", "call_unsure", "result",    NULL};
    static const char *const ours[] = {"seq",   "time",      "step",  "attempt", "role",
                                       "files", "refreshed", "posts", "signal"};
    json_t *sent = json_object_get(call->head, "event");
    if (!g_strv_contains(of_a_turn, json_text_or_empty(sent, "type"))) {
        fail_unknown(order, error);
        return NULL;
    }
    json_t *event = json_copy(sent);
    for (gsize i = 0; i < G_N_ELEMENTS(ours); i++)
        json_object_del(event, ours[i]);
    json_set_text(event, "on", worker_name(order));
    return event;
}

static gboolean record(Order *order, const Packet *call, G_GNUC_UNUSED Packet *answer, GError **error)
{
    g_autoptr(json_t) event = order_event(order, call, error);
    return event && order->job->port.record(&order->job->port, event, error);
}

static gboolean make_durable(Order *order, G_GNUC_UNUSED const Packet *call, G_GNUC_UNUSED Packet *answer,
                             GError **error)
{
    return order->job->port.sync(&order->job->port, error);
}

static gboolean put(Order *order, const Packet *call, Packet *answer, GError **error)
{
    const json_t *sent = json_object_get(call->head, "question");
    g_autoptr(json_t) question =
        json_pack("{ss ss ss ss* sO*}", "key", json_text_or_empty(sent, "key"), "kind",
                  json_text_is(sent, "kind", QUESTION_CODE) ? QUESTION_CODE : QUESTION_ACTION, "text",
                  json_text_or_empty(sent, "text"), "tool", json_text(sent, "tool"), "arguments",
                  json_object_get(sent, "arguments"));
    json_t *decision = NULL;
    gboolean was_put = order->job->port.put(&order->job->port, question, &decision, error);
    json_object_set_new(answer->head, "decision", decision);
    return was_put;
}

static gboolean vet(Order *order, const Packet *call, Packet *answer, GError **error)
{
    Port *port = &order->job->port;
    json_t *decision = NULL;
    gboolean was_vetted = port->vet
                              ? port->vet(port, json_object_get(call->head, "question"), &decision, error)
                              : fail_unknown(order, error);
    json_object_set_new(answer->head, "decision", decision);
    return was_vetted;
}

/* Masked values go only to a tool that the worker itself runs. */
static gboolean restore(Order *order, const Packet *call, Packet *answer, GError **error)
{
    Port *port = &order->job->port;
    const Tool *tool = tool_among(order->brief->tools, json_text(call->head, "tool"));
    json_t *arguments = json_object_get(call->head, "arguments");
    if (!arguments || !port->restore)
        return fail_unknown(order, error);
    g_autoptr(GError) refusal = NULL;
    json_object_set_new(answer->head, "arguments",
                        tool && placement_is_away(order->job, tool)
                            ? port->restore(port, tool, arguments, &refusal)
                            : json_incref(arguments));
    json_set_text(answer->head, "refusal", refusal ? refusal->message : NULL);
    return TRUE;
}

static gboolean afford(Order *order, G_GNUC_UNUSED const Packet *call, Packet *answer, GError **error)
{
    gboolean waits = FALSE;
    return order->job->port.afford(&order->job->port, &waits, error) &&
           json_object_set_new(answer->head, "waits", json_boolean(waits)) == 0;
}

static gboolean run_here(Order *order, const Packet *call, Packet *answer, GError **error)
{
    Job *job = order->job;
    gboolean waits = FALSE;
    return gate_call(&(Gate){&job->port, &job->desk, order->brief->tools},
                     json_text_or_empty(call->head, "key"), json_text_or_empty(call->head, "name"),
                     json_text_or_empty(call->head, "arguments"), &waits, error) &&
           json_object_set_new(answer->head, "waits", json_boolean(waits)) == 0 &&
           order_tell_outbox(order, call, answer, error);
}

static gboolean progress(Order *order, const Packet *call, G_GNUC_UNUSED Packet *answer,
                         G_GNUC_UNUSED GError **error)
{
    gsize read = (gsize)json_int(call->head, "read"), written = (gsize)json_int(call->head, "written");
    if (order->brief->progress)
        order->brief->progress(read, written, order->brief->progress_data);
    else
        order->job->port.progress(&order->job->port, read, written);
    return TRUE;
}

static gboolean show(Order *order, const Packet *call, G_GNUC_UNUSED Packet *answer, GError **error)
{
    GString *shown = order->hold.shown;
    gsize from = (gsize)json_int(call->head, "from");
    if (!order->brief->show || from > shown->len || from > MOST_PACKET_BYTES)
        return fail_unknown(order, error);
    g_string_append(g_string_truncate(shown, from), json_text_or_empty(call->head, "text"));
    order->brief->show(shown->str, from, &order->job->port);
    return TRUE;
}

static const struct {
    const char *name;
    Serve *serve;
    gboolean needs_tools; /* it is for a turn or a call only */
} calls[] = {
    {"take", take, FALSE},
    {"finish", finish, FALSE},
    {"record", record, FALSE},
    {"progress", progress, FALSE},
    {"sync", make_durable, TRUE},
    {"commit", order_commit, TRUE},
    {"put", put, TRUE},
    {"vet", vet, TRUE},
    {"restore", restore, TRUE},
    {"afford", afford, TRUE},
    {"pass_on", run_here, TRUE},
    {"show", show, TRUE},
    {"tree", order_give_tree, TRUE},
    {"download", order_give_piece, TRUE},
    {"upload", order_take_piece, TRUE},
};

static void add_news(Order *order, json_t *answer)
{
    Port *port = &order->job->port;
    g_autoptr(json_t) events = port->events(port);
    json_t *news = json_array();
    for (; order->hold.events < json_array_size(events); order->hold.events++)
        json_array_append(news, json_array_get(events, order->hold.events));
    json_object_set_new(answer, "events", news);
    json_object_set_new(answer, "budget_ms", json_integer(port->budget_ms(port)));
}

gboolean order_serve(Order *order, const Packet *call, Packet *answer, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(calls); i++) {
        if (!json_text_is(call->head, "do", calls[i].name) || (calls[i].needs_tools && !order->brief->tools))
            continue;
        if (!calls[i].serve(order, call, answer, error))
            return FALSE;
        if (order->brief->tools && !order->outcome)
            add_news(order, answer->head);
        return TRUE;
    }
    return fail_unknown(order, error);
}
