/* Converts a Hugging Face model to GGUF: the Llama architecture or SmolLM3's, with bfloat16 weights and a
 * byte-level BPE tokenizer. The weights' values are not changed. */
#pragma once

#include <gio/gio.h>

/* A model as its publisher keeps it. */
typedef struct {
    const char *pretokenizer; /* llama.cpp's name for it */
    const char *const *files; /* those that the conversion reads, ending with NULL */
} Original;

/* `folder` holds the original's files. */
gboolean convert_model(const char *folder, const Original *original, const char *output, GCancellable *cancel,
                       GError **error);
