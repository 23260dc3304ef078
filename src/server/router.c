#include "server/request.h"

static gboolean matches(const char *pattern, const char *path, json_t *parameters)
{
    json_object_clear(parameters);
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return FALSE;
            continue;
        }
        g_autofree char *name = g_strndup(pattern + 1, strcspn(pattern + 1, ".}"));
        gsize length =
            g_str_has_suffix(pattern, "...}") && !strchr(pattern, '/') ? strlen(path) : strcspn(path, "/");
        if (length == 0)
            return FALSE;
        json_object_set_new(parameters, name, json_stringn(path, length));
        pattern = strchr(pattern, '}') + 1;
        path += length;
    }
    return !*path;
}

static gboolean is_for_the_api(const char *path)
{
    return g_regex_match_simple("^/(api|v1|hooks|callbacks)(/|$)", path, 0, 0);
}

const Endpoint *router_find(Exchange *exchange, const char *method, const char *path, GError **error)
{
    if (!g_utf8_validate(path, -1, NULL) || *path != '/')
        return refuse(error, MHD_HTTP_NOT_FOUND, _("Nothing is at this address."));
    method = g_str_equal(method, MHD_HTTP_METHOD_HEAD) ? MHD_HTTP_METHOD_GET : method;
    g_autoptr(json_t) others = json_array();
    for (const Endpoint *const *table = route_tables; *table; table++)
        for (const Endpoint *route = *table; route->method; route++) {
            if (!matches(route->path, path, exchange->path))
                continue;
            if (g_str_equal(route->method, method))
                return route;
            json_append_text(others, route->method);
        }
    g_autofree char *allowed = json_join(others, ", ");
    if (*allowed) {
        json_set_text(exchange->headers, MHD_HTTP_HEADER_ALLOW, allowed);
        return refuse(error, MHD_HTTP_METHOD_NOT_ALLOWED, _("This address takes only %s."), allowed);
    }
    json_set_text(exchange->path, "path", path);
    return g_str_equal(method, route_assets.method) && !is_for_the_api(path)
               ? &route_assets
               : refuse(error, MHD_HTTP_NOT_FOUND, _("Nothing is at this address."));
}
