/* Runs the tests that came with the request on the code that a step wrote. */
#include "board/checks.h"

#include "base/phrases.h"
#include "tools/builtin.h"
#include "tools/desk.h"
#include "tools/sandbox.h"

enum {
    NO_TESTS_COLLECTED = 5, /* pytest's status for a file of bare assertions that all hold */
    FAILURE_TOKENS = 200,
};

/* The user's tests are laid over the step's files last, so that it cannot pass by rewriting them. */
#define RUNNER                                                                                               \
    "import os, shutil, sys, pytest\n"                                                                       \
    "tests = %s\n"                                                                                           \
    "for folder in ('inbox', 'outbox'):\n"                                                                   \
    "    shutil.copytree(folder, '../tmp/all', dirs_exist_ok=True, copy_function=shutil.copyfile)\n"         \
    "for test in tests:\n"                                                                                   \
    "    shutil.copyfile('inbox/' + test, '../tmp/all/' + test)\n"                                           \
    "os.chdir('../tmp/all')\n"                                                                               \
    "sys.path.insert(0, os.getcwd())\n"                                                                      \
    "os.environ['PYTEST_DISABLE_PLUGIN_AUTOLOAD'] = '1'\n"                                                   \
    "sys.exit(pytest.main(['-xqq', '--tb=short', '-rN', *['./' + test for test in tests]]))\n"

static gboolean imports_written(const Job *job, const char *source)
{
    const char *name;
    json_t *before;
    json_object_foreach (job->step->written, name, before) {
        g_autofree char *file = g_path_get_basename(name);
        if (!g_str_has_suffix(file, ".py"))
            continue;
        g_autofree char *module = g_regex_escape_string(file, (gint)(strlen(file) - strlen(".py")));
        g_autofree char *pattern = g_strdup_printf("^\\s*(from|import)\\b.*\\b%s\\b", module);
        if (g_regex_match_simple(pattern, source, G_REGEX_MULTILINE, 0))
            return TRUE;
    }
    return FALSE;
}

static json_t *given_tests(const Job *job)
{
    json_t *tests = json_array();
    g_autofree char *libraries = python_libraries();
    if (!phrase_matches("board.tests_pattern", json_text_or_empty(job->step->spec, "brief")) ||
        !strstr(libraries, "pytest"))
        return tests;
    g_autoptr(GPtrArray) paths = mounts_list(job->mounts);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        gboolean is_test =
            g_regex_match_simple("^inbox/(.*/)?(tests?(_[^/]*)?|[^/]*_test)\\.py$", path, 0, 0);
        g_autofree char *source = is_test ? desk_text(&job->desk, path, NULL) : NULL;
        if (source && imports_written(job, source) && sandbox_available(NULL))
            json_append_text(tests, path + strlen("inbox/"));
    }
    return tests;
}

gboolean check_tests(const Job *job, json_t *report, char **problem, GError **error)
{
    g_autoptr(json_t) tests = given_tests(job);
    if (!json_array_size(tests))
        return TRUE;
    g_autofree char *listed = json_to_text(tests);
    g_autofree char *runner = g_strdup_printf(RUNNER, listed);
    Limit limit;
    g_autoptr(ProcessResult) result =
        sandbox_run(&job->desk, &(Script){PYTHON, "run.py", runner}, 0, &limit, error);
    if (!result)
        return FALSE;
    g_autofree char *names = json_join(tests, ", ");
    if (!limit && result->end == PROCESS_EXITED &&
        (result->code == 0 || result->code == NO_TESTS_COLLECTED)) {
        json_set_text(report, "tested", names);
        return TRUE;
    }
    g_autofree char *output = g_utf8_make_valid(result->output->str, -1);
    g_autoptr(GRegex) rules =
        g_regex_new("^([=_!]{3,}.*|[.FE]+ *(\\[.*\\])?)\\n", G_REGEX_MULTILINE, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(rules, output, -1, 0, "", 0, NULL);
    g_autofree char *clipped = text_clip(g_strstrip(plain), FAILURE_TOKENS);
    *problem = phrase(job->desk.language, limit ? "board.tests_stopped" : "board.tests_failed", "tests",
                      names, "output", clipped, NULL);
    return TRUE;
}
