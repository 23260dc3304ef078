#include "model/facts.h"

#include "base/error.h"
#include "base/files.h"
#include "model/describe.h"
#include "model/gguf.h"

enum {
    DEFAULT_WINDOW = 8192,
    SMALLEST_WINDOW = 16,
    PROBE_SECONDS = 20,
    STATUS_LOADING = 503,
    FIRST_ASKED_WINDOW = 8192,
};

#define SMALL_PARAMETERS 3.5e9

typedef struct {
    Prober prober; /* first, so that its function can find the rest */
    Server *server;
    const Route *route;
    json_t *answers;    /* to each GET so far, by path */
    GError *failure;    /* once there is one, nothing more is asked */
    gboolean is_mute;   /* likewise: it took a request and let the time run out, as busy servers may */
    gboolean is_unsure; /* an answer is missing that it may give later */
} Probe;

static void note_failure(Probe *probe, const HttpResponse *response, const GError *cause, gint64 deadline)
{
    if (cause->code != CADRE_ERROR_FAILED)
        probe->failure = g_error_copy(cause);
    else if (!response->connected)
        fail(&probe->failure, CADRE_ERROR_FAILED,
             _("The model %s cannot be reached (%s). Start its server, or correct its base_url in "
               "config.toml."),
             probe->server->settings->name, cause->message);
    probe->is_mute = g_get_monotonic_time() > deadline;
}

static json_t *fetch(Probe *probe, const char *path, const json_t *body)
{
    double stated =
        json_number_value(json_object_get(probe->server->settings->settings, "first_token_timeout"));
    g_autofree char *json = json_to_text(body);
    HttpRequest request = {path, .json = json,
                           .total_seconds = stated ? CLAMP((int)stated, 1, PROBE_SECONDS) : PROBE_SECONDS};
    gint64 deadline = g_get_monotonic_time() + request.total_seconds * (G_TIME_SPAN_SECOND * 9 / 10);
    g_auto(HttpResponse) response = {0};
    g_autoptr(GError) cause = NULL;
    if (!server_send(probe->server, probe->route, request, &response, &cause))
        note_failure(probe, &response, cause, deadline);
    probe->is_unsure |=
        probe->is_mute || response.status == STATUS_LOADING || (cause && probe->server->engine);
    return !cause && http_status_is_success(response.status) ? json_loads(response.body->str, 0, NULL) : NULL;
}

static const json_t *ask(Prober *prober, const char *path, const json_t *body)
{
    Probe *probe = (Probe *)prober;
    if (!json_object_get(probe->answers, path) && !probe->failure && !probe->is_mute) {
        json_t *answer = fetch(probe, path, body);
        json_object_set_new(probe->answers, path, answer ? answer : json_null());
    }
    return json_object_get(probe->answers, path);
}

static gboolean has_no_path(const char *url)
{
    return !strchr(strstr(url, "://") + strlen("://"), '/');
}

static const Provider *identify(Probe *probe)
{
    Server *server = probe->server;
    if (has_no_path(server->url)) {
        gboolean is_versioned = server->stated || json_at(ask(&probe->prober, "/v1/models", NULL), "data");
        g_atomic_int_set(&server->lacks_version, is_versioned);
    }
    if (server->stated)
        return server->stated;
    const Provider *provider = providers;
    for (; provider[1].name; provider++) {
        const json_t *sign =
            provider->sign ? json_at(ask(&probe->prober, provider->probe, NULL), provider->sign) : NULL;
        if (sign && !json_is_null(sign))
            break;
    }
    g_atomic_pointer_set(&server->wire, provider->wire);
    return provider;
}

static gsize choose_window(const Server *server, const Provider *provider, gint64 stated)
{
    gint64 configured = server->settings->context_length;
    if (stated >= SMALLEST_WINDOW)
        return (gsize)MIN(stated, configured ? configured : G_MAXINT / 4);
    if (server->engine || configured)
        return (gsize)(server->engine ? server->config->engine.context_length : configured);
    return provider->window ? provider->window : DEFAULT_WINDOW;
}

