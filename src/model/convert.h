/* Converts a Hugging Face model to GGUF: the Llama architecture, with bfloat16 weights in one file and a
 * byte-level BPE tokenizer. The weights' values are not changed. */
#pragma once

#include <glib.h>

/* What `folder` must hold, ending with NULL. */
extern const char *const convert_inputs[];

gboolean convert_model(const char *folder, const char *pretokenizer, const char *output, GError **error);
