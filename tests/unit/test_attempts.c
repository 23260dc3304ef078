/* The limit on guesses of passwords, with the clock in the test's hands. */
#include "server/access/attempts.h"

static void test_a_name_is_locked_from_any_address_for_a_while(void)
{
    Attempts *attempts = attempts_new();
    for (int i = 0; i < 5; i++)
        g_assert_cmpint(attempts_begin(attempts, "ann", "a", 1000 + i), ==, 0);
    g_assert_cmpint(attempts_begin(attempts, "ann", "b", 1100), ==, 200);
    g_assert_cmpint(attempts_begin(attempts, "ann", "b", 1299), ==, 1);
    g_assert_cmpint(attempts_begin(attempts, "ann", "b", 1300), ==, 0);
    attempts_free(attempts);
}

static void test_signing_in_buys_an_address_no_guesses(void)
{
    Attempts *attempts = attempts_new();
    for (int i = 0; i < 20; i++) {
        g_assert_cmpint(attempts_begin(attempts, "own", "a", 0), ==, 0);
        attempts_forgive(attempts, "own", "a");
        g_autofree char *name = g_strdup_printf("name%d", i);
        g_assert_cmpint(attempts_begin(attempts, name, "a", 0), ==, 0);
    }
    g_assert_cmpint(attempts_begin(attempts, "another", "a", 0), ==, 300);
    g_assert_cmpint(attempts_begin(attempts, "another", "b", 0), ==, 0);
    attempts_free(attempts);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/attempts/name", test_a_name_is_locked_from_any_address_for_a_while);
    g_test_add_func("/attempts/address", test_signing_in_buys_an_address_no_guesses);
    return g_test_run();
}
