/* One OpenAI-compatible server, the engine included: where it is, and what it turned out to be able to do.
 * Every request to a model leaves through server_send. Safe from any thread. */
#pragma once

#include "base/http.h"
#include "model/engine.h"
#include "model/models.h"
#include "model/queue.h"

/* Ways in which a server differs from the request that Cadre would like to send. */
typedef enum {
    QUIRK_NO_TOOLS = 1 << 0,
    QUIRK_NO_GRAMMAR = 1 << 1,
    QUIRK_NO_SCHEMA = 1 << 2,
    QUIRK_NO_TEMPERATURE = 1 << 3,
    QUIRK_NO_USAGE = 1 << 4,
    QUIRK_NO_THINKING_SWITCH = 1 << 5,
    QUIRK_COMPLETION_TOKENS = 1 << 6, /* its name for max_tokens */
    QUIRK_THINKS = 1 << 7,            /* at such length that the answer needs more room */
} Quirk;

/* A snapshot. Its strings are interned, and never NULL. */
typedef struct {
    ModelTraits traits;
    const char *model;
    const char *markers; /* text that holds the template's control tokens, where the server shows it */
    gboolean is_llama;   /* it has llama-server's endpoints and options */
    guint quirks;
} ServerFacts;

typedef struct {
    const Config *config;
    const ModelConfig *settings;
    const char *url; /* one of those in `settings` */
    Engine *engine;  /* NULL unless Cadre supervises the server */
    Queue *queue;    /* for chat requests */
    Queue *probing;  /* guards `facts` and `is_known` */
    ServerFacts facts;
    gboolean is_known;
    guint learnt_quirks; /* atomic */
    gint down_until;     /* atomic: seconds on the monotonic clock */
} Server;

/* The name of the supervised model that makes embeddings. No table of config.toml can take it. */
#define EMBEDDER_MODEL "engine.embedding_path"

/* The arguments must outlive the result. */
Server *server_new(const Config *config, const ModelConfig *settings, const char *url);
Server *server_for_engine(const Config *config, EngineJob job);
void server_free(Server *server);

gboolean server_is_cloud(const Server *server);

/* Fails with CADRE_ERROR_INPUT if the route's text may not go there. */
gboolean server_permits(const Server *server, const Route *route, GError **error);

/* Sends `request` with the server's address and key filled in. Its url is a path: under the API's base, or
 * under the server's root if it starts with a slash. */
gboolean server_send(const Server *server, const Route *route, HttpRequest request, HttpResponse *response,
                     GError **error);

/* Posts `body` to a path as above, and returns the JSON of a successful answer, owned by the caller. */
json_t *server_call(const Server *server, const Route *route, const char *path, const json_t *body,
                    int seconds, GError **error);

/* Starts the engine if need be, and asks the server about itself once. */
gboolean server_facts(Server *server, const Route *route, ServerFacts *facts, GError **error);

/* The size of the prompt in a request's body: exact where the server can count, else a high estimate. */
gsize server_count(const Server *server, const Route *route, const ServerFacts *facts, const json_t *body);
