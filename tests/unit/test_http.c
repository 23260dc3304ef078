/* base/http.h against two servers of its own on loopback. */
#include "base/http.h"

#include "base/error.h"

/* Answers a request for "/to/URL" with a redirect there, and any other with the request's own head. */
static void serve(GSocketConnection *connection)
{
    char head[4096] = "";
    GSocket *socket = g_socket_connection_get_socket(connection);
    for (gssize got = 1; got > 0 && !strstr(head, "\r\n\r\n");)
        got = g_socket_receive(socket, head + strlen(head), sizeof head - strlen(head) - 1, NULL, NULL);
    const char *to = strstr(head, " /to/");
    g_autofree char *answer =
        to ? g_strdup_printf("HTTP/1.0 307 X\r\nLocation: %.*s\r\n\r\n", (int)strcspn(to + 5, " "), to + 5)
           : g_strdup_printf("HTTP/1.0 200 OK\r\nX-Kind:  Echo \r\n\r\n%s", head);
    g_socket_send(socket, answer, strlen(answer), NULL, NULL);
}

static gpointer accept_all(gpointer listener)
{
    for (GSocketConnection *connection;
         (connection = g_socket_listener_accept(listener, NULL, NULL, NULL));) {
        serve(connection);
        g_object_unref(connection);
    }
    return NULL;
}

static char *start_server(void)
{
    GSocketListener *listener = g_socket_listener_new();
    g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new_from_string("127.0.0.1", 0);
    g_autoptr(GSocketAddress) bound = NULL;
    g_assert_true(g_socket_listener_add_address(listener, any_port, G_SOCKET_TYPE_STREAM,
                                                G_SOCKET_PROTOCOL_TCP, NULL, &bound, NULL));
    g_thread_unref(g_thread_new("server", accept_all, listener));
    return g_strdup_printf("http://127.0.0.1:%u",
                           g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound)));
}

static char *here, *there;
static const char *const keyed[] = {"X-Key: 1234", NULL};

static void test_method_and_headers(void)
{
    g_autoptr(GBytes) body = g_bytes_new_static("a\0b", 3);
    g_auto(HttpResponse) response = {0};
    g_assert_true(http_send(&(HttpRequest){here, "PUT", .headers = keyed, .body = body, .direct = TRUE},
                            &response, NULL));
    g_assert_true(g_str_has_prefix(response.body->str, "PUT / "));
    g_assert_true(strstr(response.body->str, "X-Key: 1234") &&
                  strstr(response.body->str, "Content-Length: 3"));
    g_assert_cmpstr(g_hash_table_lookup(response.headers, "x-kind"), ==, "Echo");
}

static void test_text_stays_on_its_line(void)
{
    const char *const broken[] = {"A: b\r\nC: d", NULL};
    g_auto(HttpResponse) response = {0};
    g_assert_false(http_send(&(HttpRequest){here, .headers = broken, .direct = TRUE}, &response, NULL));
    g_assert_false(http_send(&(HttpRequest){here, "GET / HTTP/1.0\n", .direct = TRUE}, &response, NULL));
}

static void test_keys_stay_with_their_origin(void)
{
    const char *targets[] = {here, there};
    for (gsize i = 0; i < G_N_ELEMENTS(targets); i++) {
        g_autofree char *url = g_strconcat(here, "/to/", targets[i], "/", NULL);
        g_auto(HttpResponse) response = {0};
        HttpRequest request = {url, .bearer = "5678", .headers = keyed, .direct = TRUE, .follow = TRUE};
        g_assert_true(http_send(&request, &response, NULL));
        g_assert_true(g_str_has_prefix(response.url, targets[i]) && response.status == 200);
        g_assert_cmpint(strstr(response.body->str, "X-Key") != NULL, ==, targets[i] == here);
        g_assert_cmpint(strstr(response.body->str, "Bearer") != NULL, ==, targets[i] == here);
    }
}

static gboolean admit_here(const char *url, GInetAddress *address, G_GNUC_UNUSED gpointer data,
                           GError **error)
{
    g_assert_true(g_inet_address_get_is_loopback(address));
    return g_str_has_prefix(url, here) || fail(error, CADRE_ERROR_INPUT, "not there");
}

static void test_redirects_are_admitted_too(void)
{
    g_autofree char *url = g_strconcat(here, "/to/", there, NULL);
    g_auto(HttpResponse) response = {0};
    g_autoptr(GError) error = NULL;
    g_assert_false(http_send(&(HttpRequest){url, .follow = TRUE, .admit = admit_here}, &response, &error));
    g_assert_cmpstr(error->message, ==, "not there");
    g_assert_false(response.connected);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    here = start_server();
    there = start_server();
    g_test_add_func("/http/method-and-headers", test_method_and_headers);
    g_test_add_func("/http/one-line", test_text_stays_on_its_line);
    g_test_add_func("/http/keys", test_keys_stay_with_their_origin);
    g_test_add_func("/http/admit", test_redirects_are_admitted_too);
    return g_test_run();
}
