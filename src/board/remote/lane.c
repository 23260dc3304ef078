#include "board/remote/lane.h"

#include "base/hash.h"

#define STREAM "CADRE"
#define SUBJECT_WORK "cadre.work."
#define NANOSECONDS G_GINT64_CONSTANT(1000000000)

enum {
    TICKET_SECONDS = 24 * 60 * 60, /* a coordinator that still wants one posts it again */
    MOST_TICKETS_OUT = 100000,
    MOST_PULLING = 4096,
    REST_MICROSECONDS = 250000,
};

static int compare_labels(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

json_t *lane_new(const json_t *needs, const Keys *keys, gint64 ack_wait)
{
    g_auto(GStrv) labels = json_to_strv(needs);
    qsort(labels, g_strv_length(labels), sizeof *labels, compare_labels);
    json_t *sorted = json_array();
    for (char **label = labels; *label; label++)
        if (!json_has_text(sorted, *label))
            json_append_text(sorted, *label);
    return json_pack("{so s[ss] sI}", "needs", sorted, "keys", keys_weakest(keys)->id,
                     keys_strongest(keys)->id, "ack_wait", (json_int_t)ack_wait);
}

char *lane_name(const json_t *lane)
{
    g_autofree char *text = json_to_text(lane);
    char *name = hash_text(text);
    name[ID_DIGITS] = '\0';
    return name;
}

static char *subject_in(const json_t *lane, const char *order)
{
    g_autofree char *name = lane_name(lane);
    return g_strconcat(SUBJECT_WORK, name, ".", order, NULL);
}

gboolean lane_finds_labels(const json_t *lane, const json_t *worker)
{
    json_each (label, json_object_get(lane, "needs"))
        if (!json_is_string(label) ||
            !json_has_text(json_object_get(worker, "labels"), json_string_value(label)))
            return FALSE;
    return TRUE;
}

gboolean lane_fits(const json_t *lane, const json_t *worker)
{
    return lane_finds_labels(lane, worker) &&
           json_has_text(json_object_get(lane, "keys"), json_text_or_empty(worker, "key"));
}

static natsStatus add_stream(Broker *broker)
{
    jsStreamConfig stream;
    libnats.jsStreamConfig_Init(&stream);
    stream.Name = STREAM;
    stream.Subjects = (const char *[]){SUBJECT_WORK ">"};
    stream.SubjectsLen = 1;
    stream.Retention = js_WorkQueuePolicy;
    stream.MaxAge = TICKET_SECONDS * NANOSECONDS;
    jsErrCode code = 0;
    natsStatus status = libnats.js_AddStream(NULL, broker->stream, &stream, NULL, &code);
    /* Whoever runs the broker may have tuned it, for example to have replicas. */
    return code == JSStreamNameExistErr ? NATS_OK : status;
}

static gboolean add_lane(Broker *broker, const json_t *lane, const char *name, GError **error)
{
    g_autofree char *text = json_to_text(lane);
    /* libnats puts it into JSON without escaping it. */
    g_autofree char *description = g_uri_escape_string(text, "{}[]:,", FALSE);
    g_autofree char *filter = subject_in(lane, "*");
    jsConsumerConfig consumer;
    libnats.jsConsumerConfig_Init(&consumer);
    consumer.Durable = name;
    consumer.Description = description;
    consumer.FilterSubject = filter;
    consumer.DeliverPolicy = js_DeliverAll;
    consumer.AckPolicy = js_AckExplicit;
    consumer.AckWait = json_int(lane, "ack_wait") * NANOSECONDS;
    consumer.MaxAckPending = MOST_TICKETS_OUT;
    consumer.MaxWaiting = MOST_PULLING;
    return broker_ok(broker, add_stream(broker), error) &&
           broker_ok(broker, libnats.js_AddConsumer(NULL, broker->stream, STREAM, &consumer, NULL, NULL),
                     error) &&
           broker_ok(broker, libnats.natsConnection_Publish(broker->connection, SUBJECT_LANES, "", 0), error);
}

/* Adding one that is there would make the server write to its disk, and every worker look. */
gboolean lane_open(Broker *broker, const json_t *lane, GError **error)
{
    g_autofree char *name = lane_name(lane);
    g_autoptr(jsConsumerInfo) found = NULL;
    jsErrCode code = 0;
    natsStatus status = libnats.js_GetConsumerInfo(&found, broker->stream, STREAM, name, NULL, &code);
    return status == NATS_NOT_FOUND || code == JSStreamNotFoundErr ? add_lane(broker, lane, name, error)
                                                                   : broker_ok(broker, status, error);
}

json_t *lanes_list(Broker *broker, GError **error)
{
    g_autoptr(jsConsumerInfoList) list = NULL;
    jsErrCode code = 0;
    natsStatus status = libnats.js_Consumers(&list, broker->stream, STREAM, NULL, &code);
    if (status != NATS_NOT_FOUND && code != JSStreamNotFoundErr && !broker_ok(broker, status, error))
        return NULL;
    json_t *lanes = json_object();
    for (int i = 0; list && i < list->Count; i++) {
        g_autofree char *text = g_uri_unescape_string(list->List[i]->Config->Description, NULL);
        g_autoptr(json_t) lane = text ? json_loads(text, 0, NULL) : NULL;
        g_autofree char *name = lane ? lane_name(lane) : NULL;
        /* Tickets are sealed under the name, so this is what makes the description trustworthy. */
        if (g_strcmp0(name, list->List[i]->Name) == 0)
            json_object_set(lanes, name, lane);
    }
    return lanes;
}

gboolean lane_post(Broker *broker, const json_t *lane, const Key *key, const char *order, gint64 round,
                   GError **error)
{
    g_autofree char *subject = subject_in(lane, order);
    g_autofree char *id = g_strdup_printf("%s.%" G_GINT64_FORMAT, order, round);
    g_auto(Packet) ticket = {.head = json_pack("{ss sI}", "order", order, "round", (json_int_t)round)};
    g_autoptr(GBytes) sealed = packet_seal(&ticket, key, subject);
    return broker_ok(broker,
                     libnats.js_Publish(NULL, broker->stream, subject, g_bytes_get_data(sealed, NULL),
                                        (int)g_bytes_get_size(sealed), &(jsPubOptions){.MsgId = id}, NULL),
                     error);
}

gboolean lane_find(Broker *broker, const json_t *lane, const char *order, guint64 *place, GError **error)
{
    g_autofree char *subject = subject_in(lane, order);
    g_autoptr(natsMsg) ticket = NULL;
    jsErrCode code = 0;
    natsStatus status = libnats.js_GetLastMsg(&ticket, broker->stream, STREAM, subject, NULL, &code);
    *place = ticket ? libnats.natsMsg_GetSequence(ticket) : 0;
    return status == NATS_NOT_FOUND || code == JSStreamNotFoundErr || broker_ok(broker, status, error);
}

void lane_withdraw(Broker *broker, const json_t *lane, const char *order)
{
    guint64 place = 0;
    if (broker_is_up(broker, NULL) && lane_find(broker, lane, order, &place, NULL) && place)
        libnats.js_DeleteMsg(broker->stream, STREAM, place, NULL, NULL);
}

natsSubscription *lane_join(Broker *broker, const json_t *lane, GError **error)
{
    g_autofree char *name = lane_name(lane);
    jsSubOptions options;
    libnats.jsSubOptions_Init(&options);
    options.Stream = STREAM;
    options.Consumer = name;
    natsSubscription *subscription = NULL;
    broker_ok(broker,
              libnats.js_PullSubscribe(&subscription, broker->stream, NULL, name, NULL, &options, NULL),
              error);
    return subscription;
}

natsMsg *lane_pull(Broker *broker, natsSubscription *subscription, gint64 ms)
{
    natsMsgList list = {0};
    /* Pulls that were made during an outage would all be sent after it, and hoard tickets. */
    natsStatus status = broker_is_up(broker, NULL)
                            ? libnats.natsSubscription_Fetch(&list, subscription, 1, ms, NULL)
                            : NATS_CONNECTION_DISCONNECTED;
    natsMsg *ticket = status == NATS_OK ? g_steal_pointer(&list.Msgs[0]) : NULL;
    libnats.natsMsgList_Destroy(&list);
    if (status != NATS_OK && status != NATS_TIMEOUT)
        g_usleep(REST_MICROSECONDS);
    return ticket;
}
