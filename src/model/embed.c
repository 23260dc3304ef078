/* Embeddings, from any server that has OpenAI's endpoint for them. */
#include "model/route.h"

#include "base/error.h"
#include "base/secrets.h"
#include "model/facts.h"
#include "model/usage.h"

#include <math.h>

enum {
    BATCH = 10, /* the most that some clouds take at once */
    BATCH_SECONDS = 600,
    MOST_DIMENSIONS = 16384,
    SHORTEST_CLIP = 128,
};

typedef struct {
    Server *server;
    const Route *route;
    ServerFacts facts;
    GArray *values;
    gsize dimensions;
} Embedding;

const char *models_embedder(const Models *models)
{
    const char *named = json_text(json_object_get(models->config->settings, "team"), "embedding_model");
    gboolean has_own =
        json_text(json_object_get(models->config->settings, "engine"), "embedding_path") != NULL;
    return named ? named : has_own ? EMBEDDER_MODEL : NULL;
}

void vectors_free(Vectors *vectors)
{
    g_free(vectors->values);
    g_free(vectors);
}

static gboolean add_vector(Embedding *embedding, const json_t *numbers)
{
    gsize size = json_array_size(numbers);
    double squares = 0;
    json_each (number, numbers)
        squares += json_number_value(number) * json_number_value(number);
    if (!isnormal(squares) || size > MOST_DIMENSIONS ||
        (embedding->dimensions && size != embedding->dimensions))
        return FALSE;
    embedding->dimensions = size;
    json_each (number, numbers) {
        float value = (float)(json_number_value(number) / sqrt(squares));
        g_array_append_val(embedding->values, value);
    }
    return TRUE;
}

static const json_t *vector_at(const json_t *items, gsize index)
{
    json_each (item, items)
        if ((json_object_get(item, "index") ? (gsize)json_int(item, "index") : item_index) == index)
            return json_object_get(item, "embedding");
    return NULL;
}

static json_t *ask_for_vectors(const Embedding *embedding, const json_t *input, GError **error)
{
    g_autoptr(json_t) body = json_pack("{ss sO}", "model", embedding->facts.model, "input", input);
    gint64 started = g_get_monotonic_time();
    json_t *answer =
        server_call(embedding->server, embedding->route, "embeddings", body, BATCH_SECONDS, error);
    if (!answer)
        return NULL;
    g_autofree char *all = json_join(input, "\n");
    g_autoptr(json_t) usage =
        usage_read(embedding->server, json_object_get(answer, "usage"), text_tokens(all), 0);
    usage_meter(embedding->server, embedding->route, usage,
                (g_get_monotonic_time() - started) / G_TIME_SPAN_MILLISECOND);
    return answer;
}

static gboolean embed_within(Embedding *embedding, const json_t *texts, gsize tokens, GError **error)
{
    g_autoptr(json_t) masked = secrets_mask(texts);
    g_autoptr(json_t) input = json_array();
    json_each (text, masked) {
        const char *whole = text_is_blank(json_string_value(text)) ? "-" : json_string_value(text);
        json_array_append_new(input, json_stringn(whole, text_prefix_within(whole, tokens)));
    }
    g_autoptr(json_t) answer = ask_for_vectors(embedding, input, error);
    for (gsize i = 0; answer && i < json_array_size(texts); i++)
        if (!add_vector(embedding, vector_at(json_object_get(answer, "data"), i)))
            return fail(error, CADRE_ERROR_FAILED, _("The model %s gave no usable embeddings."),
                        embedding->server->settings->name);
    return answer != NULL;
}

/* Few servers state an embedding model's window, so a text is shortened only once it has been refused. */
static gboolean embed_batch(Embedding *embedding, const json_t *texts, GError **error)
{
    gsize tokens = 1;
    json_each (text, texts)
        tokens = MAX(tokens, text_tokens(json_string_value(text)));
    g_autoptr(GError) cause = NULL;
    for (; !embed_within(embedding, texts, tokens, &cause); g_clear_error(&cause)) {
        tokens = MIN(tokens * 2 / 3, embedding->facts.traits.window);
        if (cause->code != CADRE_ERROR_OVERFLOW || tokens < SHORTEST_CLIP) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean embed_on(Embedding *embedding, const json_t *texts, GError **error)
{
    if (!facts_of(embedding->server, embedding->route, &embedding->facts, error))
        return FALSE;
    g_autoptr(json_t) batch = json_array();
    json_each (text, texts) {
        json_array_append(batch, text);
        if (json_array_size(batch) < BATCH && text_index + 1 < json_array_size(texts))
            continue;
        if (!embed_batch(embedding, batch, error))
            return FALSE;
        json_array_clear(batch);
    }
    return TRUE;
}

Vectors *models_embed(Models *models, const Route *route, const json_t *texts, GError **error)
{
    g_autoptr(GPtrArray) servers = route_servers(models, route, FALSE, error);
    for (guint i = 0; servers && i < servers->len; i++) {
        g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(float));
        Embedding embedding = {.server = servers->pdata[i], .route = route, .values = values};
        if (!embed_on(&embedding, texts, i + 1 == servers->len ? error : NULL))
            continue;
        Vectors vectors = {embedding.dimensions, g_array_steal(values, NULL),
                           embedding.facts.traits.identity};
        return g_memdup2(&vectors, sizeof vectors);
    }
    return NULL;
}
