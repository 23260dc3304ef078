#include "server/guard.h"

#include "base/hash.h"
#include "server/access/accounts.h"

static const json_t *serve_settings(const Exchange *exchange)
{
    return json_object_get(exchange->config->settings, "serve");
}

static gboolean is_same_name(const char *a, const char *b)
{
    return a && b && g_ascii_strcasecmp(a, b) == 0;
}

/* Only a name can be made to resolve to this machine, so any address will do. */
static gboolean is_own_host(const Exchange *exchange, const char *header, GUri *public)
{
    g_autofree char *url = g_strconcat("http://", header, NULL);
    g_autoptr(GUri) uri = strpbrk(header, "/@?#%") ? NULL : g_uri_parse(url, G_URI_FLAGS_NONE, NULL);
    const char *host = uri ? g_uri_get_host(uri) : NULL;
    json_each (name, json_object_get(serve_settings(exchange), "names"))
        if (is_same_name(host, json_string_value(name)))
            return TRUE;
    return host && (g_hostname_is_ip_address(host) || is_same_name(host, "localhost") ||
                    (public && is_same_name(host, g_uri_get_host(public))));
}

/* A proxy may have put its own target in the Host header. */
static gboolean is_own_origin(const char *origin, const char *host, GUri *public)
{
    g_autoptr(GUri) uri = public ? g_uri_parse(origin, G_URI_FLAGS_SCHEME_NORMALIZE, NULL) : NULL;
    if (uri && is_same_name(g_uri_get_scheme(uri), g_uri_get_scheme(public)) &&
        is_same_name(g_uri_get_host(uri), g_uri_get_host(public)) &&
        g_uri_get_port(uri) == g_uri_get_port(public))
        return TRUE;
    const char *authority = strstr(origin, "://");
    return authority && is_same_name(authority + strlen("://"), host);
}

gboolean guard_origin(const Exchange *exchange, GError **error)
{
    const char *url = json_text(serve_settings(exchange), "url");
    g_autoptr(GUri) public = url ? g_uri_parse(url, G_URI_FLAGS_SCHEME_NORMALIZE, NULL) : NULL;
    const char *host = exchange_header(exchange, MHD_HTTP_HEADER_HOST) ?: "";
    const char *origin = exchange_header(exchange, MHD_HTTP_HEADER_ORIGIN);
    if (!is_own_host(exchange, host, public))
        return !!refuse(error, MHD_HTTP_MISDIRECTED_REQUEST,
                        _("This server does not answer to that name. Add it to serve.names in config.toml."));
    return !origin || is_own_origin(origin, host, public) ||
           refuse(error, MHD_HTTP_FORBIDDEN, _("Pages of other sites may not call this server."));
}

/* Browsers share cookies among a host's ports, so each workspace has its own name for one. */
static char *cookie_name(const Exchange *exchange)
{
    g_autofree char *hash = hash_text(exchange->site->workspace);
    return g_strdup_printf("cadre_%.8s", hash);
}

char *guard_cookie(const Exchange *exchange, const char *token)
{
    g_autofree char *name = cookie_name(exchange);
    gboolean is_secure =
        json_text(json_object_get(exchange->site->started_with->settings, "serve"), "certificate") ||
        g_str_has_prefix(exchange_header(exchange, MHD_HTTP_HEADER_ORIGIN) ?: "", "https:") ||
        is_same_name(exchange_header(exchange, "X-Forwarded-Proto"), "https");
    return g_strdup_printf("%s=%s; Path=/; Max-Age=%d; HttpOnly; SameSite=Strict%s", name, token ?: "",
                           token ? SESSION_SECONDS : 0, is_secure ? "; Secure" : "");
}

/* To a cookie, a page on another port is the same site. Its images and scripts send no Origin. */
const char *guard_token(const Exchange *exchange)
{
    const char *authorization = exchange_header(exchange, MHD_HTTP_HEADER_AUTHORIZATION);
    if (authorization && g_ascii_strncasecmp(authorization, "Bearer ", strlen("Bearer ")) == 0)
        return authorization + strlen("Bearer ");
    const char *from = exchange_header(exchange, "Sec-Fetch-Site");
    if (from && !g_str_equal(from, "same-origin") && !g_str_equal(from, "none"))
        return NULL;
    g_autofree char *name = cookie_name(exchange);
    return MHD_lookup_connection_value(exchange->connection, MHD_COOKIE_KIND, name);
}

/* `scope` is NULL for what does not exist, which the account cannot tell from what is hidden from it. */
static gboolean require(const Exchange *exchange, const char *scope, const char *name, Right right,
                        GError **error)
{
    if (!scope || !account_may(exchange->account, RIGHT_SEE, scope))
        return !!refuse(error, MHD_HTTP_NOT_FOUND, _("There is no %s, or this account may not see it."),
                        name);
    return account_may(exchange->account, right, scope) ||
           refuse(error, MHD_HTTP_FORBIDDEN, _("This account may not do that."));
}

gboolean require_task(const Exchange *exchange, const char *name, Right right, GError **error)
{
    g_autofree char *folder = g_build_filename(exchange->site->workspace, "tasks", name, NULL);
    gboolean exists = *name && *name != '.' && !strchr(name, '/') && g_file_test(folder, G_FILE_TEST_IS_DIR);
    g_autofree char *scope = !exists                            ? NULL
                             : exchange->account->kind == ADMIN ? g_strdup(SCOPE_ADMIN)
                                                                : task_scope(exchange->site->workspace, name);
    return require(exchange, scope, name, right, error);
}

gboolean require_workflow(const Exchange *exchange, const char *name, Right right, GError **error)
{
    g_autofree char *scope = g_strconcat(SCOPE_WORKFLOW, name, NULL);
    return require(exchange, scope, name, right, error);
}

gboolean require_role(const Exchange *exchange, const char *name, Right right, GError **error)
{
    g_autofree char *scope = g_strconcat(SCOPE_ROLE, name, NULL);
    return require(exchange, scope, name, right, error);
}

gboolean guard_route(const Exchange *exchange, const Endpoint *route, GError **error)
{
    static const struct {
        const char *parameter;
        gboolean (*require)(const Exchange *exchange, const char *name, Right right, GError **error);
    } guarded[] = {{"task", require_task}, {"workflow", require_workflow}, {"role", require_role}};
    if (route->who & STRANGER)
        return TRUE;
    if (!exchange->account)
        return !!refuse(error, MHD_HTTP_UNAUTHORIZED,
                        _("Sign in, or send a token as “Authorization: Bearer”."));
    if (!(route->who & exchange->account->kind))
        return !!refuse(error, MHD_HTTP_FORBIDDEN, _("This account may not do that."));
    Right right = g_str_equal(route->method, MHD_HTTP_METHOD_GET) ? RIGHT_SEE : RIGHT_CHANGE;
    for (gsize i = 0; i < G_N_ELEMENTS(guarded); i++) {
        const char *name = json_text(exchange->path, guarded[i].parameter);
        if (name && !guarded[i].require(exchange, name, right, error))
            return FALSE;
    }
    return TRUE;
}
