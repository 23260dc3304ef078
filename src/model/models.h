/* Every chat model of a workspace, behind one client. The local engine starts on first use and stops with
 * models_free. All calls are safe from any thread, and wait their turn where the model is busy. */
#pragma once

#include "config/config.h"

#include <gio/gio.h>

typedef struct Models Models;

/* `config` must outlive the result. Starts nothing. */
Models *models_new(const Config *config);
void models_free(Models *models);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Models, models_free)

/* Later requests follow `config`, which must outlive the models too. One thread at a time may call this. */
void models_reconfigure(Models *models, const Config *config);

/* Hears of what is used that no reply accounts for: embeddings, and replies that broke off or were of no use.
 * `use` is {"model", "usage", "ms"}, borrowed. */
typedef struct {
    void (*note)(const json_t *use, gpointer data); /* may be NULL */
    gpointer data;
} Meter;

/* Who is asked. All members are borrowed. */
typedef struct {
    const char *model;   /* a name or an alias from the config, or ENGINE_MODEL */
    gboolean is_private; /* never a cloud model, even with the cloud on */
    GCancellable *cancel;
    const Role *role; /* whose temperature, top_p, max_tokens and thinking apply; may be NULL */
    Meter meter;
} Route;

/* Whether the config has a model or an alias of that name. The error names the nearest. */
gboolean models_check_name(const Config *config, const char *name, GError **error);

/* What Route.model may be for a task that is private or not, aliases first. The caller owns the array. */
json_t *models_choices(Models *models, gboolean is_private);

typedef struct {
    gsize window;         /* the context length in force */
    gboolean small;       /* too weak to be trusted with open questions */
    const char *identity; /* differs from model to model; never freed */
    gboolean vision;      /* it can be shown pictures */
    gboolean continues;   /* it goes on from a last message of the assistant's */
    gsize max_tokens;     /* the user's limit for a reply; 0: none */
} ModelTraits;

/* A missing or corrupt model file, or a model that may not be used, is CADRE_ERROR_INPUT. */
gboolean models_traits(Models *models, const Route *route, ModelTraits *traits, GError **error);

/* How many steps should run at once on this hardware, unless the config says. */
guint models_parallel_steps(const Models *models);

/* All members are borrowed. */
typedef struct {
    /* {"role": "system" | "user", "content"}, {"role": "assistant", "content", "reasoning"?, "calls"?}
     * with calls and "replay" as in a reply, and {"role": "tool", "id", "content"}. The user's and tools' may
     * have "pictures", the real paths of files. A last message of the assistant's is left out unless the
     * model `continues`, and the reply then holds only what it added. */
    const json_t *messages;
    const json_t *tools;  /* [{"name", "description", "parameters"}]; NULL for none */
    const json_t *schema; /* instead of tools: the reply's content must be JSON that fits this */
    gsize max_tokens;
    double temperature;   /* unless the user has set one */
    gint64 time_limit_ms; /* counted from when the model takes the request; 0: only stalls are cut off */
    void (*progress)(gsize read, gsize written, gpointer data); /* tokens so far; may be NULL */
    gpointer progress_data;
    /* Gets the words for a reader as they come, without thinking or calls. `text` is all of them so far, and
     * is new from byte `from` on. Where `from` is 0, whatever was shown before is void. May be NULL. */
    void (*show)(const char *text, gsize from, gpointer data);
    gpointer show_data;
    /* Gets the content so far each time that it grows. TRUE ends the reply there, as "cut". May be NULL. */
    gboolean (*stop)(const char *text, gpointer data);
    gpointer stop_data;
    const json_t *stop_strings; /* the server ends the reply before any of these; may be NULL */
    gsize fixed_messages;       /* how many of the first are the same whatever the task */
} Chat;

/* The prompt's size in the model's own tokens where the server can count, else a high estimate. */
gboolean models_count(Models *models, const Route *route, const Chat *chat, gsize *tokens, GError **error);

/* Returns a whole reply, owned by the caller, after retrying what was interrupted:
 *   {"content", "reasoning"?, "calls": [{"id", "name", "arguments": unparsed text}], "cut": bool, "model",
 *    "usage": see model/usage.h, "ms", "replay"?, "garbled"?, "outages"?, "server"?}
 * "replay" is what the server needs back with its reasoning. "garbled" is content that was a broken call.
 * "outages" says why other servers were passed over, and "server" numbers the one of a pool that answered.
 * "cut" means that max_tokens, or the end of the window, ended it; a call that was cut is left out.
 * "prompt" includes "cached". "ms" leaves out time in the queue. Ids are unique in the conversation.
 * Calls come back the same way when the model's template has no tools, or when it wrote them as text. */
json_t *models_chat(Models *models, const Route *route, const Chat *chat, GError **error);

/* The model that makes embeddings, for Route.model; NULL if none is set up. Borrowed. */
const char *models_embedder(const Models *models);

typedef struct {
    gsize dimensions;
    float *values;        /* one vector of unit length after another, in the order of the texts */
    const char *identity; /* only vectors with the same one can be compared; never freed */
} Vectors;

void vectors_free(Vectors *vectors);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Vectors, vectors_free)

/* Embeds an array of one or more strings. No fallback is tried, since its vectors would not be comparable.
 * The caller owns the result. */
Vectors *models_embed(Models *models, const Route *route, const json_t *texts, GError **error);
