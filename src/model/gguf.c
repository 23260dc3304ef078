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

static gboolean take_key_ending(Reader *reader, const char *ending)
{
    guint64 length = take_number(reader, sizeof(guint64));
    const char *key = take(reader, length);
    gsize wanted = strlen(ending);
    return key && length >= wanted && memcmp(key + length - wanted, ending, wanted) == 0;
}

/* Returns the trained window, or 0. */
static guint32 take_settings(Reader *reader, guint64 count)
{
    guint32 window = 0;
    for (; count && !reader->broken; count--) {
        gboolean is_window = take_key_ending(reader, ".context_length");
        guint64 type = take_number(reader, sizeof(guint32));
        if (is_window && type == GGUF_U32)
            window = (guint32)take_number(reader, sizeof(guint32));
        else
            skip_value(reader, type);
    }
    return window;
}

/* Returns where the last tensor starts, counted from the end of the header. */
static guint64 take_tensors(Reader *reader, guint64 count)
{
    guint64 last = 0;
    for (; count && !reader->broken; count--) {
        skip_scalar(reader, GGUF_STRING);
        take(reader,
             take_number(reader, sizeof(guint32)) * sizeof(guint64) + sizeof(guint32)); /* shape, type */
        guint64 start = take_number(reader, sizeof(guint64));
        last = MAX(last, start);
    }
    return last;
}

/* Another version, or a cut within the last tensor, is left for the engine to judge. */
static gboolean take_header(Reader *reader, guint32 *trained_window)
{
    const char *magic = take(reader, strlen(GGUF_MAGIC));
    if (!magic || memcmp(magic, GGUF_MAGIC, strlen(GGUF_MAGIC)) != 0)
        return FALSE;
    if (take_number(reader, sizeof(guint32)) != GGUF_VERSION)
        return TRUE;
    guint64 tensors = take_number(reader, sizeof(guint64));
    *trained_window = take_settings(reader, take_number(reader, sizeof(guint64)));
    return take(reader, take_tensors(reader, tensors)) != NULL;
}

gboolean gguf_inspect(const char *path, guint32 *trained_window, GError **error)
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
    *trained_window = 0;
    return take_header(&reader, trained_window) ||
           fail(error, CADRE_ERROR_INPUT,
                _("%s is incomplete, corrupt or not a GGUF model. Delete it and run `cadre model pull`, or "
                  "correct model_path in config.toml."),
                path);
}
