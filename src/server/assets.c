/* The panel, from the binary. It holds no data, so anyone may load it. An address that names no file is one
 * of the panel's own pages. */
#include "server/request.h"

#include "base/hash.h"
#include "server/answer.h"

#define RESOURCE_ROOT "/cadre/web/"
#define ASSETS "/assets/"
#define POLICY                                                                                               \
    "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'; object-src 'none'; "  \
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

/* Only the panel's own files are ever given the types of scripts and styles. */
static const char *asset_type(const char *name)
{
    return g_str_has_suffix(name, ".js")    ? "text/javascript; charset=utf-8"
           : g_str_has_suffix(name, ".css") ? "text/css; charset=utf-8"
                                            : media_type(name);
}

static json_t *serve(Exchange *exchange, GError **error)
{
    const char *path = json_text(exchange->path, "path");
    const char *name = g_str_has_prefix(path, ASSETS) ? path + strlen(ASSETS) : "index.html";
    g_autofree char *resource = g_strconcat(RESOURCE_ROOT, name, NULL);
    g_autoptr(GBytes) bytes = g_resources_lookup_data(resource, 0, NULL);
    if (!bytes)
        return refuse(error, MHD_HTTP_NOT_FOUND, _("Nothing is at this address."));
    g_autofree char *hash = hash_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    g_autofree char *tag = g_strdup_printf("\"%.32s\"", hash);
    if (g_strcmp0(exchange_header(exchange, MHD_HTTP_HEADER_IF_NONE_MATCH), tag) == 0)
        exchange->status = MHD_HTTP_NOT_MODIFIED;
    json_object_update_new(exchange->headers, json_pack("{ss ss ss ss}", "ETag", tag, "Cache-Control",
                                                        "no-cache", "Content-Security-Policy", POLICY,
                                                        "Cross-Origin-Opener-Policy", "same-origin"));
    return answer_with(exchange, response_of(bytes, asset_type(name)));
}

const Endpoint route_assets = {"GET", "{path...}", ANYONE, .serve = serve};
