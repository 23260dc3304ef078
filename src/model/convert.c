#include "model/convert.h"

#include "base/error.h"
#include "base/files.h"
#include "base/json.h"
#include "model/gguf.h"
#include "model/gguf_put.h"

#include <fcntl.h>

enum {
    ALIGNMENT = 32,
    TENSOR_F32 = 0,
    TENSOR_BF16 = 30,
    TOKEN_NORMAL = 1,
    TOKEN_CONTROL = 3,
    TOKEN_USER_DEFINED = 4,
    BF16_SIZE = 2,
};

/* They name their tensors and rotate their heads alike. */
static const char *const architectures[] = {"llama", "smollm3", NULL};

typedef struct {
    const char *data; /* in the mapped file */
    guint64 rows;     /* 0 for a vector, which the engine wants as 32-bit floats */
    guint64 columns;
    guint64 heads; /* not 0 where the rows are reordered for llama.cpp's rotary embedding */
} Tensor;

typedef struct {
    const json_t *config;
    GString *keys;
    guint64 key_count;
    GString *directory; /* each tensor's name, shape and place */
    GArray *tensors;
    guint64 data_size;
} Conversion;

/* Takes over `value`. One that the model does not state is left to the engine's default. */
static void put_key(Conversion *conversion, const char *key, json_t *value)
{
    if (!value || json_is_null(value))
        return;
    gguf_put_setting(conversion->keys, key, value);
    conversion->key_count++;
    json_decref(value);
}

