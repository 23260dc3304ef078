#include "model/server.h"

#include "base/error.h"
#include "base/files.h"
#include "model/refusal.h"

enum {
    DEFAULT_WINDOW = 8192,
    PROBE_SECONDS = 20,
    STATUS_LOADING = 503,
    TEMPLATE_TOKENS = 32, /* a default system prompt and the reply's opening */
};

#define ENGINE_URL "http://localhost/v1"
#define SMALL_PARAMETERS 2.9e9
#define UNLIMITED ((Capacity){G_MAXUINT, G_MAXSIZE})

Server *server_new(const Config *config, const ModelConfig *settings, const char *url)
{
    Server *server = g_new0(Server, 1);
    server->config = config;
    server->settings = settings;
    server->url = url;
    server->queue = queue_new(UNLIMITED);
    server->probing = queue_new(ONE_AT_A_TIME);
    return server;
}

Server *server_for_engine(const Config *config, EngineJob job)
{
    static char *none[] = {NULL};
    static const ModelConfig settings[] = {
        [ENGINE_CHATS] = {.name = ENGINE_MODEL, .base_url = ENGINE_URL, .fallbacks = none},
        [ENGINE_EMBEDS] = {.name = EMBEDDER_MODEL, .base_url = ENGINE_URL, .fallbacks = none},
    };
    Server *server = server_new(config, &settings[job], ENGINE_URL);
    server->engine = engine_new(config, job);
    return server;
}

void server_free(Server *server)
{
    g_clear_pointer(&server->engine, engine_free);
    queue_free(server->queue);
    queue_free(server->probing);
    g_free(server);
}

static gboolean setting_or(Setting setting, gboolean automatic)
{
    return setting == SETTING_AUTO ? automatic : setting == SETTING_ON;
}

gboolean server_is_cloud(const Server *server)
{
    return setting_or(server->settings->cloud, !http_is_local(server->url));
}

gboolean server_permits(const Server *server, const Route *route, GError **error)
{
    const char *name = server->settings->name;
    if (!server_is_cloud(server))
        return TRUE;
    if (route->is_private)
        return fail(error, CADRE_ERROR_INPUT,
                    _("This task is private, and %s is a cloud model. Give its roles a local model."), name);
    return server->config->cloud_enabled ||
           fail(error, CADRE_ERROR_INPUT,
                _("%s is a cloud model, and the cloud is off. In config.toml, set enabled = true under "
                  "[cloud], or cloud = false under [model.%s] if the server is your own."),
                name, name);
}

static char *build_url(const char *base_url, const char *path)
{
    g_autoptr(GString) url = g_string_new(base_url);
    while (g_str_has_suffix(url->str, "/"))
        g_string_truncate(url, url->len - 1);
    if (*path == '/' && g_str_has_suffix(url->str, "/v1"))
        g_string_truncate(url, url->len - strlen("/v1"));
    return g_strconcat(url->str, *path == '/' ? "" : "/", path, NULL);
}

gboolean server_send(const Server *server, const Route *route, HttpRequest request, HttpResponse *response,
                     GError **error)
{
    if (!server_permits(server, route, error))
        return FALSE;
    g_autofree char *url = build_url(server->url, request.url);
    request.url = url;
    request.socket = server->engine ? engine_socket(server->engine) : NULL;
    request.bearer = server->settings->api_key;
    request.direct = !server_is_cloud(server) || http_is_local(url);
    request.follow = FALSE;
    request.cancel = route->cancel;
    return http_send(&request, response, error);
}

json_t *server_call(const Server *server, const Route *route, const char *path, const json_t *body,
                    int seconds, GError **error)
{
    const char *name = server->settings->name;
    g_autofree char *json = json_to_text(body);
    g_auto(HttpResponse) response = {0};
    if (!server_send(server, route, (HttpRequest){path, .json = json, .total_seconds = seconds}, &response,
                     error))
        return NULL;
    g_autofree char *text = g_utf8_make_valid(response.body->str, -1);
    g_autoptr(json_t) answer = json_loads(text, 0, NULL);
    const json_t *problem = json_object_get(answer, "error");
    if (http_status_is_success(response.status) && answer && (!problem || json_is_null(problem)))
        return g_steal_pointer(&answer);
    refusal_fail(error, name, response.status, text);
    return NULL;
}

/* The answer of an endpoint that the server need not have; NULL for anything but JSON under a 2xx. */
static json_t *probe(const Server *server, const Route *route, const char *path, const json_t *body,
                     HttpResponse *response, GError **error)
{
    g_autofree char *json = body ? json_to_text(body) : NULL;
    HttpRequest request = {.url = path, .json = json, .total_seconds = PROBE_SECONDS};
    http_response_clear(response);
    if (!server_send(server, route, request, response, error) || !http_status_is_success(response->status))
        return NULL;
    return json_loads(response->body->str, 0, NULL);
}

static const json_t *find_model(const json_t *listing, const char *wanted)
{
    const json_t *models = json_object_get(listing, "data");
    json_each (model, models)
        if (!wanted || json_text_is(model, "id", wanted))
            return model;
    return NULL;
}

