/* What a URL or an address says about where a request would go. */
#include "base/http.h"

#include <curl/curl.h>
#include <netinet/in.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CURLU, curl_url_cleanup)

char *http_host(const char *url)
{
    /* curl's own parser, so that the host judged is the host connected to. */
    g_autoptr(CURLU) parsed = curl_url();
    char *found = NULL;
    if (curl_url_set(parsed, CURLUPART_URL, url, 0) || curl_url_get(parsed, CURLUPART_HOST, &found, 0))
        return NULL;
    char *host = g_strstrip(g_strdelimit(g_ascii_strdown(found, -1), "[]", ' '));
    curl_free(found);
    return host;
}

gboolean http_address_is_local(GInetAddress *address)
{
    const guint8 *bytes = g_inet_address_to_bytes(address);
    gboolean is_six = g_inet_address_get_family(address) == G_SOCKET_FAMILY_IPV6;
    if (is_six && IN6_IS_ADDR_V4MAPPED((const struct in6_addr *)bytes)) {
        g_autoptr(GInetAddress) four = g_inet_address_new_from_bytes(bytes + 12, G_SOCKET_FAMILY_IPV4);
        return http_address_is_local(four);
    }
    gboolean is_unique_local = is_six && (bytes[0] & 0xfe) == 0xfc;
    return is_unique_local || g_inet_address_get_is_loopback(address) || g_inet_address_get_is_any(address) ||
           g_inet_address_get_is_site_local(address) || g_inet_address_get_is_link_local(address);
}

gboolean http_is_local(const char *url)
{
    g_autofree char *host = http_host(url);
    g_autoptr(GInetAddress) address = host ? g_inet_address_new_from_string(host) : NULL;
    return address ? http_address_is_local(address) : g_strcmp0(host, "localhost") == 0;
}
