/* run_python: a script for the system's Python, in the sandbox. */
#include "tools/builtin.h"
#include "tools/script.h"

static gboolean is_installed(const char *version, const char *module)
{
    static const char *const places[] = {
        "/usr/lib/python3/dist-packages",  "/usr/local/lib/%s/dist-packages", "/usr/lib/%s/site-packages",
        "/usr/local/lib/%s/site-packages", "/usr/lib64/%s/site-packages",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *place = g_strdup_printf(places[i], version);
        g_autofree char *path = g_build_filename(place, module, "__init__.py", NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return TRUE;
    }
    return FALSE;
}

char *python_libraries(void)
{
    static const char *const modules[] = {"pandas",      "numpy",    "matplotlib", "scipy", "sklearn",
                                          "statsmodels", "openpyxl", "docx",       "pytest"};
    g_autofree char *program = realpath(PYTHON, NULL);
    g_autoptr(json_t) found = json_array();
    for (gsize i = 0; program && i < G_N_ELEMENTS(modules); i++)
        if (is_installed(strrchr(program, '/') + 1, modules[i]))
            json_append_text(found, modules[i]);
    return json_join(found, ", ");
}

static ToolStatus run(ToolCall *call, GError **error)
{
    return script_run(call, &(Script){PYTHON, "script.py", json_text(call->arguments, "code")}, error);
}

const Tool run_python_tool = {
    .name = "run_python",
    .schema = ARGUMENTS(TEXT_ARGUMENT("code"), "\"code\""),
    .effect = EFFECT_RUNS_CODE,
    .run = run,
};
