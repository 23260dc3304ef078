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

/* Fails if `path` is no model or is cut short. *trained_window is 0 where the header does not give it. */
gboolean gguf_inspect(const char *path, guint32 *trained_window, GError **error);
