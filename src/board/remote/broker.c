#include "board/remote/broker.h"

#include "base/error.h"
#include "tools/outside.h"

enum {
    RECONNECT_MS = 250,
    PING_MS = 5000, /* a link is taken for dead after two of these go unanswered */
    WRITE_MS = 20000,
    CLOSE_MS = 2000,
    HEAD_BYTES = 2048, /* a generous bound on a frame's head and seal */
    LARGEST_BODY = 512 << 10,
};

/* Sets *path to the file that the setting names, or to NULL where it is not set. */
static gboolean find_file(const Config *config, const char *setting, char **path, GError **error)
{
    *path = config_path(config->workspace, json_text(json_object_get(config->settings, "queue"), setting));
    return !*path || access(*path, R_OK) == 0 ||
           fail(error, CADRE_ERROR_INPUT, _("queue.%s names %s, which cannot be read."), setting, *path);
}

static gboolean uses_tls(const Config *config)
{
    const json_t *settings = json_object_get(config->settings, "queue");
    return g_str_has_prefix(json_text(settings, "url"), "tls:") || json_text(settings, "ca_file") ||
           json_text(settings, "cert_file");
}

static gboolean set_tls(natsOptions *options, const Config *config, const char *url, GError **error)
{
    g_autofree char *authority = NULL, *certificate = NULL, *key = NULL, *host = NULL;
    if (!find_file(config, "ca_file", &authority, error) ||
        !find_file(config, "cert_file", &certificate, error) || !find_file(config, "key_file", &key, error))
        return FALSE;
    if (!uses_tls(config))
        return TRUE;
    /* Whether the library checks the name unasked depends on how it was built. */
    return g_uri_split_network(url, G_URI_FLAGS_NONE, NULL, &host, NULL, error) &&
           libnats_ok(libnats.natsOptions_SetSecure(options, true), error) &&
           libnats_ok(libnats.natsOptions_SetExpectedHostname(options, host), error) &&
           (!authority ||
            libnats_ok(libnats.natsOptions_LoadCATrustedCertificates(options, authority), error)) &&
           (!certificate ||
            libnats_ok(libnats.natsOptions_LoadCertificatesChain(options, certificate, key), error));
}

static gboolean set_credentials(natsOptions *options, const Config *config, GError **error)
{
    const json_t *settings = json_object_get(config->settings, "queue");
    const char *user = json_text(settings, "user");
    const char *variable = json_text(settings, user ? "password_env" : "token_env");
    g_autofree char *secret = variable ? outside_key(config, variable, error) : NULL;
    g_autofree char *file = NULL;
    if ((variable && !secret) || !find_file(config, "credentials_file", &file, error))
        return FALSE;
    if (file)
        return libnats_ok(libnats.natsOptions_SetUserCredentialsFromFiles(options, file, NULL), error);
    return libnats_ok(user ? libnats.natsOptions_SetUserInfo(options, user, secret)
                           : libnats.natsOptions_SetToken(options, secret),
                      error);
}

static natsOptions *options_for(const Config *config, const char *url, GError **error)
{
    g_autoptr(natsOptions) options = NULL;
    g_autoptr(GError) mistake = NULL;
    if (!libnats_ok(libnats.natsOptions_Create(&options), &mistake) ||
        !libnats_ok(libnats.natsOptions_SetURL(options, url), &mistake) ||
        !set_tls(options, config, url, &mistake) || !set_credentials(options, config, &mistake)) {
        fail(error, CADRE_ERROR_INPUT, "%s", mistake->message);
        return NULL;
    }
    libnats.natsOptions_SetName(options, "cadre");
    libnats.natsOptions_SetMaxReconnect(options, -1);
    libnats.natsOptions_SetReconnectWait(options, RECONNECT_MS);
    libnats.natsOptions_SetPingInterval(options, PING_MS);
    libnats.natsOptions_SetWriteDeadline(options, WRITE_MS);
    libnats.natsOptions_SetFailRequestsOnDisconnect(options, true);
    /* Each call waits for its answer, so there is nothing to gather into one write. */
    libnats.natsOptions_SetSendAsap(options, true);
    return g_steal_pointer(&options);
}

static gboolean fail_refused(const char *url, const char *why, GError **error)
{
    return fail(error, CADRE_ERROR_INPUT,
                _("NATS at %s and this machine do not accept each other: %s. Check the credentials and "
                  "certificates under [queue]."),
                url, why);
}

