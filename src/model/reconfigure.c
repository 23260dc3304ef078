/* Changing the settings of models that are in use. Nothing is freed before models_free, because requests
 * under way may hold it. A model whose settings are the same keeps what has been learnt of it, and its queue.
 */
#include "model/facts.h"
#include "model/route.h"

static gboolean is_same_model(const ModelConfig *a, const ModelConfig *b)
{
    return json_equal(a->settings, b->settings) && g_strcmp0(a->api_key, b->api_key) == 0;
}

static GPtrArray *add_pool(GHashTable *pools, const char *name)
{
    GPtrArray *pool = g_ptr_array_new_with_free_func((GDestroyNotify)server_free);
    g_hash_table_replace(pools, (gpointer)name, pool);
    return pool;
}

static void add_model(GHashTable *pools, const Config *config, const ModelConfig *settings)
{
    const GPtrArray *before = g_hash_table_lookup(pools, settings->name);
    if (before && is_same_model(((const Server *)before->pdata[0])->settings, settings))
        return;
    GPtrArray *pool = add_pool(pools, settings->name);
    if (settings->base_url)
        g_ptr_array_add(pool, server_new(config, settings, settings->base_url));
    json_each (url, json_object_get(settings->settings, "base_url"))
        g_ptr_array_add(pool, server_new(config, settings, json_string_value(url)));
}

static void tell_server(gpointer data, gpointer config)
{
    Server *server = data;
    gboolean is_other_engine = server->engine && !engine_settings_equal(server->config, config);
    server->config = config;
    if (server->engine)
        engine_reconfigure(server->engine, config);
    if (is_other_engine) {
        g_atomic_int_set(&server->learnt_quirks, 0);
        facts_forget(server);
    }
}

static void tell_pool(G_GNUC_UNUSED gpointer name, gpointer pool, gpointer config)
{
    g_ptr_array_foreach(pool, tell_server, config);
}

static void keep_pool(gpointer name, gpointer pool, gpointer pools)
{
    g_hash_table_insert(pools, name, g_ptr_array_ref(pool));
}

/* Even a server that was replaced hears of it, so that turning the cloud off stops its retries too. */
void models_reconfigure(Models *models, const Config *config)
{
    GHashTable *pools =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    if (models->pools)
        g_hash_table_foreach(models->pools, keep_pool, pools);
    else
        g_ptr_array_add(add_pool(pools, ENGINE_MODEL), server_for_engine(config, ENGINE_CHATS));
    if (json_text(json_object_get(config->settings, "engine"), "embedding_path") &&
        !g_hash_table_contains(pools, EMBEDDER_MODEL))
        g_ptr_array_add(add_pool(pools, EMBEDDER_MODEL), server_for_engine(config, ENGINE_EMBEDS));
    for (guint i = 0; i < config->models->len; i++)
        add_model(pools, config, config->models->pdata[i]);
    for (const GSList *table = models->tables; table; table = table->next)
        g_hash_table_foreach(table->data, tell_pool, (gpointer)config);
    models->tables = g_slist_prepend(models->tables, pools);
    models->pools = pools;
    models->config = config;
}