static const char *identity_of(const Server *server, const char *model)
{
    g_autofree char *path = server->engine ? engine_model(server->engine, NULL) : NULL;
    g_autofree char *file = path ? files_identity(path) : NULL;
    g_autofree char *name = path ? g_path_get_basename(path) : NULL;
    const ModelConfig *settings = server->settings;
    g_autofree char *identity = g_strjoin(" ", settings->base_url ? settings->base_url : settings->name,
                                          name ? name : model, file, NULL);
    return g_intern_string(identity);
}

static ModelTraits traits_from(const Server *server, const Provider *provider, const Description *found)
{
    Setting small = server->engine ? server->config->engine.small : server->settings->small;
    const json_t *vision = json_object_get(server->settings->settings, "vision");
    gboolean is_small = found->parameters > 0 && found->parameters < SMALL_PARAMETERS;
    return (ModelTraits){
        .identity = identity_of(server, found->model ? found->model : server->settings->model),
        .window = choose_window(server, provider, found->window),
        .small = small == SETTING_AUTO ? is_small : small == SETTING_ON,
        .vision = vision ? json_is_true(vision) : found->vision,
        .continues = server->engine || provider->family == FAMILY_LLAMA,
    };
}

gboolean facts_foresee(const Server *server, ServerFacts *facts)
{
    g_autofree char *path =
        server->engine && !g_atomic_int_get(&server->is_known) ? engine_model(server->engine, NULL) : NULL;
    GgufFacts header;
    if (!path || !gguf_inspect(path, &header, NULL) || !header.parameters)
        return FALSE;
    Description found = {
        .parameters = header.parameters,
        .window = engine_window(server->config, header.window),
        .vision = json_text(json_object_get(server->config->settings, "engine"), "vision_path") != NULL};
    facts->traits = traits_from(server, providers, &found);
    return facts->traits.small;
}

static ServerFacts facts_from(const Server *server, const Provider *provider, const Description *found)
{
    const char *wanted = server->settings->model;
    return (ServerFacts){
        .traits = traits_from(server, provider, found),
        .provider = provider,
        .model = g_intern_string(wanted         ? wanted
                                 : found->model ? found->model
                                                : ""),
        .markers = g_intern_string(found->markers ? found->markers : ""),
        .quirks = provider->quirks | found->quirks | (found->takes_grammar ? 0 : QUIRK_NO_GRAMMAR),
    };
}

static gboolean learn(Server *server, const Route *route, GError **error)
{
    g_autoptr(json_t) answers = json_object();
    Probe probe = {
        .prober = {ask, server->settings->model}, .server = server, .route = route, .answers = answers};
    const Provider *provider = identify(&probe);
    Description found = describe_model(&probe.prober, provider);
    if (probe.failure) {
        g_propagate_error(error, probe.failure);
        return FALSE;
    }
    server->facts = facts_from(server, provider, &found);
    gsize window = server->facts.traits.window;
    gint64 first_asked =
        server->settings->context_length ? (gint64)window : MAX(found.loaded, FIRST_ASKED_WINDOW);
    g_atomic_int_set(&server->asked_window, (gint)MIN(first_asked, (gint64)window));
    g_atomic_int_set(&server->learnt_window, 0);
    if (found.is_relayed)
        g_atomic_int_set(&server->is_relay, TRUE);
    g_atomic_int_set(&server->is_known, !probe.is_unsure && !found.is_provisional);
    /* Other servers hold requests back themselves; llama-server lets them overrun its shared pool. */
    if (found.slots)
        queue_resize(server->queue, (Capacity){found.slots, window});
    return TRUE;
}

gboolean facts_of(Server *server, const Route *route, ServerFacts *facts, GError **error)
{
    if (!server_permits(server, route, error) ||
        (server->engine && !engine_ensure(server->engine, route->cancel, error)))
        return FALSE;
    g_autoptr(Seat) lock = queue_enter(server->probing, 0, route->cancel, error);
    if (!lock || (!g_atomic_int_get(&server->is_known) && !learn(server, route, error)))
        return FALSE;
    *facts = server->facts;
    facts->quirks |= (guint)g_atomic_int_get(&server->learnt_quirks);
    gsize learnt = (gsize)g_atomic_int_get(&server->learnt_window);
    facts->traits.window = learnt ? learnt : facts->traits.window;
    return server_permits(server, route, error);
}

void facts_forget(Server *server)
{
    g_atomic_int_set(&server->is_known, FALSE);
}
