#include "model/server.h"

#include "base/error.h"
#include "model/refusal.h"
#include "model/usage.h"

enum {
    CONNECT_SECONDS = 15
};

#define ENGINE_URL "http://localhost/v1"
#define UNLIMITED ((Capacity){G_MAXUINT, G_MAXSIZE})
#define ENDPOINT "(/chat/completions|/messages|/api/chat|/embeddings|/images/generations)?/*$"

/* No public host has such a name. That alone proves nothing, so the address is checked too. */
#define LOCAL_NAME "^[^.:]*[a-z][^.:]*$|\\.(local|localhost|localdomain|lan|internal|home\\.arpa)\\.?$"

/* Ollama runs these on its makers' servers. */
#define RELAYED_MODEL ":(.*-)?cloud$"

Server *server_new(const Config *config, const ModelConfig *settings, const char *url)
{
    g_autoptr(GRegex) endpoint = g_regex_new(ENDPOINT, 0, 0, NULL);
    Server *server = g_new0(Server, 1);
    server->config = config;
    server->settings = settings;
    server->url = g_regex_replace_literal(endpoint, url, -1, 0, "", 0, NULL);
    server->stated = provider_find(json_text(settings->settings, "provider"), url);
    server->wire = server->stated ? server->stated->wire : &wire_openai;
    server->is_relay =
        settings->model && g_regex_match_simple(RELAYED_MODEL, settings->model, G_REGEX_CASELESS, 0);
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
    g_free(server->url);
    g_free(server);
}

static gboolean looks_local(const char *url)
{
    g_autofree char *host = http_host(url);
    return http_is_local(url) || (host && g_regex_match_simple(LOCAL_NAME, host, 0, 0));
}

gboolean server_is_cloud(const Server *server)
{
    Setting cloud = server->settings->cloud;
    return g_atomic_int_get(&server->is_relay) ||
           (cloud == SETTING_AUTO ? !looks_local(server->url) : cloud == SETTING_ON);
}

static gboolean cloud_permits(const Server *server, const Route *route, GError **error)
{
    const char *name = server->settings->name;
    if (route->is_private)
        return fail(error, CADRE_ERROR_INPUT,
                    _("This task is private, and %s is a cloud model. Give its roles a local model."), name);
    if (server->config->cloud_enabled)
        return usage_check_priced(server, error);
    if (g_atomic_int_get(&server->is_relay))
        return fail(
            error, CADRE_ERROR_INPUT,
            _("The server of %s runs this model in the cloud, and the cloud is off. In config.toml, name a "
              "local model, or set enabled = true under [cloud]."),
            name);
    return fail(error, CADRE_ERROR_INPUT,
                _("%s is a cloud model, and the cloud is off. In config.toml, set enabled = true under "
                  "[cloud], or cloud = false under [model.%s] if the server is your own."),
                name, name);
}

gboolean server_permits(const Server *server, const Route *route, GError **error)
{
    return !server_is_cloud(server) || cloud_permits(server, route, error);
}

static gboolean admit_local(const char *url, GInetAddress *address, G_GNUC_UNUSED gpointer data,
                            GError **error)
{
    g_autofree char *host = http_host(url);
    g_autofree char *found = g_inet_address_to_string(address);
    return http_address_is_local(address) ||
           fail(error, CADRE_ERROR_INPUT,
                _("%s has the address %s, which is not on a private network, so nothing was sent. If the "
                  "server "
                  "is your own, set cloud = false in its table in config.toml."),
                host, found);
}

static char *build_url(const Server *server, const char *path)
{
    gsize length = strlen(server->url);
    if (*path == '/' && g_str_has_suffix(server->url, "/v1"))
        length -= strlen("/v1");
    const char *between = *path == '/' ? "" : g_atomic_int_get(&server->lacks_version) ? "/v1/" : "/";
    return g_strdup_printf("%.*s%s%s", (int)length, server->url, between, path);
}

static gboolean send_patiently(const Server *server, HttpRequest *request, HttpResponse *response,
                               GError **error)
{
    gint64 seconds = json_int(server->settings->settings, "connect_timeout");
    request->connect_seconds = seconds ? (int)seconds : CONNECT_SECONDS;
    gint64 deadline = g_get_monotonic_time() + request->connect_seconds * (G_TIME_SPAN_SECOND * 9 / 10);
    g_autoptr(GError) cause = NULL;
    if (http_send(request, response, &cause))
        return TRUE;
    if (cause->code == CADRE_ERROR_FAILED && !response->connected && g_get_monotonic_time() > deadline)
        return fail(error, CADRE_ERROR_FAILED,
                    _("No connection was made in %d seconds; connect_timeout sets that limit."),
                    request->connect_seconds);
    g_propagate_error(error, g_steal_pointer(&cause));
    return FALSE;
}

gboolean server_send(const Server *server, const Route *route, HttpRequest request, HttpResponse *response,
                     GError **error)
{
    if (!server_permits(server, route, error))
        return FALSE;
    const Wire *wire = g_atomic_pointer_get(&server->wire);
    const char *key = server->settings->api_key;
    g_autofree char *key_header =
        key && wire->key_header ? g_strconcat(wire->key_header, ": ", key, NULL) : NULL;
    g_autofree char *url = build_url(server, request.url);
    gboolean must_be_local = server->settings->cloud == SETTING_AUTO && !cloud_permits(server, route, NULL);
    request.url = url;
    request.socket = server->engine ? engine_socket(server->engine) : NULL;
    request.bearer = key_header ? NULL : key;
    request.headers = (const char *[]){wire->header, key_header, NULL};
    request.direct = !server_is_cloud(server) || looks_local(url);
    request.admit = must_be_local ? admit_local : NULL;
    request.follow = FALSE;
    request.cancel = route->cancel;
    return send_patiently(server, &request, response, error);
}

json_t *server_call(const Server *server, const Route *route, const char *path, const json_t *body,
                    int seconds, GError **error)
{
    g_autofree char *json = json_to_text(body);
    g_auto(HttpResponse) response = {0};
    if (!server_send(server, route, (HttpRequest){path, .json = json, .total_seconds = seconds}, &response,
                     error))
        return NULL;
    g_autofree char *text = g_utf8_make_valid(response.body->str, -1);
    g_autoptr(json_t) answer = json_loads(text, 0, NULL);
    if (http_status_is_success(response.status) && answer && !refusal_is_in(answer))
        return g_steal_pointer(&answer);
    refusal_fail(error, server->settings->name, response.status, text);
    return NULL;
}