static gsize choose_window(const Server *server, const json_t *props, const json_t *model)
{
    gint64 configured = server->settings->context_length;
    gint64 stated[] = {
        json_int(json_object_get(props, "default_generation_settings"), "n_ctx"),
        json_int(json_object_get(model, "meta"), "n_ctx"),
        json_int(model, "max_model_len"),
        json_int(model, "context_length"),
        json_int(model, "context_window"),
        server->engine ? server->config->engine.context_length : configured,
    };
    for (gsize i = 0; i < G_N_ELEMENTS(stated); i++)
        if (stated[i] > 0)
            return (gsize)(configured ? MIN(stated[i], configured) : stated[i]);
    return DEFAULT_WINDOW;
}

static const char *identity_of(const Server *server, const char *model)
{
    g_autofree char *path = server->engine ? engine_model(server->engine, NULL) : NULL;
    g_autofree char *file = path ? files_identity(path) : NULL;
    g_autofree char *identity = g_strjoin(" ", server->settings->base_url, model, file, NULL);
    return g_intern_string(identity);
}

static ServerFacts read_facts(const Server *server, const json_t *props, const json_t *listing)
{
    const char *wanted = server->settings->model;
    gboolean is_llama = json_int(json_object_get(props, "default_generation_settings"), "n_ctx") > 0;
    /* llama-server has one model, and answers to any name. */
    const json_t *model = find_model(listing, is_llama ? NULL : wanted);
    double parameters = json_number_value(json_object_get(json_object_get(model, "meta"), "n_params"));
    Setting small = server->engine ? server->config->engine.small : server->settings->small;
    const json_t *abilities = json_object_get(props, "chat_template_caps");
    gboolean lacks_tools = json_is_false(json_object_get(abilities, "supports_tools")) ||
                           json_is_false(json_object_get(abilities, "supports_tool_calls"));
    g_autofree char *markers =
        g_strconcat(json_text_or_empty(props, "chat_template"), json_text_or_empty(props, "bos_token"),
                    json_text_or_empty(props, "eos_token"), NULL);
    return (ServerFacts){
        .traits.identity = identity_of(server, json_text(model, "id") ? json_text(model, "id") : wanted),
        .traits.window = choose_window(server, props, model),
        .traits.small = setting_or(small, parameters > 0 && parameters < SMALL_PARAMETERS),
        .traits.continues = is_llama,
        .model = g_intern_string(wanted ? wanted : json_text_or_empty(model, "id")),
        .markers = g_intern_string(markers),
        .is_llama = is_llama,
        /* Others imitate /props, but only llama.cpp, which names its build, takes a grammar. */
        .quirks =
            (lacks_tools ? QUIRK_NO_TOOLS : 0) | (json_text(props, "build_info") ? 0 : QUIRK_NO_GRAMMAR),
    };
}

static gboolean learn_facts(Server *server, const Route *route, GError **error)
{
    g_auto(HttpResponse) response = {0};
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) props = probe(server, route, "/props", NULL, &response, &cause);
    if (cause && !response.connected)
        return not_cancelled(route->cancel, error) &&
               fail(error, CADRE_ERROR_FAILED,
                    _("The model %s cannot be reached (%s). Start its server, or correct its base_url in "
                      "config.toml."),
                    server->settings->name, cause->message);
    gboolean is_loading = response.status == STATUS_LOADING;
    g_autoptr(json_t) listing = probe(server, route, "models", NULL, &response, NULL);
    if (!not_cancelled(route->cancel, error))
        return FALSE;
    server->facts = read_facts(server, props, listing);
    server->is_known = !is_loading && !(server->engine && cause);
    /* Other servers hold requests back themselves; llama-server lets them overrun its shared pool. */
    guint slots = (guint)CLAMP(json_int(props, "total_slots"), 1, G_MAXINT);
    if (server->facts.is_llama)
        queue_resize(server->queue, (Capacity){slots, server->facts.traits.window});
    return TRUE;
}

gboolean server_facts(Server *server, const Route *route, ServerFacts *facts, GError **error)
{
    if (!server_permits(server, route, error) ||
        (server->engine && !engine_ensure(server->engine, route->cancel, error)))
        return FALSE;
    g_autoptr(Seat) lock = queue_enter(server->probing, 0, route->cancel, error);
    if (!lock || (!server->is_known && !learn_facts(server, route, error)))
        return FALSE;
    *facts = server->facts;
    facts->quirks |= (guint)g_atomic_int_get(&server->learnt_quirks);
    return TRUE;
}

static gsize count_exactly(const Server *server, const Route *route, const json_t *body)
{
    g_auto(HttpResponse) response = {0};
    g_autoptr(json_t) rendered = probe(server, route, "/apply-template", body, &response, NULL);
    g_autoptr(json_t) text = json_pack("{ss sb}", "content", json_text(rendered, "prompt"), "add_special", 1);
    g_autoptr(json_t) counted = text ? probe(server, route, "/tokenize", text, &response, NULL) : NULL;
    return json_array_size(json_object_get(counted, "tokens"));
}

gsize server_count(const Server *server, const Route *route, const ServerFacts *facts, const json_t *body)
{
    gsize exact = facts->is_llama ? count_exactly(server, route, body) : 0;
    if (exact)
        return exact;
    g_autofree char *messages = json_to_text(json_object_get(body, "messages"));
    g_autofree char *tools = json_to_text(json_object_get(body, "tools"));
    return TEMPLATE_TOKENS + text_tokens(messages) + (tools ? text_tokens(tools) : 0);
}