static gboolean open_connection(Broker *broker, natsOptions *options, gboolean is_secure, GError **error)
{
    g_autoptr(GError) cause = NULL;
    natsStatus status = libnats.natsConnection_Connect(&broker->connection, options);
    if (libnats_ok(status, &cause))
        return broker_ok(broker, libnats.natsConnection_JetStream(&broker->stream, broker->connection, NULL),
                         error);
    if (status == NATS_CONNECTION_AUTH_FAILED || status == NATS_SSL_ERROR ||
        status == NATS_SECURE_CONNECTION_WANTED || status == NATS_SECURE_CONNECTION_REQUIRED)
        return fail_refused(broker->url, cause->message, error);
    /* In TLS 1.3 a server refuses a client's certificate by hanging up after the handshake. */
    if (status == NATS_PROTOCOL_ERROR && is_secure)
        return fail_refused(broker->url, _("it did not take this machine's certificate"), error);
    return fail(error, CADRE_ERROR_FAILED, _("NATS at %s cannot be reached."), broker->url);
}

Broker *broker_connect(const Config *config, GError **error)
{
    Broker broker = {.url = json_text(json_object_get(config->settings, "queue"), "url")};
    if (!keys_for_queue(config, &broker.keys, error) || !libnats_load(error))
        return NULL;
    g_autoptr(natsOptions) options = options_for(config, broker.url, error);
    if (options && open_connection(&broker, options, uses_tls(config), error))
        return g_memdup2(&broker, sizeof broker);
    libnats.natsConnection_Destroy(broker.connection);
    return NULL;
}

void broker_free(Broker *broker)
{
    libnats.jsCtx_Destroy(broker->stream);
    libnats.natsConnection_Destroy(broker->connection);
    libnats.nats_CloseAndWait(CLOSE_MS);
    g_free(broker);
}

gboolean broker_is_up(Broker *broker, GError **error)
{
    natsConnStatus status = libnats.natsConnection_Status(broker->connection);
    if (status != NATS_CONN_STATUS_CLOSED)
        return status == NATS_CONN_STATUS_CONNECTED ||
               fail(error, CADRE_ERROR_FAILED, _("NATS at %s cannot be reached."), broker->url);
    const char *why = "";
    libnats.natsConnection_GetLastError(broker->connection, &why);
    return fail_refused(broker->url, why, error);
}

gboolean broker_ok(const Broker *broker, natsStatus status, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (libnats_ok(status, &cause))
        return TRUE;
    if (status == NATS_NO_RESPONDERS)
        return fail(error, CADRE_ERROR_FAILED, _("NATS at %s has no JetStream. Start it with -js."),
                    broker->url);
    return fail(error, CADRE_ERROR_FAILED, _("NATS at %s could not do its part: %s."), broker->url,
                cause->message);
}

gsize broker_room(Broker *broker)
{
    return (gsize)CLAMP(libnats.natsConnection_GetMaxPayload(broker->connection) - HEAD_BYTES, HEAD_BYTES,
                        LARGEST_BODY);
}

natsSubscription *broker_listen(Broker *broker, const char *prefix, const char *id, GError **error)
{
    g_autofree char *subject = g_strconcat(prefix, id, NULL);
    natsSubscription *subscription = NULL;
    broker_ok(broker, libnats.natsConnection_SubscribeSync(&subscription, broker->connection, subject),
              error);
    return subscription;
}

void broker_send(Broker *broker, const Key *key, const char *prefix, const char *id, const Packet *packet,
                 const char *reply_to)
{
    if (!broker_is_up(broker, NULL))
        return;
    g_autofree char *subject = g_strconcat(prefix, id, NULL);
    g_autoptr(GBytes) sealed = packet_seal(packet, key, subject);
    gsize size;
    const void *data = g_bytes_get_data(sealed, &size);
    if (reply_to)
        libnats.natsConnection_PublishRequest(broker->connection, subject, reply_to, data, (int)size);
    else
        libnats.natsConnection_Publish(broker->connection, subject, data, (int)size);
}

const Key *broker_open(const natsMsg *message, const Keys *keys, Packet *packet)
{
    const Key *both[] = {&keys->common, &keys->private};
    for (gsize i = 0; i < G_N_ELEMENTS(both); i++)
        if (packet_open(libnats.natsMsg_GetData(message), (gsize)libnats.natsMsg_GetDataLength(message),
                        both[i], libnats.natsMsg_GetSubject(message), packet))
            return both[i];
    return NULL;
}

Heard broker_hear(natsSubscription *subscription, const Keys *keys, gint64 ms, Packet *packet,
                  const Key **opener)
{
    g_autoptr(natsMsg) message = NULL;
    natsStatus status = libnats.natsSubscription_NextMsg(&message, subscription, ms);
    /* A closed connection fails at once, and would have its callers spin. */
    if (status == NATS_CONNECTION_CLOSED)
        g_usleep((gulong)ms * 1000);
    if (status == NATS_NO_RESPONDERS)
        return HEARD_NOBODY;
    const Key *key = message ? broker_open(message, keys, packet) : NULL;
    if (opener)
        *opener = key;
    return key ? HEARD_PACKET : HEARD_NOTHING;
}
