#include "base/json5.h"
#include "base/json_foreign.h"
#include "tools/mcp/headers.h"
#include "tools/mcp/wire.h"
#include "tools/web/reach.h"

/* Addresses are only classified here. None is connected to. */
static void test_public_addresses(void)
{
    static const struct {
        const char *text;
        gboolean is_public;
    } cases[] = {
        {"203.0.113.7", TRUE},
        {"172.32.0.1", TRUE},
        {"2001:db8::1", TRUE},
        {"::ffff:203.0.113.7", TRUE},
        {"64:ff9b::203.0.113.7", TRUE},
        {"127.0.0.2", FALSE},
        {"10.1.2.3", FALSE},
        {"172.31.0.1", FALSE},
        {"192.168.0.9", FALSE},
        {"169.254.1.1", FALSE},
        {"100.64.0.1", FALSE},
        {"0.0.0.0", FALSE},
        {"224.0.0.1", FALSE},
        {"255.255.255.255", FALSE},
        {"::", FALSE},
        {"::1", FALSE},
        {"fd00::1", FALSE},
        {"fe80::1", FALSE},
        {"::ffff:10.1.2.3", FALSE},
        {"64:ff9b::10.1.2.3", FALSE},
        {"2002:a01:203::", FALSE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GInetAddress) address = g_inet_address_new_from_string(cases[i].text);
        if (reach_is_public(address) != cases[i].is_public)
            g_test_fail_printf("%s", cases[i].text);
    }
}

static void test_allowed_places(void)
{
    static const struct {
        const char *entry, *url;
        gboolean allows;
    } cases[] = {
        {"Wiki.lan", "http://wiki.LAN:81/a", TRUE},
        {"wiki.lan:443", "https://wiki.lan/", TRUE},
        {"10.1.0.0/16", "http://other.lan/", TRUE},
        {"10.1.2.3", "http://other.lan/", TRUE},
        {"wiki.lan:443", "http://wiki.lan/", FALSE},
        {"wiki.lan", "http://wiki.lan.example.org/", FALSE},
        {"wiki.lan", "http://wiki.lan@other.lan/", FALSE},
        {"10.2.0.0/16", "http://other.lan/", FALSE},
        {"wiki.lan:80", "http://%zz:%@wiki.lan:81/", FALSE},
    };
    g_autoptr(GInetAddress) address = g_inet_address_new_from_string("10.1.2.3");
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) allowed = json_pack("[s]", cases[i].entry);
        if (reach_is_allowed(allowed, cases[i].url, address) != cases[i].allows)
            g_test_fail_printf("%s, %s", cases[i].entry, cases[i].url);
    }
}

static void test_lenient_parsing(void)
{
    g_autoptr(json_t) value =
        json_parse_foreign("[\"\\\\u0000 \\u0000 \\ud83d\\ude00 \\ude00\", 18446744073709551616]");
    g_assert_cmpstr(json_string_value(json_array_get(value, 0)), ==, "\\u0000 \uFFFD \U0001F600 \uFFFD");
    g_assert_true(json_is_real(json_array_get(value, 1)));
    g_assert_null(json_parse_foreign("Listening on stdio"));
}

static void test_header_marks(void)
{
    static const struct {
        const char *properties;
        gboolean is_valid;
    } cases[] = {
        {"{a: {properties: {b: {type: 'integer', 'x-mcp-header': 'B'}}}}", TRUE},
        {"{a: {type: 'string', 'x-mcp-header': 'A\\r\\nB'}}", FALSE},
        {"{a: {items: {type: 'string', 'x-mcp-header': 'A'}}}", FALSE},
        {"{a: {type: 'string', 'x-mcp-header': 'A'}, b: {type: 'string', 'x-mcp-header': 'a'}}", FALSE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_t) schema =
            json_pack("{so}", "properties", json5_parse(cases[i].properties, NULL, NULL));
        g_assert_cmpint(headers_are_valid(schema), ==, cases[i].is_valid);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/web/public-addresses", test_public_addresses);
    g_test_add_func("/web/allowed-places", test_allowed_places);
    g_test_add_func("/mcp/lenient-parsing", test_lenient_parsing);
    g_test_add_func("/mcp/header-marks", test_header_marks);
    return g_test_run();
}
