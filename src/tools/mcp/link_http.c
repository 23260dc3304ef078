/* A server at a URL. Each message is one POST, answered by JSON or by a stream of events. Redirects are not
 * followed, so a key goes only where the config says. */
#include "tools/mcp/link.h"

#include "base/http.h"
#include "base/json_foreign.h"
#include "base/sse.h"
#include "tools/mcp/headers.h"
#include "tools/outside.h"

enum {
    QUOTED_TOKENS = 60
};

typedef struct {
    Link link;
    const char *url;
    char *token;
    json_t *headers; /* the configured ones, as "Name: value" */
    char *session;   /* older revisions only */
} Http;

/* One POST under way. */
typedef struct {
    Http *http;
    const json_t *message;
    Exchange *exchange;
    const HttpResponse *response;
    Sse *events;
    GString *body;
} Post;

static gboolean is_modern(const Http *http)
{
    return g_str_equal(http->link.version, MCP_MODERN);
}

static GStrv headers_for(const Http *http, const json_t *message, const json_t *schema)
{
    g_autoptr(json_t) headers = json_copy(http->headers);
    json_append_text(headers, "Accept: application/json, text/event-stream");
    if (*http->link.version)
        json_array_append_new(headers, json_sprintf("MCP-Protocol-Version: %s", http->link.version));
    if (http->session)
        json_array_append_new(headers, json_sprintf("Mcp-Session-Id: %s", http->session));
    if (is_modern(http))
        headers_mirror(headers, message, schema);
    return json_to_strv(headers);
}

static void keep_session(Http *http, const HttpResponse *response)
{
    if (!http->session && !is_modern(http) && response->headers)
        http->session = g_strdup(g_hash_table_lookup(response->headers, "mcp-session-id"));
}

/* A server may hold the stream open after its answer, so that ends the exchange. */
static gboolean take_message(const char *text, gpointer data, GError **error)
{
    Post *post = data;
    Link *link = &post->http->link;
    g_autoptr(json_t) heard = json_parse_foreign(text);
    g_autoptr(json_t) reply = link_hear(link, post->message, heard, post->exchange);
    g_auto(Exchange) aside = {post->exchange->deadline, .cancel = post->exchange->cancel};
    if (reply)
        link->send(link, reply, &aside, NULL);
    return !post->exchange->answer || fail(error, CADRE_ERROR_CANCELLED, "answered");
}

static gboolean receive(G_GNUC_UNUSED long status, const char *bytes, gsize size, gpointer data,
                        GError **error)
{
    Post *post = data;
    keep_session(post->http, post->response);
    const char *type = g_hash_table_lookup(post->response->headers, "content-type");
    if (type && g_str_has_prefix(type, "text/event-stream"))
        return sse_feed(post->events, bytes, size, error);
    return g_string_append_len(post->body, bytes, (gssize)size)->len <= MCP_LARGEST_MESSAGE ||
           fail(error, CADRE_ERROR_FAILED, _("A message is over the limit of %d MiB."),
                MCP_LARGEST_MESSAGE >> 20);
}

/* A 4xx means that nothing ran. Its JSON-RPC error counts as the answer, whatever its id. */
static gboolean take_refusal(Http *http, const HttpResponse *response, Exchange *exchange, GError **error)
{
    long status = response->status;
    exchange->may_have_run = status >= 500;
    if (status == 401 || status == 403)
        return fail(error, CADRE_ERROR_INPUT,
                    _("The server refused Cadre (HTTP %ld). Check `token_env` and the key that it names."),
                    status);
    exchange->is_stale = http->session && (status == 404 || status == 400);
    g_autoptr(json_t) body = json_parse_foreign(response->body->str);
    if (status < 500 && !exchange->is_stale && json_is_object(json_object_get(body, "error"))) {
        exchange->answer = g_steal_pointer(&body);
        return TRUE;
    }
    g_autofree char *valid = g_utf8_make_valid(response->body->str, -1);
    g_autofree char *start = text_clip(valid, QUOTED_TOKENS);
    return fail(error, CADRE_ERROR_FAILED, _("The server answered HTTP %ld. %s"), status, start);
}

static gboolean http_link_send(Link *link, const json_t *message, Exchange *exchange, GError **error)
{
    Http *http = (Http *)link;
    g_auto(HttpResponse) response = {0};
    g_autoptr(GString) body = g_string_new(NULL);
    Post post = {http, message, exchange, &response, NULL, body};
    g_autoptr(Sse) events = post.events = sse_new(MCP_LARGEST_MESSAGE, take_message, &post);
    g_auto(GStrv) headers = headers_for(http, message, exchange->schema);
    g_autofree char *text = json_to_text(message);
    g_autoptr(GError) failure = NULL;
    gboolean is_whole = http_send(&(HttpRequest){.url = http->url,
                                                 .bearer = http->token,
                                                 .headers = (const char *const *)headers,
                                                 .json = text,
                                                 .direct = http_is_local(http->url),
                                                 .total_seconds = seconds_until(exchange->deadline),
                                                 .cancel = exchange->cancel,
                                                 .receive = receive,
                                                 .data = &post},
                                  &response, &failure);
    if (is_whole && !http_status_is_success(response.status))
        return take_refusal(http, &response, exchange, error);
    if (is_whole && sse_finish(events, NULL))
        take_message(body->str, &post, NULL);
    if (exchange->answer || (is_whole && !(json_text(message, "method") && json_object_get(message, "id"))))
        return TRUE;
    exchange->may_have_run = response.connected;
    if (response.connected && !is_modern(http))
        link_give_up(link, message);
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    return is_whole && fail(error, CADRE_ERROR_FAILED, _("The server's reply held no MCP answer."));
}

static gboolean http_link_is_open(G_GNUC_UNUSED Link *link)
{
    return TRUE;
}

static void http_link_close(Link *link)
{
    Http *http = (Http *)link;
    g_auto(GStrv) headers = http->session ? headers_for(http, NULL, NULL) : NULL;
    g_auto(HttpResponse) response = {0};
    if (http->session)
        http_send(&(HttpRequest){.url = http->url,
                                 .method = "DELETE",
                                 .bearer = http->token,
                                 .headers = (const char *const *)headers,
                                 .direct = http_is_local(http->url),
                                 .total_seconds = 2},
                  &response, NULL);
    g_free(http->token);
    g_free(http->session);
    json_decref(http->headers);
    g_free(http);
}

static json_t *configured_headers(const Config *config, const json_t *settings, GError **error)
{
    g_autoptr(json_t) headers = json_array();
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(settings, "headers"), name, value)
        json_array_append_new(headers, json_sprintf("%s: %s", name, json_string_value(value)));
    json_object_foreach (json_object_get(settings, "headers_env"), name, value) {
        g_autofree char *key = outside_key(config, json_string_value(value), error);
        if (!key)
            return NULL;
        json_array_append_new(headers, json_sprintf("%s: %s", name, key));
    }
    return g_steal_pointer(&headers);
}

Link *link_connect(const Config *config, const json_t *settings, GError **error)
{
    g_autoptr(json_t) headers = configured_headers(config, settings, error);
    const char *token_name = json_text(settings, "token_env");
    char *token = headers && token_name ? outside_key(config, token_name, error) : NULL;
    if (!headers || (token_name && !token))
        return NULL;
    Http http = {{.send = http_link_send, .is_open = http_link_is_open, .close = http_link_close},
                 json_text(settings, "url"),
                 token,
                 .headers = g_steal_pointer(&headers)};
    return g_memdup2(&http, sizeof http);
}
