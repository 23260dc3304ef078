#include "model/gguf_put.h"

#include "model/gguf.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

void gguf_put_u32(GString *out, guint32 number)
{
    g_string_append_len(out, (const char *)&number, sizeof number);
}

void gguf_put_u64(GString *out, guint64 number)
{
    g_string_append_len(out, (const char *)&number, sizeof number);
}

void gguf_put_text(GString *out, const char *text)
{
    gguf_put_u64(out, strlen(text));
    g_string_append(out, text);
}

static GgufType type_of(const json_t *value)
{
    return json_is_array(value)     ? GGUF_ARRAY
           : json_is_string(value)  ? GGUF_STRING
           : json_is_boolean(value) ? GGUF_BOOL
           : json_is_real(value)    ? GGUF_F32
                                    : GGUF_U32;
}

static void put_value(GString *out, const json_t *value)
{
    float real = (float)json_real_value(value);
    if (json_is_array(value)) {
        gguf_put_u32(out, json_is_integer(json_array_get(value, 0)) ? GGUF_I32 : GGUF_STRING);
        gguf_put_u64(out, json_array_size(value));
        json_each (item, value)
            put_value(out, item);
    } else if (json_is_string(value)) {
        gguf_put_text(out, json_string_value(value));
    } else if (json_is_boolean(value)) {
        g_string_append_c(out, json_is_true(value));
    } else if (json_is_real(value)) {
        g_string_append_len(out, (const char *)&real, sizeof real);
    } else {
        gguf_put_u32(out, (guint32)json_integer_value(value));
    }
}

void gguf_put_setting(GString *out, const char *key, const json_t *value)
{
    gguf_put_text(out, key);
    gguf_put_u32(out, type_of(value));
    put_value(out, value);
}
