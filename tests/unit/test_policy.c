#include "config/policy.h"
#include "desk_fixture.h"
#include "tools/allow_list.h"

static Role *role_of(const Bench *bench, const char *keys)
{
    g_autoptr(json_t) table = json5_parse(keys, NULL, NULL);
    return role_from_table(bench->config, "someone", table);
}

static gboolean covers(const Role *role, const char *command)
{
    g_autofree char *script = allow_list_script(role, command);
    return script != NULL;
}

TEST(test_allow_list)
{
    g_autoptr(Role) role =
        role_of(bench, "{commands: ['echo', 'git status', 'git log *', 'cat /logs/*.log', 'ls *.md',"
                       " 'sh', 'env *', 'python3 tidy.py', 'sudo -n *']}");
    static const char *const covered[] = {
        "echo",
        " echo 你好 'a; b $(c)' \"d | e\"\n",
        "echo a|echo b&&git status||echo c;echo\necho",
        "'ec'ho a 2>&1 >/dev/null",
        "git log -n 3",
        "cat /logs/a.log",
        "python3 tidy.py",
    };
    static const char *const uncovered[] = {
        "",
        "echo hi | tee marker.txt",
        "echo a; touch b",
        "echo a\ntouch b",
        "echo a & touch b",
        "echo a && touch b",
        "echo $(touch b)",
        "echo \"$(touch b)\"",
        "echo `touch b`",
        "echo a > b",
        "echo a >/dev/null/../../b",
        "echo <(touch b)",
        "echo a\\; echo",
        "echo 'a",
        "echo *",
        "echo ~",
        "echo {a,b}",
        "echo a #\rtouch b",
        "echo a |& touch b",
        "echo a |",
        "(echo a)",
        "X=1 echo",
        "./echo",
        "echoes",
        "sh -c 'echo a'",
        "echo touch b | sh",
        "env touch b",
        "sudo -n echo",
        "git status --short",
        "git push",
        "cat /logs/../a.log",
        "cat /logs/a.log /b",
        "ls -Ra.md",
        "python3 tidy.py more",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(covered); i++)
        g_assert_cmpstr(covers(role, covered[i]) ? NULL : covered[i], ==, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(uncovered); i++)
        g_assert_cmpstr(covers(role, uncovered[i]) ? uncovered[i] : NULL, ==, NULL);
}

TEST(test_a_worker_has_no_more_than_any_parent)
{
    g_autoptr(Role) top =
        role_of(bench, "{profile: 'full', deny: ['sql', 'mail__send'], folder: 'a', commands: ['ls', 'df']}");
    g_autoptr(Role) middle = role_of(bench, "{profile: 'full', folder: 'a/b', commands: ['ls', 'rm']}");
    g_autoptr(Role) leaf = role_of(
        bench,
        "{allow: ['read', 'sql', 'mail__send', 'mail__list'], folder: 'a/bc', commands: ['ls', 'rm', 'df']}");
    g_autoptr(Role) child = role_under(middle, top, NULL);
    g_assert_cmpstr(child->folder, ==, middle->folder);
    g_autoptr(json_t) removed = json_array();
    g_autoptr(Role) grandchild = role_under(leaf, child, removed);
    g_autofree char *lost = json_join(removed, " ");
    g_assert_cmpstr(lost, ==, "sql mail__send folder/");
    g_assert_cmpstrv(grandchild->tools, ((const char *[]){"read", "finish", NULL}));
    g_assert_true(role_has_tool(grandchild, "mail__list") && role_may_have(grandchild, "mail__"));
    g_assert_false(role_has_tool(grandchild, "mail__send") || role_may_have(grandchild, "files__"));
    g_assert_true(covers(grandchild, "ls"));
    g_assert_false(covers(grandchild, "rm a") || covers(grandchild, "df"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    BENCH_TEST("/policy/allow-list", test_allow_list);
    BENCH_TEST("/policy/workers", test_a_worker_has_no_more_than_any_parent);
    return g_test_run();
}
