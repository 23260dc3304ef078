#include "base/sse.h"

#include "base/error.h"

static gboolean collect(const char *event, gpointer events, G_GNUC_UNUSED GError **error)
{
    g_string_append_printf(events, "<%s>", event);
    return TRUE;
}

static char *parse_in_pieces(const char *bytes, gsize size, gsize piece)
{
    GString *events = g_string_new(NULL);
    g_autoptr(Sse) sse = sse_new(4096, collect, events);
    for (gsize at = 0; at < size; at += piece)
        g_assert_true(sse_feed(sse, bytes + at, MIN(piece, size - at), NULL));
    g_assert_true(sse_finish(sse, NULL));
    return g_string_free(events, FALSE);
}

static void test_events(void)
{
    static const char *const cases[][2] = {
        {"data: a\n\ndata:b\n\n", "<a><b>"},
        {"data: a\r\n\r\ndata: b\r\rdata: c", "<a><b><c>"},
        {"data: a\r\ndata:  b\r\n\r\n", "<a\n b>"},
        {": keep-alive\n\nevent: x\nid: 1\ndata: 好\n\n\n", "<好>"},
        {"\xef\xbb\xbf"
         "data: a\n\n",
         "<a>"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *events = parse_in_pieces(cases[i][0], strlen(cases[i][0]), 1);
        g_assert_cmpstr(events, ==, cases[i][1]);
    }
}

static void test_cap(void)
{
    g_autoptr(Sse) sse = sse_new(16, collect, NULL);
    g_autoptr(GError) error = NULL;
    const char *lines = "data: 12345\ndata: 12345\ndata: 12345\n";
    g_assert_false(sse_feed(sse, lines, strlen(lines), &error));
    g_assert_error(error, CADRE_ERROR, CADRE_ERROR_FAILED);
}

static void test_any_cut_gives_the_same_events(void)
{
    static const char *const parts[] = {"data:", "data: ", "\n", "\r", "\r\n", ":", " ", "x", "\xef\xbb\xbf"};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) bytes = g_string_new(NULL);
        for (int i = 0; i < 40; i++) {
            g_string_append(bytes, parts[g_rand_int(random) % G_N_ELEMENTS(parts)]);
            if (g_rand_int(random) % 8 == 0)
                g_string_append_c(bytes, (char)g_rand_int(random));
        }
        g_autofree char *whole = parse_in_pieces(bytes->str, bytes->len, bytes->len);
        g_autofree char *cut = parse_in_pieces(bytes->str, bytes->len, g_rand_int(random) % 7 + 1);
        g_assert_cmpstr(whole, ==, cut);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sse/events", test_events);
    g_test_add_func("/sse/cap", test_cap);
    g_test_add_func("/sse/fuzz", test_any_cut_gives_the_same_events);
    return g_test_run();
}
