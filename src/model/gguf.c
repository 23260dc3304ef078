#include "model/gguf.h"

#include "base/error.h"

typedef struct {
    const char *at;
    gsize left;
    gboolean broken; /* once set, every read gives zero */
} Reader;

static const char *take(Reader *reader, guint64 size)
{
    reader->broken |= size > reader->left;
    if (reader->broken)
        return NULL;
    reader->at += size;
    reader->left -= size;
    return reader->at - size;
}

static guint64 take_number(Reader *reader, gsize size)
{
    guint64 number = 0;
    const char *bytes = take(reader, size);
    if (bytes)
        memcpy(&number, bytes, size);
    return GUINT64_FROM_LE(number);
}

static void skip_scalar(Reader *reader, guint64 type)
{
    static const guint8 sizes[] = {1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8};
    if (type >= G_N_ELEMENTS(sizes) || type == GGUF_ARRAY)
        reader->broken = TRUE;
    else
        take(reader, type == GGUF_STRING ? take_number(reader, sizeof(guint64)) : sizes[type]);
}

static void skip_value(Reader *reader, guint64 type)
{
    guint64 count = 1;
    if (type == GGUF_ARRAY) {
        type = take_number(reader, sizeof(guint32));
        count = take_number(reader, sizeof(guint64));
    }
    for (; count && !reader->broken; count--)
        skip_scalar(reader, type);
}

/* The member for the setting whose key comes next, or NULL. */
static guint32 *take_key(Reader *reader, GgufFacts *facts)
{
    const struct {
        const char *ending;
        guint32 *member;
    } known[] = {{".context_length", &facts->window},
                 {".block_count", &facts->layers},
                 {".embedding_length", &facts->width},
                 {".head_count", &facts->heads},
                 {".head_count_kv", &facts->cached_heads}};
    guint64 length = take_number(reader, sizeof(guint64));
    const char *key = take(reader, length);
    for (gsize i = 0; key && i < G_N_ELEMENTS(known); i++) {
        gsize wanted = strlen(known[i].ending);
        if (length >= wanted && memcmp(key + length - wanted, known[i].ending, wanted) == 0)
            return known[i].member;
    }
    return NULL;
}

static void take_settings(Reader *reader, guint64 count, GgufFacts *facts)
{
    for (; count && !reader->broken; count--) {
        guint32 *member = take_key(reader, facts);
        guint64 type = take_number(reader, sizeof(guint32));
        if (member && type == GGUF_U32)
            *member = (guint32)take_number(reader, sizeof(guint32));
        else
            skip_value(reader, type);
    }
}

/* Returns where the last tensor starts, counted from the end of the header. */
static guint64 take_tensors(Reader *reader, guint64 count, GgufFacts *facts)
{
    guint64 last = 0;
    for (; count && !reader->broken; count--) {
        skip_scalar(reader, GGUF_STRING);
        double size = 1;
        for (guint64 rank = take_number(reader, sizeof(guint32)); rank && !reader->broken; rank--)
            size *= (double)take_number(reader, sizeof(guint64));
        facts->parameters += size;
        take(reader, sizeof(guint32)); /* its type */
        guint64 start = take_number(reader, sizeof(guint64));
        last = MAX(last, start);
    }
    return last;
}

/* Another version, or a cut within the last tensor, is left for the engine to judge. */
static gboolean take_header(Reader *reader, GgufFacts *facts)
{
    const char *magic = take(reader, strlen(GGUF_MAGIC));
    if (!magic || memcmp(magic, GGUF_MAGIC, strlen(GGUF_MAGIC)) != 0)
        return FALSE;
    if (take_number(reader, sizeof(guint32)) != GGUF_VERSION)
        return TRUE;
    guint64 tensors = take_number(reader, sizeof(guint64));
    take_settings(reader, take_number(reader, sizeof(guint64)), facts);
    return take(reader, take_tensors(reader, tensors, facts)) != NULL;
}

guint64 gguf_memory(const GgufFacts *facts, guint32 window)
{
    enum {
        KEY_AND_VALUE_BYTES = 4 /* a 16-bit float each */
    };
    guint64 cached_width = facts->heads ? (guint64)facts->width / facts->heads * facts->cached_heads : 0;
    return facts->file_size + cached_width * facts->layers * window * KEY_AND_VALUE_BYTES;
}

gboolean gguf_inspect(const char *path, GgufFacts *facts, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, CADRE_ERROR_INPUT,
                    _("There is no model file at %s. Correct model_path in config.toml, or remove it and run "
                      "`cadre model pull`."),
                    path);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &cause);
    if (!file)
        return fail(error, CADRE_ERROR_INPUT, "%s", cause->message);
    Reader reader = {.at = g_mapped_file_get_contents(file), .left = g_mapped_file_get_length(file)};
    *facts = (GgufFacts){.file_size = reader.left};
    return take_header(&reader, facts) ||
           fail(error, CADRE_ERROR_INPUT,
                _("%s is incomplete, corrupt or not a GGUF model. Delete it and run `cadre model pull`, or "
                  "correct model_path in config.toml."),
                path);
}
