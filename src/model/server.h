/* One model at one URL, the engine included. Every request to a model leaves through server_send, which is
 * where privacy is enforced. Safe from any thread. */
#pragma once

#include "base/http.h"
#include "model/engine.h"
#include "model/models.h"
#include "model/provider.h"
#include "model/queue.h"

/* A snapshot of what a server turned out to be. Its strings are interned, and never NULL. */
typedef struct {
    ModelTraits traits;
    const Provider *provider;
    const char *model;
    const char *markers; /* text that holds the template's control tokens, where the server shows it */
    guint quirks;
} ServerFacts;

/* A prompt that the server has answered, and so may still have in its cache. */
typedef struct {
    guint mark;
    gsize tokens;   /* by its own count; 0 if it gave none */
    gsize estimate; /* by ours */
} Answered;

/* What the engine last read. */
typedef struct {
    guint life;
    guint opening; /* a hash */
} Slot;

enum {
    ANSWERS_KEPT = 64
};

typedef struct {
    const Config *_Atomic config;
    const ModelConfig *settings;
    char *url;              /* one of those in `settings`, without an endpoint's name at its end */
    const Provider *stated; /* by the settings or the URL; NULL if it must be found out */
    Engine *engine;         /* NULL unless Cadre supervises the server */
    Queue *queue;           /* for chat requests */
    Queue *probing;         /* guards `facts` */
    ServerFacts facts;
    Slot slot; /* guarded by the one seat of `queue` */

    /* Atomic. */
    gint is_known;
    const Wire *wire;
    gint lacks_version; /* its API is under /v1, which the URL leaves out */
    gint is_relay;      /* it passes this model's requests on to a cloud */
    guint learnt_quirks;
    gint learnt_window; /* from a refusal; 0 before any */
    gint asked_window;  /* for QUIRK_ASKED_WINDOW */

    /* pool.c's, under its lock. */
    guint load;
    guint failures; /* in a row */
    gint64 down_until;
    Answered answered[ANSWERS_KEPT];
    guint answers;
} Server;

/* The name of the supervised model that makes embeddings. No table of config.toml can take it. */
#define EMBEDDER_MODEL "engine.embedding_path"

/* `config` and `settings` must outlive the result. */
Server *server_new(const Config *config, const ModelConfig *settings, const char *url);
Server *server_for_engine(const Config *config, EngineJob job);
void server_free(Server *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Server, server_free)

gboolean server_is_cloud(const Server *server);

/* Fails with CADRE_ERROR_INPUT if the route's text may not go there. */
gboolean server_permits(const Server *server, const Route *route, GError **error);

/* Sends `request` with the server's address and key filled in. Its url is a path: under the API's base, or
 * under the server's root if it starts with a slash. */
gboolean server_send(const Server *server, const Route *route, HttpRequest request, HttpResponse *response,
                     GError **error);

/* Sends `body`, or a GET if that is NULL, and returns the JSON of a successful answer, owned by the caller.
 */
json_t *server_call(const Server *server, const Route *route, const char *path, const json_t *body,
                    int seconds, GError **error);
