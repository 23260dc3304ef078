#include "tools/web/reach.h"

#include "tools/outside.h"

#include <curl/curl.h>

enum {
    LARGEST_BODY_MIB = 16
};

typedef struct {
    json_t *allowed;
    HttpResponse *response;
} Reach;

static gboolean is_within(GInetAddress *address, const char *range)
{
    GInetAddressMask *mask = g_inet_address_mask_new_from_string(range, NULL);
    gboolean matches = mask && g_inet_address_mask_matches(mask, address);
    g_clear_object(&mask);
    return matches;
}

/* The IPv4 address that a mapped, NAT64 or 6to4 address leads to, owned by the caller; else NULL. */
static GInetAddress *carried_by(GInetAddress *address)
{
    gsize offset = is_within(address, "::ffff:0:0/96") || is_within(address, "64:ff9b::/96") ? 12
                   : is_within(address, "2002::/16")                                         ? 2
                                                                                             : 0;
    return offset ? g_inet_address_new_from_bytes(g_inet_address_to_bytes(address) + offset,
                                                  G_SOCKET_FAMILY_IPV4)
                  : NULL;
}

gboolean reach_is_public(GInetAddress *address)
{
    /* This network, carriers' and VPNs' shared space, protocol assignments, multicast and the reserved rest.
     */
    static const char *const reserved[] = {"0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "224.0.0.0/3"};
    g_autoptr(GInetAddress) carried = carried_by(address);
    if (carried)
        return reach_is_public(carried);
    if (g_inet_address_get_family(address) == G_SOCKET_FAMILY_IPV6)
        return is_within(address, "2000::/3");
    for (gsize i = 0; i < G_N_ELEMENTS(reserved); i++)
        if (is_within(address, reserved[i]))
            return FALSE;
    return !http_address_is_local(address);
}

/* Read by the parser that will connect, since two parsers can disagree about an odd URL. */
static char *host_and_port(const char *url)
{
    CURLU *parsed = curl_url();
    char *host = NULL, *port = NULL;
    curl_url_set(parsed, CURLUPART_URL, url, 0);
    curl_url_get(parsed, CURLUPART_HOST, &host, 0);
    curl_url_get(parsed, CURLUPART_PORT, &port, CURLU_DEFAULT_PORT);
    g_autofree char *both = g_strconcat(host ?: "", ":", port, NULL);
    curl_free(host);
    curl_free(port);
    curl_url_cleanup(parsed);
    return g_ascii_strdown(both, -1);
}

gboolean reach_is_allowed(const json_t *allowed, const char *url, GInetAddress *address)
{
    g_autofree char *host = http_host(url);
    g_autofree char *with_port = host_and_port(url);
    json_each (entry, allowed) {
        g_autofree char *text = g_ascii_strdown(json_string_value(entry), -1);
        if (g_strcmp0(text, host) == 0 || g_str_equal(text, with_port) || is_within(address, text))
            return TRUE;
    }
    return FALSE;
}

static gboolean admit(const char *url, GInetAddress *address, gpointer data, GError **error)
{
    if (reach_is_public(address) || reach_is_allowed(((Reach *)data)->allowed, url, address))
        return TRUE;
    g_autofree char *where = host_and_port(url);
    return fail(error, CADRE_ERROR_INPUT,
                _("%s is a private address. Only the user can allow it, with allow_private under [web] in "
                  "config.toml."),
                where);
}

static gboolean receive(G_GNUC_UNUSED long status, const char *bytes, gsize size, gpointer data,
                        GError **error)
{
    return g_string_append_len(((Reach *)data)->response->body, bytes, (gssize)size)->len <= LARGEST_BODY_MIB
                                                                                                 << 20 ||
           fail(error, CADRE_ERROR_FAILED, _("The page is over the limit of %d MiB."), LARGEST_BODY_MIB);
}

gboolean reach_get(const ToolCall *call, const char *url, const char *const *headers, gboolean is_configured,
                   HttpResponse *response, GError **error)
{
    g_autoptr(json_t) allowed = json_array();
    json_array_extend(allowed, json_object_get(outside_settings(call->desk, "web"), "allow_private"));
    g_autofree char *own = is_configured ? host_and_port(url) : NULL;
    if (own)
        json_append_text(allowed, own);
    return http_send(&(HttpRequest){.url = url,
                                    .headers = headers,
                                    .follow = TRUE,
                                    .total_seconds = seconds_until(call->deadline),
                                    .cancel = call->desk->cancel,
                                    .admit = admit,
                                    .receive = receive,
                                    .data = &(Reach){allowed, response}},
                     response, error);
}
