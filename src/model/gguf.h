/* GGUF, the engine's file format, as far as Cadre needs it. Numbers in it are little-endian. */
#pragma once

#include <glib.h>

#define GGUF_MAGIC "GGUF"
#define GGUF_VERSION 3

typedef enum {
    GGUF_U32 = 4,
    GGUF_I32 = 5,
    GGUF_F32 = 6,
    GGUF_BOOL = 7,
    GGUF_STRING = 8,
    GGUF_ARRAY = 9,
} GgufType;

/* What a model's header says. A member is 0 where it does not. */
typedef struct {
    guint32 window; /* that it was trained with */
    guint32 layers, width, heads, cached_heads;
    double parameters;
    guint64 file_size;
} GgufFacts;

/* Fails if `path` is no model or is cut short. */
gboolean gguf_inspect(const char *path, GgufFacts *facts, GError **error);

/* About how much memory the engine takes for the weights and for the keys and values of `window` tokens. */
guint64 gguf_memory(const GgufFacts *facts, guint32 window);
