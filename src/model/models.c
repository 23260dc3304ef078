/* Routing: which server gets a request, how often it is tried, and who stands in when it is down. */
#include "model/models.h"

#include "base/error.h"
#include "model/body.h"
#include "model/facts.h"
#include "model/route.h"
#include "model/window.h"

enum {
    MOST_RETRIES = 4,
    FIRST_PAUSE_MS = 500,
    LONGEST_PAUSE_SECONDS = 60,
    BRIEF_PAUSE_SECONDS = 5, /* any longer, and a fallback is quicker */
    REMOTE_STEPS = 4,
};

/* These are refused for their own content, so the next request gets its chance. */
#define PASSING_QUIRKS (QUIRK_NO_GRAMMAR | QUIRK_NO_PICTURES | QUIRK_PLAIN_TOOLS)

/* One thing to ask of a server whose facts are in `attempt`. */
typedef gboolean (*Question)(Attempt *attempt, gpointer answer, GError **error);

Models *models_new(const Config *config)
{
    Models *models = g_new0(Models, 1);
    models_reconfigure(models, config);
    return models;
}

void models_free(Models *models)
{
    g_slist_free_full(models->tables, (GDestroyNotify)g_hash_table_unref);
    g_free(models);
}

guint models_parallel_steps(const Models *models)
{
    const Config *config = models->config;
    if (config->parallel_tasks)
        return (guint)config->parallel_tasks;
    guint remote = 0;
    for (guint i = 0; i < config->roles->len; i++) {
        const GPtrArray *pool = route_pool(models, ((const Role *)config->roles->pdata[i])->model, NULL);
        if (pool && !((const Server *)pool->pdata[0])->engine)
            remote = MAX(remote, pool->len);
    }
    /* One step more than the engine serves, so that it works while another step runs a tool. */
    return remote ? remote * REMOTE_STEPS : engine_slots(config) + 1;
}

static gboolean ask_server(Attempt *attempt, Question question, gpointer answer, GError **error)
{
    g_autoptr(json_t) sampling = route_sampling(attempt->route, attempt->server);
    attempt->sampling = sampling;
    attempt->remedy = REMEDY_FALLBACK;
    attempt->retry_after = 0;
    gboolean is_foreseen = !attempt->chat && facts_foresee(attempt->server, &attempt->facts);
    if (!is_foreseen && !facts_of(attempt->server, attempt->route, &attempt->facts, error))
        return FALSE;
    attempt->facts.traits.max_tokens = (gsize)json_int(sampling, "max_tokens");
    /* That another request had to stop thinking is no reason to ignore the user's wish for this one. */
    if (json_flag(sampling, "thinking"))
        attempt->facts.quirks &= ~(guint)QUIRK_THINKS;
    return question(attempt, answer, error);
}

/* Adds to `outages` why each server that was passed over failed. Leaves the last one asked in `attempt`. */
static gboolean ask(Models *models, Attempt *attempt, Question question, gpointer answer, json_t *outages,
                    GError **error)
{
    g_autoptr(GPtrArray) servers = route_servers(models, attempt->route, TRUE, error);
    while (servers && servers->len) {
        attempt->pick = pool_take(servers, attempt->chat ? attempt->chat->messages : NULL);
        attempt->server = attempt->pick.server;
        g_autoptr(GError) cause = NULL;
        gboolean has_answered = ask_server(attempt, question, answer, &cause);
        pool_release(attempt->server);
        if (has_answered)
            return TRUE;
        if (attempt->remedy == REMEDY_NONE || cause->code == CADRE_ERROR_CANCELLED) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
        pool_note_outage(attempt->server, attempt->retry_after);
        facts_forget(attempt->server);
        json_append_text(outages, cause->message);
        g_autofree char *all = json_join(outages, "\n");
        if (!servers->len)
            g_set_error_literal(error, cause->domain, cause->code, all);
    }
    return FALSE;
}

static gboolean ask_traits(Attempt *attempt, gpointer traits, G_GNUC_UNUSED GError **error)
{
    *(ModelTraits *)traits = attempt->facts.traits;
    return TRUE;
}

gboolean models_traits(Models *models, const Route *route, ModelTraits *traits, GError **error)
{
    g_autoptr(json_t) outages = json_array();
    return ask(models, &(Attempt){.route = route}, ask_traits, traits, outages, error);
}

static gboolean ask_count(Attempt *attempt, gpointer tokens, GError **error)
{
    g_autoptr(json_t) body = body_build(attempt);
    *(gsize *)tokens = window_count(attempt, body);
    return not_cancelled(attempt->route->cancel, error);
}

gboolean models_count(Models *models, const Route *route, const Chat *chat, gsize *tokens, GError **error)
{
    g_autoptr(json_t) outages = json_array();
    return ask(models, &(Attempt){.route = route, .chat = chat}, ask_count, tokens, outages, error);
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

/* Waiting for a server is for when nothing better is at hand, or the trouble looks brief. */
static gboolean is_worth_waiting_for(const Attempt *attempt)
{
    const Pick *pick = &attempt->pick;
    return !pick->has_relief || !(pick->has_twin || pick->is_on_trial || attempt->is_unreachable ||
                                  attempt->retry_after > BRIEF_PAUSE_SECONDS);
}

/* Ends, because each reshaping adds a quirk or moves the window towards a bound, and retries are counted. */
static gboolean ask_chat(Attempt *attempt, gpointer answer, GError **error)
{
    json_t **reply = answer;
    g_autoptr(GError) cause = NULL;
    for (guint retries = 0; !(*reply = attempt_chat(attempt, &cause)); g_clear_error(&cause)) {
        if (attempt->remedy == REMEDY_RETRY && retries < MOST_RETRIES && is_worth_waiting_for(attempt)) {
            back_off(attempt, retries++);
        } else if (attempt->remedy != REMEDY_RESHAPE) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        }
    }
    g_atomic_int_or(&attempt->server->learnt_quirks, attempt->facts.quirks & ~(guint)PASSING_QUIRKS);
    return TRUE;
}

json_t *models_chat(Models *models, const Route *route, const Chat *chat, GError **error)
{
    g_autoptr(json_t) outages = json_array();
    Attempt attempt = {.route = route, .chat = chat};
    json_t *reply = NULL;
    if (!ask(models, &attempt, ask_chat, &reply, outages, error))
        return NULL;
    if (json_array_size(outages))
        json_object_set(reply, "outages", outages);
    const GPtrArray *pool = route_pool(models, attempt.server->settings->name, NULL);
    guint place = 0;
    if (pool->len > 1 && g_ptr_array_find((GPtrArray *)pool, attempt.server, &place))
        json_object_set_new(reply, "server", json_integer(place + 1));
    return reply;
}
