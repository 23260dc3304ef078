/* Routing: which server gets a request, how often it is tried, and who stands in when it is down. */
#include "model/models.h"

#include "base/error.h"
#include "model/body.h"
#include "model/route.h"

enum {
    MOST_RETRIES = 4,
    FIRST_PAUSE_MS = 500,
    LONGEST_PAUSE_SECONDS = 60,
    OUTAGE_SECONDS = 60,
    REMOTE_STEPS = 4,
};

/* One thing to ask of a server whose facts are in `attempt`. */
typedef gboolean (*Question)(Attempt *attempt, gpointer answer, GError **error);

static void add_server(Models *models, Server *server)
{
    char *name = server->settings->name;
    if (!g_hash_table_contains(models->pools, name))
        g_hash_table_insert(models->pools, name, g_ptr_array_new_with_free_func((GDestroyNotify)server_free));
    g_ptr_array_add(g_hash_table_lookup(models->pools, name), server);
}

Models *models_new(const Config *config)
{
    Models *models = g_new(Models, 1);
    *models = (Models){
        config, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref)};
    add_server(models, server_for_engine(config, ENGINE_CHATS));
    if (json_text(json_object_get(config->settings, "engine"), "embedding_path"))
        add_server(models, server_for_engine(config, ENGINE_EMBEDS));
    for (guint i = 0; i < config->models->len; i++) {
        const ModelConfig *settings = config->models->pdata[i];
        add_server(models, server_new(config, settings, settings->base_url));
    }
    return models;
}

void models_free(Models *models)
{
    g_hash_table_unref(models->pools);
    g_free(models);
}

guint models_parallel_steps(const Models *models)
{
    const Config *config = models->config;
    if (config->parallel_tasks)
        return (guint)config->parallel_tasks;
    for (guint i = 0; i < config->roles->len; i++)
        if (!g_str_equal(((const Role *)config->roles->pdata[i])->model, ENGINE_MODEL))
            return REMOTE_STEPS;
    /* One step more than the engine serves, so that it works while another step runs a tool. */
    return engine_slots(config) + 1;
}

/* The model and its fallbacks that the route may use, with those that were just down last. */
static GPtrArray *list_candidates(const Models *models, const Route *route, GError **error)
{
    g_autoptr(GPtrArray) servers = route_servers(models, route, TRUE, error);
    if (!servers)
        return NULL;
    gint64 now = g_get_monotonic_time() / G_TIME_SPAN_SECOND;
    for (guint left = servers->len, i = 0; left--;) {
        if (g_atomic_int_get(&((Server *)servers->pdata[i])->down_until) > now)
            g_ptr_array_add(servers, g_ptr_array_steal_index(servers, i));
        else
            i++;
    }
    return g_steal_pointer(&servers);
}

static gboolean ask(Models *models, Attempt start, Question question, gpointer answer, GError **error)
{
    g_autoptr(GPtrArray) servers = list_candidates(models, start.route, error);
    if (!servers)
        return FALSE;
    g_autoptr(GError) outage = NULL;
    for (guint i = 0; i < servers->len; i++) {
        Attempt attempt = start;
        attempt.server = servers->pdata[i];
        attempt.remedy = REMEDY_FALLBACK;
        g_autoptr(GError) cause = NULL;
        g_autoptr(json_t) sampling = route_sampling(start.route, attempt.server);
        attempt.sampling = sampling;
        gboolean is_met = server_facts(attempt.server, start.route, &attempt.facts, &cause);
        attempt.facts.traits.max_tokens = (gsize)json_int(sampling, "max_tokens");
        if (is_met && question(&attempt, answer, &cause))
            return TRUE;
        if (attempt.remedy == REMEDY_NONE || g_error_matches(cause, CADRE_ERROR, CADRE_ERROR_CANCELLED)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
        gint64 now = g_get_monotonic_time() / G_TIME_SPAN_SECOND;
        g_atomic_int_set(&attempt.server->down_until, (gint)(now + OUTAGE_SECONDS));
        start.spent_ms = attempt.spent_ms;
        if (outage)
            g_prefix_error(&cause, "%s\n", outage->message);
        g_clear_error(&outage);
        outage = g_steal_pointer(&cause);
    }
    g_propagate_error(error, g_steal_pointer(&outage));
    return FALSE;
}

static gboolean ask_traits(Attempt *attempt, gpointer traits, G_GNUC_UNUSED GError **error)
{
    *(ModelTraits *)traits = attempt->facts.traits;
    return TRUE;
}

gboolean models_traits(Models *models, const Route *route, ModelTraits *traits, GError **error)
{
    return ask(models, (Attempt){.route = route}, ask_traits, traits, error);
}

static gboolean ask_count(Attempt *attempt, gpointer tokens, GError **error)
{
    g_autoptr(json_t) body = body_build(attempt);
    *(gsize *)tokens = server_count(attempt->server, attempt->route, &attempt->facts, body);
    return not_cancelled(attempt->route->cancel, error);
}

gboolean models_count(Models *models, const Route *route, const Chat *chat, gsize *tokens, GError **error)
{
    return ask(models, (Attempt){.route = route, .chat = chat}, ask_count, tokens, error);
}

/* A cancellation ends the pause early, and the next try reports it. */
static void back_off(const Attempt *attempt, guint retries)
{
    gint64 asked_ms = CLAMP(attempt->retry_after, 0, LONGEST_PAUSE_SECONDS) * 1000;
    GPollFD cancelled = {0};
    gboolean can_cancel = g_cancellable_make_pollfd(attempt->route->cancel, &cancelled);
    g_poll(&cancelled, can_cancel, (gint)MAX(asked_ms, (gint64)FIRST_PAUSE_MS << retries));
    if (can_cancel)
        g_cancellable_release_fd(attempt->route->cancel);
}

/* Ends, because each reshaping adds a quirk and retries are counted. */
static gboolean ask_chat(Attempt *attempt, gpointer answer, GError **error)
{
    json_t **reply = answer;
    g_autoptr(GError) cause = NULL;
    for (guint retries = 0; !(*reply = attempt_chat(attempt, &cause)); g_clear_error(&cause)) {
        if (attempt->remedy == REMEDY_RETRY && retries < MOST_RETRIES) {
            back_off(attempt, retries++);
        } else if (attempt->remedy != REMEDY_RESHAPE) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
    }
    /* A grammar is refused for its own content, so the next one gets its chance. */
    g_atomic_int_or(&attempt->server->learnt_quirks, attempt->facts.quirks & ~(guint)QUIRK_NO_GRAMMAR);
    return TRUE;
}

json_t *models_chat(Models *models, const Route *route, const Chat *chat, GError **error)
{
    json_t *reply = NULL;
    ask(models, (Attempt){.route = route, .chat = chat}, ask_chat, &reply, error);
    return reply;
}
