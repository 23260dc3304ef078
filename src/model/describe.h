/* Reads what each family of servers says about its model. Any answer may be missing or nonsense. */
#pragma once

#include "model/provider.h"

typedef struct Prober Prober;

struct Prober {
    /* The answer at a path, borrowed for the prober's life; NULL or null if there is none. */
    const json_t *(*ask)(Prober *prober, const char *path, const json_t *body);
    const char *wanted; /* the model's name; NULL for the first that suits */
};

/* Members are zero where the server says nothing. Strings last as long as the prober's answers. */
typedef struct {
    const char *model;
    gint64 window;
    gint64 loaded; /* the part of the window that it would use unasked */
    double parameters;
    const char *markers;
    guint quirks;
    guint slots; /* requests at once, where the client must keep to that */
    gboolean vision;
    gboolean takes_grammar;
    gboolean is_relayed;     /* to a cloud */
    gboolean is_provisional; /* the model is not loaded, and its window is fixed only then */
} Description;

Description describe_model(Prober *prober, const Provider *provider);

/* By its name, whether a model is for chat, and not for embeddings. */
gboolean describe_may_chat(const char *name);