static void put_settings(Conversion *conversion)
{
    static const struct {
        const char *key; /* %s is the architecture */
        const char *source;
        gboolean is_real;
    } settings[] = {
        {"general.architecture", "model_type", FALSE},
        {"%s.vocab_size", "vocab_size", FALSE},
        {"%s.context_length", "max_position_embeddings", FALSE},
        {"%s.block_count", "num_hidden_layers", FALSE},
        {"%s.embedding_length", "hidden_size", FALSE},
        {"%s.feed_forward_length", "intermediate_size", FALSE},
        {"%s.attention.head_count", "num_attention_heads", FALSE},
        {"%s.attention.head_count_kv", "num_key_value_heads", FALSE},
        {"%s.attention.layer_norm_rms_epsilon", "rms_norm_eps", TRUE},
        {"%s.rope.freq_base", "rope_theta", TRUE},
        {"tokenizer.ggml.bos_token_id", "bos_token_id", FALSE},
        {"tokenizer.ggml.eos_token_id", "eos_token_id", FALSE},
        {"tokenizer.ggml.padding_token_id", "pad_token_id", FALSE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(settings); i++) {
        json_t *value = json_object_get(conversion->config, settings[i].source);
        g_autofree char *key =
            g_strdup_printf(settings[i].key, json_text_or_empty(conversion->config, "model_type"));
        put_key(conversion, key,
                value && settings[i].is_real ? json_real(json_number_value(value)) : json_incref(value));
    }
}

static void put_vocabulary(Conversion *conversion, const json_t *tokenizer)
{
    json_t *tokens = json_array();
    json_t *types = json_array();
    json_t *vocabulary = json_object_get(json_object_get(tokenizer, "model"), "vocab");
    json_t *additions = json_object_get(tokenizer, "added_tokens");
    gsize size = json_object_size(vocabulary);
    json_each (added, additions)
        size += !json_object_get(vocabulary, json_text_or_empty(added, "content"));
    for (gsize i = 0; i < size; i++) {
        json_array_append_new(tokens, json_sprintf("[PAD%zu]", i));
        json_array_append_new(types, json_integer(TOKEN_NORMAL));
    }
    const char *token;
    json_t *id;
    json_object_foreach (vocabulary, token, id)
        json_array_set_new(tokens, (gsize)json_integer_value(id), json_string(token));
    json_each (added, additions) {
        gsize place = (gsize)json_int(added, "id");
        json_array_set_new(tokens, place, json_string(json_text(added, "content")));
        json_array_set_new(types, place,
                           json_integer(json_flag(added, "special") ? TOKEN_CONTROL : TOKEN_USER_DEFINED));
    }
    put_key(conversion, "tokenizer.ggml.tokens", tokens);
    put_key(conversion, "tokenizer.ggml.token_type", types);
}

static json_t *load_json(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return json_load_file(path, 0, NULL);
}

/* Newer tokenizers list each merge as a pair. */
static json_t *merges_of(const json_t *tokenizer)
{
    json_t *merges = json_array();
    json_each (merge, json_object_get(json_object_get(tokenizer, "model"), "merges")) {
        g_autofree char *joined = json_join(merge, " ");
        json_append_text(merges, json_is_string(merge) ? json_string_value(merge) : joined);
    }
    return merges;
}

/* Newer repositories keep it in a file of its own. */
static json_t *chat_template_of(const char *folder, const json_t *settings)
{
    g_autofree char *path = g_build_filename(folder, "chat_template.jinja", NULL);
    g_autofree char *text = NULL;
    return json_string(g_file_get_contents(path, &text, NULL, NULL) ? text
                                                                    : json_text(settings, "chat_template"));
}

static gboolean put_tokenizer(Conversion *conversion, const char *folder, const char *pretokenizer)
{
    g_autoptr(json_t) tokenizer = load_json(folder, "tokenizer.json");
    g_autoptr(json_t) settings = load_json(folder, "tokenizer_config.json");
    g_autoptr(json_t) merges = merges_of(tokenizer);
    put_key(conversion, "tokenizer.ggml.model", json_string("gpt2"));
    put_key(conversion, "tokenizer.ggml.pre", json_string(pretokenizer));
    put_key(conversion, "tokenizer.ggml.merges", json_incref(merges));
    put_key(conversion, "tokenizer.ggml.add_bos_token", json_boolean(json_flag(settings, "add_bos_token")));
    put_key(conversion, "tokenizer.chat_template", chat_template_of(folder, settings));
    put_vocabulary(conversion, tokenizer);
    return json_array_size(merges) > 0;
}

static char *rename_tensor(const char *name)
{
    static const char *const names[][2] = {
        {"model.embed_tokens", "token_embd"},
        {"model.norm", "output_norm"},
        {"lm_head", "output"},
        {"model.layers", "blk"},
        {"input_layernorm", "attn_norm"},
        {"post_attention_layernorm", "ffn_norm"},
        {"self_attn.q_proj", "attn_q"},
        {"self_attn.k_proj", "attn_k"},
        {"self_attn.v_proj", "attn_v"},
        {"self_attn.o_proj", "attn_output"},
        {"mlp.gate_proj", "ffn_gate"},
        {"mlp.up_proj", "ffn_up"},
        {"mlp.down_proj", "ffn_down"},
    };
    GString *renamed = g_string_new(name);
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
        g_string_replace(renamed, names[i][0], names[i][1], 1);
    return g_string_free(renamed, FALSE);
}

static guint64 aligned(guint64 size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static guint64 written_size(const Tensor *tensor)
{
    return tensor->columns * (tensor->rows ? tensor->rows * BF16_SIZE : sizeof(float));
}

static void list_tensor(Conversion *conversion, const char *name, const Tensor *tensor)
{
    g_autofree char *renamed = rename_tensor(name);
    gguf_put_text(conversion->directory, renamed);
    gguf_put_u32(conversion->directory, tensor->rows ? 2 : 1);
    gguf_put_u64(conversion->directory, tensor->columns);
    if (tensor->rows)
        gguf_put_u64(conversion->directory, tensor->rows);
    gguf_put_u32(conversion->directory, tensor->rows ? TENSOR_BF16 : TENSOR_F32);
    gguf_put_u64(conversion->directory, conversion->data_size);
    conversion->data_size += aligned(written_size(tensor));
    g_array_append_vals(conversion->tensors, tensor, 1);
}

static gboolean add_tensor(Conversion *conversion, const char *name, const json_t *entry, const char *data,
                           guint64 size)
{
    const json_t *shape = json_object_get(entry, "shape");
    gsize rank = json_array_size(shape);
    guint64 start = (guint64)json_integer_value(json_array_get(json_object_get(entry, "data_offsets"), 0));
    Tensor tensor = {.rows = (guint64)json_integer_value(json_array_get(shape, rank - 2)),
                     .columns = (guint64)json_integer_value(json_array_get(shape, rank - 1))};
    if (strstr(name, "q_proj") || strstr(name, "k_proj"))
        tensor.heads = (guint64)json_int(conversion->config, strstr(name, "q_proj") ? "num_attention_heads"
                                                                                    : "num_key_value_heads");
    if (!json_text_is(entry, "dtype", "BF16") || rank > 2 || start > size || !tensor.columns ||
        tensor.columns > (size - start) / BF16_SIZE / MAX(tensor.rows, 1) ||
        (tensor.heads && (tensor.heads > tensor.rows || tensor.rows % (2 * tensor.heads))))
        return FALSE;
    tensor.data = data + start;
    list_tensor(conversion, name, &tensor);
    return TRUE;
}

/* A safetensors file is the size of its JSON header, that header, and the data. */
static gboolean add_tensors(Conversion *conversion, GMappedFile *weights)
{
    const char *bytes = g_mapped_file_get_contents(weights);
    guint64 left = g_mapped_file_get_length(weights);
    guint64 header_size;
    if (left < sizeof header_size)
        return FALSE;
    memcpy(&header_size, bytes, sizeof header_size);
    bytes += sizeof header_size;
    left -= sizeof header_size;
    g_autoptr(json_t) header = header_size <= left ? json_loadb(bytes, header_size, 0, NULL) : NULL;
    json_object_del(header, "__metadata__");
    const char *name;
    json_t *entry;
    json_object_foreach (header, name, entry)
        if (!add_tensor(conversion, name, entry, bytes + header_size, left - header_size))
            return FALSE;
    return conversion->tensors->len > 0;
}

/* Hugging Face keeps the two halves of each rotated pair apart within a head; llama.cpp interleaves them. */
static guint64 source_row(const Tensor *tensor, guint64 row)
{
    if (!tensor->heads)
        return row;
    guint64 head_size = tensor->rows / tensor->heads;
    guint64 within = row % head_size;
    return row - within + within % 2 * (head_size / 2) + within / 2;
}

static void put_tensor(GString *out, const Tensor *tensor)
{
    gsize row_size = tensor->columns * BF16_SIZE;
    for (guint64 row = 0; row < tensor->rows; row++)
        g_string_append_len(out, tensor->data + source_row(tensor, row) * row_size, (gssize)row_size);
    /* A bfloat16 is the upper half of a float. */
    for (guint64 i = 0; !tensor->rows && i < tensor->columns; i++) {
        g_string_append_len(out, "\0", BF16_SIZE);
        g_string_append_len(out, tensor->data + i * BF16_SIZE, BF16_SIZE);
    }
}

static gboolean flush_aligned(int fd, GString *out)
{
    while (out->len % ALIGNMENT)
        g_string_append_c(out, '\0');
    gboolean written = files_write_all(fd, out->str, out->len);
    g_string_truncate(out, 0);
    return written;
}

static gboolean write_model(const Conversion *conversion, const char *path, GCancellable *cancel,
                            GError **error)
{
    g_autoptr(GString) out = g_string_new(GGUF_MAGIC);
    gguf_put_u32(out, GGUF_VERSION);
    gguf_put_u64(out, conversion->tensors->len);
    gguf_put_u64(out, conversion->key_count);
    g_string_append_len(out, conversion->keys->str, (gssize)conversion->keys->len);
    g_string_append_len(out, conversion->directory->str, (gssize)conversion->directory->len);
    g_auto(Fd) fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    gboolean written = fd >= 0 && flush_aligned(fd, out);
    for (guint i = 0; written && i < conversion->tensors->len; i++) {
        if (!not_cancelled(cancel, error))
            return FALSE;
        put_tensor(out, &g_array_index(conversion->tensors, Tensor, i));
        written = flush_aligned(fd, out);
    }
    return written || fail_errno(error, path);
}

static GPtrArray *map_weights(const char *folder, const char *const *files, GError **error)
{
    g_autoptr(GPtrArray) shards = g_ptr_array_new_with_free_func((GDestroyNotify)g_mapped_file_unref);
    for (; *files; files++) {
        if (!g_str_has_suffix(*files, ".safetensors"))
            continue;
        g_autofree char *path = g_build_filename(folder, *files, NULL);
        GMappedFile *shard = g_mapped_file_new(path, FALSE, error);
        if (!shard)
            return NULL;
        g_ptr_array_add(shards, shard);
    }
    return g_steal_pointer(&shards);
}

gboolean convert_model(const char *folder, const Original *original, const char *output, GCancellable *cancel,
                       GError **error)
{
    g_autoptr(GPtrArray) shards = map_weights(folder, original->files, error);
    if (!shards)
        return FALSE;
    g_autoptr(json_t) config = load_json(folder, "config.json");
    g_autoptr(GString) keys = g_string_new(NULL);
    g_autoptr(GString) directory = g_string_new(NULL);
    g_autoptr(GArray) tensors = g_array_new(FALSE, FALSE, sizeof(Tensor));
    Conversion conversion = {.config = config, .keys = keys, .directory = directory, .tensors = tensors};
    put_settings(&conversion);
    gboolean is_sound = g_strv_contains(architectures, json_text_or_empty(config, "model_type")) &&
                        put_tokenizer(&conversion, folder, original->pretokenizer);
    for (guint i = 0; is_sound && i < shards->len; i++)
        is_sound = add_tensors(&conversion, shards->pdata[i]);
    if (!is_sound)
        return fail(error, CADRE_ERROR_FAILED, _("The model in %s is not of a kind that Cadre can convert."),
                    folder);
    return write_model(&conversion, output, cancel, error);
}
