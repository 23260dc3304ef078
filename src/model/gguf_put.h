/* Appends values in GGUF's encoding. Arguments are borrowed. */
#pragma once

#include "base/json.h"

void gguf_put_u32(GString *out, guint32 number);
void gguf_put_u64(GString *out, guint64 number);
void gguf_put_text(GString *out, const char *text);

/* Numbers take 32 bits. An array holds only integers or only strings. */
void gguf_put_setting(GString *out, const char *key, const json_t *value);
