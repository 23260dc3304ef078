/* The supervisor of the local llama-server. It listens only on a Unix socket in a private folder, and dies
 * with this process. Safe from any thread. */
#pragma once

#include "config/config.h"

#include <gio/gio.h>

typedef struct Engine Engine;

typedef enum {
    ENGINE_CHATS,
    ENGINE_EMBEDS, /* with the model at embedding_path, in a process of its own */
} EngineJob;

/* `config` must outlive the result. Starts nothing. */
Engine *engine_new(const Config *config, EngineJob job);
void engine_free(Engine *engine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Engine, engine_free)

/* Where [engine] differs in `config`, which must outlive it too, the next request starts it anew. */
void engine_reconfigure(Engine *engine, const Config *config);
gboolean engine_settings_equal(const Config *a, const Config *b);

/* The path of the model that it loads, owned by the caller. */
char *engine_model(const Engine *engine, GError **error);

/* Borrowed, and the same across restarts. */
const char *engine_socket(const Engine *engine);

/* Where it saves and restores its slot. Borrowed. */
const char *engine_prefix_folder(const Engine *engine);

/* When the file that it has loaded was last changed, which tells apart two that had one name. */
gint64 engine_model_time(const Engine *engine);

/* Returns once the engine is ready, starting it if it is not running. The result numbers this life of the
 * process; 0 is failure. */
guint engine_ensure(Engine *engine, GCancellable *cancel, GError **error);

/* Stops a life that failed a request, unless another thread already has. Where it had died, returns how, in
 * words that the caller owns. */
char *engine_discard(Engine *engine, guint life);

/* The window that it is started with, for a model whose header gives that one, or 0. */
guint32 engine_window(const Config *config, guint32 trained_window);

/* How many requests the engine serves at once. */
guint engine_slots(const Config *config);
