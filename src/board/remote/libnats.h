/* libnats, loaded on first use, so that a workspace with no queue pays nothing for it. */
#pragma once

#include <glib.h>
#include <nats/nats.h>

// clang-format off
#define LIBNATS_FUNCTIONS(X)                                                                                 \
    X(nats_CloseAndWait) X(nats_GetLastError) X(natsStatus_GetText)                                          \
    X(natsOptions_Create) X(natsOptions_Destroy) X(natsOptions_SetURL) X(natsOptions_SetName)                \
    X(natsOptions_SetSecure) X(natsOptions_LoadCATrustedCertificates) X(natsOptions_LoadCertificatesChain)   \
    X(natsOptions_SetExpectedHostname) X(natsOptions_SetUserInfo) X(natsOptions_SetToken)                    \
    X(natsOptions_SetUserCredentialsFromFiles) X(natsOptions_SetMaxReconnect)                                \
    X(natsOptions_SetReconnectWait) X(natsOptions_SetPingInterval) X(natsOptions_SetSendAsap)                \
    X(natsOptions_SetWriteDeadline) X(natsOptions_SetFailRequestsOnDisconnect)                               \
    X(natsConnection_Connect) X(natsConnection_Destroy) X(natsConnection_Status)                             \
    X(natsConnection_GetLastError) X(natsConnection_GetMaxPayload) X(natsConnection_JetStream)               \
    X(natsConnection_Publish) X(natsConnection_PublishRequest) X(natsConnection_SubscribeSync)               \
    X(natsSubscription_NextMsg) X(natsSubscription_Fetch) X(natsSubscription_Unsubscribe)                    \
    X(natsSubscription_Destroy) X(natsMsgList_Destroy)                                                       \
    X(natsMsg_GetSubject) X(natsMsg_GetData) X(natsMsg_GetDataLength) X(natsMsg_GetMetaData)                 \
    X(natsMsg_GetSequence) X(natsMsg_Ack) X(natsMsg_NakWithDelay) X(natsMsg_InProgress) X(natsMsg_Destroy)   \
    X(jsCtx_Destroy) X(jsStreamConfig_Init) X(jsConsumerConfig_Init) X(jsSubOptions_Init)                    \
    X(js_AddStream) X(js_AddConsumer) X(js_Consumers) X(js_PullSubscribe) X(js_Publish) X(js_GetLastMsg)     \
    X(js_DeleteMsg) X(js_GetConsumerInfo) X(jsMsgMetaData_Destroy) X(jsConsumerInfoList_Destroy)             \
    X(jsConsumerInfo_Destroy) X(js_CreateKeyValue) X(kvStore_Put) X(kvStore_Delete) X(kvStore_WatchAll)      \
    X(kvStore_Destroy) X(kvWatcher_Next) X(kvWatcher_Destroy)                                                \
    X(kvEntry_Key) X(kvEntry_Value) X(kvEntry_ValueLen) X(kvEntry_Destroy)
// clang-format on

#define LIBNATS_MEMBER(name) typeof(name) *(name);
typedef struct {
    LIBNATS_FUNCTIONS(LIBNATS_MEMBER)
} Libnats;

/* Filled in by libnats_load, which is safe from any thread. */
extern Libnats libnats;
gboolean libnats_load(GError **error);

/* Whether `status` is NATS_OK. If not, the error says what the library knows of this thread's last call. */
gboolean libnats_ok(natsStatus status, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(natsOptions, libnats.natsOptions_Destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(natsSubscription, libnats.natsSubscription_Destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(natsMsg, libnats.natsMsg_Destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(jsMsgMetaData, libnats.jsMsgMetaData_Destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(jsConsumerInfoList, libnats.jsConsumerInfoList_Destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(jsConsumerInfo, libnats.jsConsumerInfo_Destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(kvStore, libnats.kvStore_Destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(kvWatcher, libnats.kvWatcher_Destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(kvEntry, libnats.kvEntry_Destroy)
